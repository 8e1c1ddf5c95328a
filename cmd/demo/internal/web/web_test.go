package web

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/browsertest"
	"github.com/keel/keel/internal/test/slow"
)

// Each picture is eight bars of 16 × 32 pixels.
var (
	// The 75% bars: white, yellow, cyan, green, magenta, red, blue and black.
	srgbBars = [8][3]int{{191, 191, 191}, {191, 191, 0}, {0, 191, 191}, {0, 191, 0}, {191, 0, 191}, {191, 0, 0}, {0, 0, 191}, {}}
	// In 10-bit codes: greys of 203 and 1,000 nits, BT.709's red under a white of 100 nits, P3's green
	// under the same, BT.2020's primaries at 203 nits, and black.
	pqBars = [8][3]int{{594, 594, 594}, {769, 769, 769}, {473, 278, 181}, {365, 514, 188}, {594, 0, 0}, {0, 594, 0}, {0, 0, 594}, {}}
)

const script = `
import {decode} from "./picture.js";
import {measure} from "./measure.js";
import {Scopes} from "./scopes.js";
import {View} from "./view.js";

const read = text => decode(new Blob([Uint8Array.from(atob(text), c => c.charCodeAt(0))]));
const [srgb, pq, coarsePQ] = await Promise.all(%q.split(" ").map(read));
const view = new View(document.querySelector("#view"));
await view.show(srgb, pq);
new Scopes(document.querySelector("#scopes")).show(Object.assign(pq, {paperWhite: 100}));
Object.assign(window, {srgb, pq, coarsePQ, view, measure});
// The cells that hold something, as the column, the row and the share of each.
window.cells = (shares, width) => [...shares].flatMap((share, i) => share ? [i %% width, Math.floor(i / width), share] : []);
requestAnimationFrame(() => document.body.className = "ready");
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open shows the bars in a view of 512 × 128 at the page's corner.
func open(t *testing.T) (tab context.Context, checkConsole func()) {
	bounds := image.Rect(0, 0, 128, 32)
	ldr, wide, coarse := image.NewRGBA(bounds), image.NewRGBA64(bounds), image.NewRGBA(bounds)
	for i := range 128 * 32 {
		x, y := i%128, i/128
		s, p := srgbBars[x/16], pqBars[x/16]
		sample := func(code int) uint16 { return uint16(code * math.MaxUint16 / 1023) }
		ldr.Set(x, y, color.RGBA{uint8(s[0]), uint8(s[1]), uint8(s[2]), 255})
		wide.Set(x, y, color.RGBA64{sample(p[0]), sample(p[1]), sample(p[2]), math.MaxUint16})
		coarse.Set(x, y, wide.At(x, y))
	}
	var srgb, pq, plain bytes.Buffer
	check(t, hdr.EncodeSRGBPNG(&srgb, ldr))
	check(t, hdr.EncodePQPNG(&pq, wide, 1000))
	check(t, hdr.EncodeSRGBPNG(&plain, coarse))
	const header, cICP = 33, 16 // Their lengths.
	coarsePQ := slices.Concat(plain.Bytes()[:header], pq.Bytes()[header:header+cICP], plain.Bytes()[header:])

	text := base64.StdEncoding.EncodeToString
	modules, err := ImportMap(fstest.MapFS{"test.js": {Data: fmt.Appendf(nil, script, text(srgb.Bytes())+" "+text(pq.Bytes())+" "+text(coarsePQ))}})
	check(t, err)
	style, err := fs.ReadFile(Files, "web.css")
	check(t, err)
	path := filepath.Join(t.TempDir(), "index.html")
	check(t, os.WriteFile(path, fmt.Appendf(nil, `<!doctype html><meta charset="utf-8"><style>%s</style><body style="margin: 0">
		<div id="view" style="width: 512px; height: 128px"></div><div id="scopes"></div>%s<script type="module">import "keel/test.js"</script>`, style, modules), 0o666))
	tab, checkConsole = browsertest.Open(t, path)
	check(t, chromedp.Do(tab, chromedp.WaitReady("body.ready")))
	return tab, checkConsole
}

func expect[T any](t *testing.T, tab context.Context, script string, want T, within float64) {
	t.Helper()
	got, err := chromedp.Run(tab, chromedp.Evaluate[T](script))
	check(t, err)
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, within)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", script, diff)
	}
}

func TestTheModulesOnColourBars(t *testing.T) {
	slow.Test(t)
	tab, checkConsole := open(t)
	for name, test := range map[string]func(*testing.T, context.Context){"pictures": testPictures, "scopes": testScopes, "view": testView} {
		t.Run(name, func(t *testing.T) { test(t, tab) })
	}
	checkConsole()
}

func testPictures(t *testing.T, tab context.Context) {
	expect(t, tab, `[srgb, pq, coarsePQ].map(p => p.encoding + " " + p.at(0.3, 0.5).codes)`, []string{"srgb 0,191,191", "pq 473,278,181", "pq 473,277,181"}, 0)
	// The code 191 is 0.521 of white, and yellow has 0.9278 of white's luminance.
	expect(t, tab, `[srgb.at(0, 0).luminance, srgb.at(0.2, 1).luminance]`, []float64{105.76, 98.13}, 0.01)
	expect(t, tab, `[pq.at(0, 0).luminance, pq.at(0.2, 0).luminance, ...pq.at(0.3, 0).nits]`, []float64{203, 999, 100, 0, 0}, 0.4)
	expect(t, tab, `pq.at(0.7, 0).nits`, []float64{-119.3, 230, -20.4}, 0.2)
}

func testScopes(t *testing.T, tab context.Context) {
	// The level of each channel in the middle of each bar.
	const levels = `Array.from({length: 24}, (_, i) => measure(%s).parade.subarray((16 * i + 8) * 256).findIndex(share => share > 0.999))`
	expect(t, tab, fmt.Sprintf(levels, "srgb"), []int{191, 191, 0, 0, 191, 191, 0, 0, 191, 191, 191, 191, 0, 0, 0, 0, 191, 0, 191, 0, 191, 0, 191, 0}, 0)
	expect(t, tab, fmt.Sprintf(levels, "pq"), []int{148, 192, 118, 91, 148, 0, 0, 0, 148, 192, 69, 128, 0, 148, 0, 0, 148, 192, 45, 47, 0, 0, 148, 0}, 0)
	for _, most := range []string{"Infinity", "256"} {
		expect(t, tab, `cells(measure(srgb, `+most+`).histogram, 256)`, []float64{0, 0, .5, 191, 0, .5, 0, 1, .5, 191, 1, .5, 0, 2, .5, 191, 2, .5}, 1e-9)
	}

	// At 75%, red has a Cb of -0.0858 and a Cr of 0.3745, green -0.2887 and -0.3402, and blue 0.3745 and
	// -0.0343. Each complement has the opposite. A cell is 0.006 wide, and grey is at 100, 100.
	expect(t, tab, `cells(measure(srgb).vectorscope, 200)`, []float64{
		85, 37, .125, 148, 43, .125, 37, 94, .125, 100, 100, .25, 162, 105, .125, 51, 156, .125, 114, 162, .125,
	}, 1e-9)
	// In BT.2020's matrix, its red at 58% has a Cb of -0.0811 and a Cr of 0.2903. A cell is 0.003 wide.
	expect(t, tab, `cells(measure(pq).vectorscope, 200).slice(0, 3)`, []float64{72, 3, .125}, 1e-9)

	// From the top: green, yellow, red, cyan, white, magenta and blue, in cells of 0.0045. Black has no chromaticity.
	expect(t, tab, `cells(measure(srgb).gamut, 200).filter((_, i) => i % 3 < 2).map((cell, i) => 0.0045 * (i % 2 ? 199.5 - cell : cell + 0.5))`,
		[]float64{.3, .6, .4193, .5053, .2246, .3287, .3127, .329, .64, .33, .3209, .1542, .15, .06}, 0.0023)
	expect(t, tab, `[srgb, pq].map(p => measure(p)).flatMap(m => [m.outsideBT709, m.outsideP3])`, []float64{0, 0, .5, .375}, 1e-9)

	expect(t, tab, `document.querySelector(".gamut .legend").innerText`, "BT.709: 50.0% outside\nP3: 37.5% outside\nBT.2020", 0)
	// What is drawn lies under its mark: BT.709's red, of Cb -0.074 and Cr 0.0991, in its box, and 1,000 nits on that line.
	const inkAt = `((scope, x, y) => (c => c.getContext("2d").getImageData(x * c.width, y * c.height, 1, 1).data[3] > 0)(document.querySelector(scope + " canvas")))`
	expect(t, tab, `(box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector(".target").getBBox())`, []float64{0.3766, 0.3348}, 0.002)
	expect(t, tab, `(y => [`+inkAt+`(".parade", 0.06, y), `+inkAt+`(".parade", 0.02, y)])(document.querySelector(".parade .peak").points[0].y)`, []bool{true, false}, 0)
}

func testView(t *testing.T, tab context.Context) {
	do := func(steps ...chromedp.Action[chromedp.Void]) { check(t, chromedp.Do(tab, steps...)) }
	drag := func(from, to float64) {
		do(chromedp.MouseEvent(chromedp.MousePressed, from, 64, chromedp.ButtonLeft, chromedp.ClickCount(1)),
			chromedp.MouseEvent(chromedp.MouseMoved, to, 64, chromedp.ButtonLeft),
			chromedp.MouseEvent(chromedp.MouseReleased, to, 64, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
	under := func(x int, u, side float64) {
		t.Helper()
		expect(t, tab, fmt.Sprintf(`(p => [p.u, p.side])(view.pointAt({clientX: %d, clientY: 64}))`, x), []float64{u, side}, 1e-4)
	}
	under(128, 0.25, 0)
	drag(256, 32) // The divider.
	under(128, 0.25, 1)
	expect(t, tab, `document.querySelector(".readout").innerText`, "8, 16\nLDR RGB 191 191 191, 106 nits\nHDR RGB 594 594 594, 203 nits", 0)
	do(chromedp.Focus(".divider"), chromedp.KeyEvent(kb.End+kb.PageDown))
	expect(t, tab, `document.querySelector(".divider").ariaValueNow`, "90", 0)

	do(chromedp.Focus("#view"), chromedp.KeyEvent("++"))
	under(128, 0.375, 0)
	drag(100, 228)
	under(128, 0.25, 0)
	do(chromedp.KeyEvent(kb.ArrowRight))
	under(80, 0.25, 0)
	expect(t, tab, `(view.claims = () => true, 0)`, 0, 0)
	drag(100, 228)
	do(chromedp.KeyEvent("0"))
	under(80, 0.25, 0)

	// The place under the wheel stays there, on both sides.
	expect(t, tab, `(view.claims = () => false, view.fit(), view.set({layout: "side"}), view.pointAt({clientX: 64, clientY: 4}) === null)`, true, 0)
	expect(t, tab, `document.querySelector("#view").dispatchEvent(new WheelEvent("wheel", {deltaY: -480, clientX: 64, clientY: 64}))`, true, 0)
	under(64, 0.25, 0)
	under(256+128, 0.3125, 1)
}
