package report

import (
	"bytes"
	"image"
	"image/jpeg"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/keel/keel/internal/test/browsertest"

	"github.com/keel/keel/internal/test/slow"
)

func TestALongRunStaysLightAndKeepsItsSpikes(t *testing.T) {
	r := madeUp(100_000)
	for i := range r.Rows {
		r.Rows[i].GPUMS += float64(i%7) / 10
		r.Rows[i].CPUMS += float64(i%5) / 10
		r.Rows[i].Scale -= float64(i%3) / 10
	}
	r.Rows[31_415].GPUMS, r.Rows[77_777].Scale = 17, 0.5
	r.Record(r.Rows, 10)

	var page bytes.Buffer
	if err := (view{Report: r}).writePage(&page); err != nil || page.Len() > 200_000 {
		t.Fatalf("%d bytes, %v", page.Len(), err)
	}
	for _, want := range []string{" 314,17 ", " 777,0.5 ", `d="M314.5,1v7"`} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("no chart has %q", want)
		}
	}
}

func TestADeviceWithNoTimerStillGetsAPage(t *testing.T) {
	r := madeUp(1)
	r.Rows[0], r.Passes, r.Cost = Row{Scale: 1}, nil, nil
	r.Record(r.Rows, 0)
	var page strings.Builder
	if err := (view{Report: r}).writePage(&page); err != nil || strings.Contains(page.String(), "NaN") || strings.Contains(page.String(), "Inf") {
		t.Errorf("%v in:\n%s", err, &page)
	}
}

func TestPageInABrowser(t *testing.T) {
	slow.Test(t)
	const name = `<script>console.error("ran")</script></title></text>"'&amp;`
	r := madeUp(50)
	r.Workload.Scene, r.Workload.Shots[0].Name, r.Device, r.DeviceKind = name, name, name, "cpu"
	r.Cost, r.Rows[20].GPUMS = costOf(9, 7, 2, 0.004), 9.25
	r.Record(r.Rows, 10)
	var picture bytes.Buffer
	if err := jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, 16, 9)), nil); err != nil {
		t.Fatal(err)
	}
	r.Screenshots = []Screenshot{{Row: r.Rows[3], JPEG: picture.Bytes()}}
	r.Judge(madeUp(50), Limits{MaxRegression: new(5.0)})
	dir := t.TempDir()
	if err := r.Write(dir); err != nil {
		t.Fatal(err)
	}

	browser, checkConsole := browsertest.Open(t, filepath.Join(dir, "report.html"))
	got, err := chromedp.Run(browser, chromedp.Evaluate[map[string]any](`({
		scene: document.getElementById("scene").textContent,
		scripts: document.scripts.length,
		requests: performance.getEntriesByType("resource").length,
		notice: document.querySelector("div.notice").innerText.slice(0, 20),
		gate: document.getElementById("gate").dataset.outcome,
		verdict: document.querySelector("h1").textContent,
		regressed: document.querySelectorAll("tr.bad").length,
		hover: (() => {
			const line = document.querySelector("polyline.gpu"), svg = line.ownerSVGElement;
			const at = new DOMPoint(20, 9.25).matrixTransform(line.getScreenCTM());
			svg.dispatchEvent(new PointerEvent("pointermove", { clientX: at.x, clientY: at.y }));
			return svg.nextElementSibling.textContent;
		})(),
		picture: document.images[0].naturalWidth,
	})`))
	want := map[string]any{
		"scene": name, "scripts": 1.0, "requests": 0.0, "notice": "This device is a CPU", "gate": "failed", "verdict": "Held 100 fps",
		"regressed": 2.0, "picture": 16.0,
		"hover": "Frame 20 · " + name + "GPU9.25 msCPU1 msScene update0 msGPU in the baseline8 ms",
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	checkConsole()
}
