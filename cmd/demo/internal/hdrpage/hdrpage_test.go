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
	"github.com/keel/keel/settings"
)

const hostileName = `<script>console.error("ran")</script></title>"'&amp;`

// madeUp is a look of 64 × 36 whose last 16 columns are a 10-bit code, and clip in LDR. The code 667
// is 398 nits. The rest is noise under 70 nits, so that the PNGs use several filters.
func madeUp(name string, code int) Look {
	bounds, random := image.Rect(0, 0, 64, 36), rand.New(rand.NewPCG(1, 2))
	f := Look{Name: name, Settings: settings.Neutral(), Grade: &hdr.LUT{}, GradeName: hostileName, SDR: image.NewRGBA(bounds), HDR10: image.NewRGBA64(bounds)}
	f.Settings.PaperWhiteNits = 200
	for i := range 64 * 36 {
		x, y := i%64, i/64
		sdr := uint8(2*x + y + random.IntN(1+y%3*12))
		pq := uint16(math.Round(math.MaxUint16 * hdr.EncodePQ(200*hdr.DecodeSRGB(float64(sdr)/255))))
		if x >= 48 {
			sdr, pq = 255, uint16(code*math.MaxUint16/1023)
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
	frame := Frame{Scene: hostileName, Device: hostileName, Looks: []Look{madeUp("Base", 667), madeUp(hostileName, 769)}}
	if err := frame.Write(&page); err != nil {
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
		const red = (side, x) => document.querySelectorAll(".sheet canvas")[side].getContext("2d").getImageData(x, 0, 1, 1).data[0];
		const texts = query => [...document.querySelectorAll(query)].filter(e => e.checkVisibility()).map(e => e.textContent).join("|");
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
		real: $("[value=real]").disabled, maxCLL: texts(".max-cll"), clips: texts(".clips"), exposure: texts("output"), ldr: red(0, 63), hdr: red(1, 63),
		midTonesMatch: Array.from({length: 48}, (_, x) => Math.abs(red(0, x) - red(1, x)) <= 1).every(Boolean), scopes: document.querySelectorAll(".scope svg").length,
	}`, map[string]any{
		"scene": hostileName, "scripts": 2.0, "requests": 0.0, "real": true, "maxCLL": "398nits", "clips": "25.00% of pixels",
		"exposure": "−1.0 stops", "ldr": 188.0, "hdr": 254.0, "midTonesMatch": true, "scopes": 8.0,
	})

	do(t, tab, chromedp.Click("label:has([value=false-color])"))
	expect(t, tab, `{legend: texts("#view .legend span"), exposure: texts("output")}`, map[string]any{"legend": "Nits|1|6|34|200|over 200|342|585|1000", "exposure": ""})

	// The second look is at the peak, which is red. The first is yellow, since only LDR clips it.
	do(t, tab, chromedp.Click("label:has([value=warnings])"))
	const green = `$(".pane + .pane canvas").getContext("2d").getImageData(63, 0, 1, 1).data[1]`
	expect(t, tab, `{green: `+green+`}`, map[string]any{"green": 200.0})
	do(t, tab, chromedp.Click("label:has([name=look][value='1'])"), chromedp.Click("label:has([value=side])"), chromedp.Focus("select"), chromedp.KeyEvent("B"))
	expect(t, tab, `{green: `+green+`, tags: texts(".tag"), maxCLL: texts(".max-cll"), layout: $("#view").dataset.layout}`,
		map[string]any{"green": 48.0, "tags": "Base in HDR|" + hostileName + " in HDR", "maxCLL": "999nits", "layout": "side"})
	checkConsole()
}

func TestThePageOnAnHDRScreen(t *testing.T) {
	slow.Test(t)
	tab, checkConsole := open(t, `<script>const ask = matchMedia; matchMedia = query => ask(query == "(dynamic-range: high)" ? "all" : query)</script>`)
	expect(t, tab, `{mode: $("[name=mode]:checked").value, width: $(".pane + .pane img").naturalWidth, tagged: atob($("a + a").href.split(",")[1]).includes("cICP\x09\x10\x00\x01")}`,
		map[string]any{"mode": "real", "width": 64.0, "tagged": true})
	checkConsole()
}

func TestAGradeWithADimWhiteStillClips(t *testing.T) {
	dim := &hdr.LUT{Curve: hdr.Table{Size: 2, Max: [3]float32{1, 1, 1}, Values: [][3]float32{{}, {0.8, 0.7, 0.6}}}}
	s := settings.Campaign()
	if plain, graded := clippedCode(nil, &s), clippedCode(dim, &s); plain != 250 || graded != 200 {
		t.Errorf("LDR clips from the code %d, and from %d when graded", plain, graded)
	}
}
