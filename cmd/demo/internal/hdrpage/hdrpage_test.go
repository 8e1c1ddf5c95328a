package hdrpage

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/browsertest"
	"github.com/keel/keel/internal/test/slow"
)

const hostileName = `<script>console.error("ran")</script></title>"'&amp;`

// madeUp is a frame of 64 × 36 whose last 16 columns are the 10-bit code 667, or 398 nits, and clip
// in LDR. The rest is noise under 70 nits, so that the PNGs use several filters.
func madeUp() *Frame {
	bounds, random := image.Rect(0, 0, 64, 36), rand.New(rand.NewPCG(1, 2))
	f := &Frame{
		Scene: hostileName, Device: hostileName, ToneMap: "aces", Grade: &hdr.LUT{}, GradeName: hostileName, PaperWhiteNits: 200, PeakNits: 1000,
		SDR: image.NewRGBA(bounds), FalseColor: image.NewRGBA(bounds), Warnings: image.NewRGBA(bounds), HDR10: image.NewRGBA64(bounds),
	}
	for i := range 64 * 36 {
		x, y := i%64, i/64
		sdr := uint8(2*x + y + random.IntN(1+y%3*12))
		pq := uint16(math.Round(math.MaxUint16 * hdr.EncodePQ(200*hdr.DecodeSRGB(float64(sdr)/255))))
		if x >= 48 {
			sdr, pq = 255, 667*math.MaxUint16/1023
		}
		f.SDR.SetRGBA(x, y, color.RGBA{sdr, sdr, sdr, 255})
		f.HDR10.SetRGBA64(x, y, color.RGBA64{pq, pq, pq, math.MaxUint16})
	}
	return f
}

// open shows the frame's page, with some markup added to its head.
func open(t *testing.T, head string) (tab context.Context, checkConsole func()) {
	t.Helper()
	var page bytes.Buffer
	if err := madeUp().Write(&page); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "index.html")
	if err := os.WriteFile(path, []byte(strings.Replace(page.String(), "</head>", head+"</head>", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	tab, checkConsole = browsertest.Open(t, path)
	do(t, tab, chromedp.EmulateViewport(1000, 1000), chromedp.WaitReady("body.ready"))
	return tab, checkConsole
}

func do(t *testing.T, tab context.Context, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(tab, steps...); err != nil {
		t.Fatal(err)
	}
}

func evaluate[T any](t *testing.T, tab context.Context, script string) T {
	t.Helper()
	got, err := chromedp.Run(tab, chromedp.Evaluate[T](`{
		const $ = query => document.querySelector(query), text = query => $(query).textContent;
		const reds = id => {
			const {width, height} = $(id), copy = new OffscreenCanvas(width, height).getContext("2d");
			copy.drawImage($(id), 0, 0);
			return copy.getImageData(0, 0, width, height).data.filter((_, i) => i % 4 == 0);
		};
		const shown = () => [...document.querySelectorAll(".right [data-mode]")].filter(e => e.checkVisibility()).map(e => e.dataset.mode).join();
		(`+script+`)}`))
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func expect(t *testing.T, tab context.Context, script string, want map[string]any) {
	t.Helper()
	if diff := cmp.Diff(want, evaluate[map[string]any](t, tab, script)); diff != "" {
		t.Error(diff)
	}
}

func TestThePageOnAnSDRScreen(t *testing.T) {
	slow.Test(t)
	tab, checkConsole := open(t, "")
	// The sweep starts one stop down, where 398 nits are nearly white, and LDR's 200 have the code 188.
	expect(t, tab, `{
		scene: text("#scene"), scripts: document.scripts.length, requests: performance.getEntriesByType("resource").length,
		shown: shown(), real: $("[value=real]").disabled, maxCLL: text("#max-cll"), clips: text("#clips"),
		exposure: text("output"), ldr: reds("#ldr-sweep")[63], hdr: reds("#hdr-sweep")[63],
		midTonesMatch: (ldr => reds("#hdr-sweep").every((code, i) => i % 64 >= 48 || Math.abs(code - ldr[i]) <= 1))(reds("#ldr-sweep")),
		scopes: ["#histogram", "#waveform"].every(id => reds(id).some(code => code > 0)),
	}`, map[string]any{
		"scene": hostileName, "scripts": 1.0, "requests": 0.0, "shown": "sweep", "real": true, "maxCLL": "398nits", "clips": "25.00% of pixels",
		"exposure": "−1.0 stops", "ldr": 188.0, "hdr": 254.0, "midTonesMatch": true, "scopes": true,
	})

	box := evaluate[struct{ X, Y, Width, Height float64 }](t, tab, `$("#viewer").getBoundingClientRect().toJSON()`)
	from, to, y := box.X+box.Width/2, box.X+0.875*box.Width, box.Y+box.Height/2
	do(t, tab, chromedp.MouseEvent(chromedp.MousePressed, from, y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(chromedp.MouseMoved, to, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, to, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	expect(t, tab, `{
		clip: getComputedStyle($(".right")).clipPath, readout: $("#readout").checkVisibility(),
		hdr: text("#hdr-nits"), ldr: text("#ldr-nits"), clipped: $("#clipped").checkVisibility(),
	}`, map[string]any{"clip": "inset(0px 0px 0px 87.5%)", "readout": true, "hdr": "398", "ldr": "200", "clipped": true})

	do(t, tab, chromedp.Click("label:has([value=warnings])"))
	expect(t, tab, `{shown: shown(), readout: $("#readout").checkVisibility()}`, map[string]any{"shown": "warnings", "readout": false})
	checkConsole()
}

func TestThePageOnAnHDRScreen(t *testing.T) {
	slow.Test(t)
	tab, checkConsole := open(t, `<script>const ask = matchMedia; matchMedia = query => ask(query == "(dynamic-range: high)" ? "all" : query)</script>`)
	expect(t, tab, `{shown: shown(), width: $("#hdr").naturalWidth, tagged: atob($("#hdr").src.split(",")[1]).includes("cICP\x09\x10\x00\x01")}`,
		map[string]any{"shown": "real", "width": 64.0, "tagged": true})
	checkConsole()
}

func TestAGradeWithADimWhiteStillClips(t *testing.T) {
	dim := &hdr.LUT{Curve: hdr.Table{Size: 2, Max: [3]float32{1, 1, 1}, Values: [][3]float32{{}, {0.8, 0.7, 0.6}}}}
	if plain, graded := clippedCode(nil), clippedCode(dim); plain != 250 || graded != 200 {
		t.Errorf("LDR clips from the code %d, and from %d when graded", plain, graded)
	}
}
