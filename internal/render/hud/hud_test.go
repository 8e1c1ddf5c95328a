package hud

import (
	"flag"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"github.com/keel/keel/internal/base/atomicfile"
)

var picture = flag.String("picture", "", "write the HUD to this PNG file, to look at")

var examplePasses = []Pass{
	{"cull", false, 0.21}, {"gbuffer", false, 5.4}, {"pyramid-0", false, 0.1}, {"pyramid-1", false, 0.08},
	{"shadows", false, 2.3}, {"tiles", true, 0.32}, {"ssao", true, 1.1}, {"ssao-blur", true, 0.4},
	{"lighting-sky", false, 0.2}, {"lighting-default", false, 2.6}, {"taa", false, 1.2},
	{"bloom-down-1", false, 0.25}, {"bloom-up-1", false, 0.2}, {"tonemap", false, 0.3}, {"hud", false, 0.02},
}

// exampleHUD has seen a calm stretch, then a spike that cost two frames and some width.
func exampleHUD() *HUD {
	h := new(HUD)
	for n := range 200 {
		f := Frame{GPUMS: 13 + float32(math.Sin(float64(n)/9)), CPUMS: 1.2, BudgetMS: 1000.0 / 60, Scale: 1, Passes: examplePasses}
		if n >= 132 {
			f.GPUMS, f.Scale = 15.5+0.2*float32(math.Sin(float64(n))), 0.62+float32(n-132)/300
		} else if n >= 130 {
			f.GPUMS = 20.5
		}
		f.SceneWidth, f.SceneHeight = int(1920*f.Scale), 1080
		f.Instances, f.Occluded = 1000000, int(950000*f.Scale)/10000*10000
		h.Add(f)
	}
	return h
}

// rasterise draws triangles as a GPU would, sampling at pixel centres.
func rasterise(vertices []Vertex, width, height int) *image.RGBA {
	out, atlas := image.NewRGBA(image.Rect(0, 0, width, height)), Atlas()
	for t := range slices.Chunk(vertices, 3) {
		a, b, c := t[0], t[1], t[2]
		area := (b.X-a.X)*(c.Y-a.Y) - (c.X-a.X)*(b.Y-a.Y)
		for y := int(min(a.Y, b.Y, c.Y)); y < int(max(a.Y, b.Y, c.Y)); y++ {
			for x := int(min(a.X, b.X, c.X)); x < int(max(a.X, b.X, c.X)); x++ {
				// The nudge stands in for the rule that gives a shared edge to one triangle.
				px, py := float32(x)+0.503-a.X, float32(y)+0.5-a.Y
				wb, wc := (px*(c.Y-a.Y)-(c.X-a.X)*py)/area, ((b.X-a.X)*py-px*(b.Y-a.Y))/area
				if wb < 0 || wc < 0 || wb+wc > 1 {
					continue
				}
				u, v := a.U+wb*(b.U-a.U)+wc*(c.U-a.U), a.V+wb*(b.V-a.V)+wc*(c.V-a.V)
				alpha := int(atlas.AlphaAt(int(u), int(v)).A) * int(a.Color.A) / 255
				pixel := out.Pix[out.PixOffset(x, y):]
				for i, over := range [4]uint8{a.Color.R, a.Color.G, a.Color.B, 255} {
					pixel[i] = uint8((int(over)*alpha + int(pixel[i])*(255-alpha)) / 255)
				}
			}
		}
	}
	return out
}

// readText returns the characters that are drawn, a line for each y, without spaces.
func readText(vertices []Vertex) string {
	var glyphs []Vertex
	for quad := range slices.Chunk(vertices, 6) {
		if quad[0].U != quad[5].U {
			glyphs = append(glyphs, quad[0])
		}
	}
	slices.SortFunc(glyphs, func(a, b Vertex) int { return int(1e4*(a.Y-b.Y) + a.X - b.X) })
	var text strings.Builder
	for i, g := range glyphs {
		if i > 0 && g.Y != glyphs[i-1].Y {
			text.WriteByte('\n')
		}
		text.WriteByte(firstGlyph + byte(int(g.V)/GlyphHeight*atlasColumns+int(g.U)/GlyphWidth))
	}
	return text.String()
}

func TestText(t *testing.T) {
	vertices, _ := exampleHUD().Triangles(1920, 1080)
	want := strings.ReplaceAll(`GPU 15.32 ms  CPU 1.20 ms
budget 16.67 ms  2 missed
scale 84%  1619 x 1080
occluded 800000 of 1000000
pass  * async  ms
cull 0.21
gbuffer 5.40
pyramid 0.18
shadows 2.30
tiles* 0.32
ssao* 1.50
lighting 2.80
taa 1.20
bloom 0.45
tonemap 0.30
hud 0.02`, " ", "")
	if got := readText(vertices); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTimeGraph(t *testing.T) {
	vertices, bounds := exampleHUD().Triangles(1920, 1080)
	out := rasterise(vertices, bounds.Max.X+inset, bounds.Max.Y+inset)
	if *picture != "" {
		vertices, bounds := exampleHUD().Triangles(3840, 2160)
		large := rasterise(vertices, bounds.Max.X, bounds.Max.Y)
		if err := atomicfile.Write(*picture, func(w io.Writer) error { return png.Encode(w, large) }); err != nil {
			t.Fatal(err)
		}
	}
	is := func(x, y int, c color.NRGBA) bool { return out.RGBAAt(x, y) == color.RGBA(c) }
	const budgetY = inset + padding + line + gap/2 + timeHeight/4 - 1
	for n := range historyFrames {
		x, missed := right-1-n*barWidth, n == 199-130 || n == 199-131
		if !is(x, budgetY, textColor) {
			t.Errorf("no budget line %d frames ago", n)
		}
		if is(x, budgetY-1, missedColor) != missed || is(x, budgetY+20, gpuFill) == missed {
			t.Errorf("%d frames ago: only a missed frame is red and crosses the line; missed: %v", n, missed)
		}
	}
}

func TestPanelIsOpaqueAndWithinItsBoundsAtAnySize(t *testing.T) {
	for _, h := range []*HUD{new(HUD), exampleHUD()} {
		for _, size := range []image.Point{{1, 1}, {9, 9}, {15, 15}, {128, 72}, {1, 4096}, {1920, 1080}, {3840, 2160}} {
			vertices, bounds := h.Triangles(size.X, size.Y)
			if !bounds.In(image.Rectangle{Max: size}) || bounds.Empty() != (min(size.X, size.Y) <= inset) {
				t.Fatalf("%v: bounds %v", size, bounds)
			}
			out := rasterise(vertices, bounds.Max.X, bounds.Max.Y)
			if !out.SubImage(bounds).(*image.RGBA).Opaque() {
				t.Errorf("%v: the scene shows through", size)
			}
			for _, v := range vertices {
				if !image.Pt(int(v.X), int(v.Y)).In(image.Rectangle{bounds.Min, bounds.Max.Add(image.Pt(1, 1))}) {
					t.Fatalf("%v: %+v is outside %v", size, v, bounds)
				}
			}
		}
	}
}

func TestLargeOutputsEnlargeByWholePixels(t *testing.T) {
	h := exampleHUD()
	vertices, bounds := h.Triangles(1920, 1080)
	small := rasterise(vertices, bounds.Max.X, bounds.Max.Y)
	vertices, _ = h.Triangles(3840, 2160)
	large := rasterise(vertices, 2*bounds.Max.X, 2*bounds.Max.Y)
	for y := range large.Rect.Dy() {
		for x := range large.Rect.Dx() {
			if large.RGBAAt(x, y) != small.RGBAAt(x/2, y/2) {
				t.Fatalf("pixel %d,%d at 4K is not that of 1080p", x, y)
			}
		}
	}
}

func TestLayoutIgnoresTheScale(t *testing.T) {
	var pictures [2]*image.RGBA
	for i, scale := range []float32{0.5, 1} {
		var h HUD
		h.Add(Frame{GPUMS: 9, BudgetMS: 16, Scale: scale, SceneWidth: int(1920 * scale), SceneHeight: 1080, Passes: examplePasses})
		vertices, bounds := h.Triangles(1920, 1080)
		pictures[i] = rasterise(vertices, bounds.Max.X, bounds.Max.Y)
		// Leave out the part that reports the scale.
		clear(pictures[i].Pix[pictures[i].PixOffset(0, scaleTop):pictures[i].PixOffset(0, passesTop)])
	}
	if !slices.Equal(pictures[0].Pix, pictures[1].Pix) {
		t.Error("the panels differ")
	}
}

func TestOccasionalPassKeepsItsRowForAWhile(t *testing.T) {
	var h HUD
	without, with := []Pass{{"cull", false, 1}, {"taa", false, 1}}, []Pass{{"cull", false, 1}, {"shadows", false, 1}, {"taa", false, 1}}
	h.Add(Frame{Passes: without})
	h.Add(Frame{Passes: with})
	for range lingerFrames {
		h.Add(Frame{Passes: without})
	}
	for _, want := range []string{"cull1.00\nshadows0.00\ntaa1.00", "cull1.00\ntaa1.00"} {
		if vertices, _ := h.Triangles(640, 480); !strings.HasSuffix(readText(vertices), want) {
			t.Errorf("got:\n%s\nwant it to end:\n%s", readText(vertices), want)
		}
		h.Add(Frame{Passes: without})
	}
}

func TestAbsurdFramesFit(t *testing.T) {
	var passes []Pass
	for i := range 100 {
		passes = append(passes, Pass{strconv.Itoa(i) + "éclairage_with_a_long_name", true, float32(i) * 1e30})
	}
	for _, x := range []float32{float32(math.NaN()), float32(math.Inf(1)), -1, 0, 1e-40, 123456} {
		var h HUD
		for range historyFrames {
			h.Add(Frame{x, x, x, x, x, math.MaxInt, math.MinInt, true, math.MaxInt, math.MaxInt, passes, "HDR10", "unlocked"})
		}
		vertices, bounds := h.Triangles(7680, 4320)
		text := readText(vertices)
		if len(vertices)+6 > MaxVertices || strings.Contains(text, "NaN") || strings.Count(text, "99999\n") < maxGroups-2 {
			t.Errorf("%v: %d vertices:\n%s", x, len(vertices), text)
		}
		for _, v := range vertices {
			if v.X > float32(bounds.Max.X) || v.Y > float32(bounds.Max.Y) {
				t.Fatalf("%v: %+v is outside %v", x, v, bounds)
			}
		}
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	h := exampleHUD()
	if n := testing.AllocsPerRun(20, func() {
		h.Add(Frame{GPUMS: 123.456, CPUMS: 1, BudgetMS: 16, Scale: 0.7, Passes: examplePasses})
		h.Triangles(1920, 1080)
	}); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func TestAtlasCutsOffNoStroke(t *testing.T) {
	atlas := Atlas()
	for char := firstGlyph; char <= lastASCII; char++ {
		cell := Glyph(char)
		bounds, mask, origin, _, _ := inconsolata.Regular8x16.Glyph(fixed.P(cell.Min.X, cell.Min.Y+baseline), char)
		for i := range bounds.Dx() * bounds.Dy() {
			offset := image.Pt(i%bounds.Dx(), i/bounds.Dx())
			want := mask.(*image.Alpha).AlphaAt(origin.X+offset.X, origin.Y+offset.Y)
			if p := bounds.Min.Add(offset); want.A >= 128 && (!p.In(cell) || atlas.AlphaAt(p.X, p.Y) != want) {
				t.Errorf("%q loses the texel at %v of its cell", char, p.Sub(cell.Min))
			}
		}
	}
}

func TestPanelNamesTheDisplay(t *testing.T) {
	var h HUD
	h.Add(Frame{Signal: "HDR10", Sync: "mailbox"})
	vertices, _ := h.Triangles(1920, 1080)
	if text := readText(vertices); !strings.Contains(text, "\ndisplayHDR10mailbox\npass") {
		t.Errorf("got:\n%s", text)
	}
}

func TestTextBeyondASCII(t *testing.T) {
	atlas, seen := Atlas(), map[string]rune{}
	for _, char := range "?oöOÖßéÅñçłřőğāșΩλЖя€→♥█\uffff" {
		var texels []byte
		for cell, y := Glyph(char), 0; y < GlyphHeight; y++ {
			texels = append(texels, atlas.Pix[atlas.PixOffset(cell.Min.X, cell.Min.Y+y):][:GlyphWidth]...)
		}
		if other, ok := seen[string(texels)]; ok || slices.Max(texels) < 128 {
			t.Errorf("%q is blank, or looks like %q", char, other)
		}
		seen[string(texels)] = char
	}
	if dots := Glyph('Ä'); slices.Max(atlas.Pix[atlas.PixOffset(dots.Min.X, dots.Min.Y+1):][:GlyphWidth]) < 64 {
		t.Error("a capital has lost its accent")
	}
	if Glyph('漢') != Glyph('\uffff') || Glyph('\t') != Glyph('\uffff') {
		t.Error("the characters that the font lacks are not all one box")
	}
	var joined, apart Canvas
	joined.Reset(99, 99)
	apart.Reset(99, 99)
	if end := apart.Text(0, 0, "Gro\u0308ße", textColor); end != joined.Text(0, 0, "Größe", textColor) || end != 5*GlyphWidth || !slices.Equal(apart.Vertices, joined.Vertices) {
		t.Error("a combining accent is not drawn on its letter")
	}
}
