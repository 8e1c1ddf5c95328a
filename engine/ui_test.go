package engine

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/keel/keel/internal/render/hud"
)

var (
	uiRed, uiGreen, uiWhite = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{255, 255, 255, 255}
	wholeOutput             = image.Rect(0, 0, 128, 72)
)

// shown returns a shot's last frame in sRGB.
func (s shot) shown(t testing.TB) *image.RGBA {
	t.Helper()
	s.outputs = SDR
	s.play(t)
	return must(shared.SDR())
}

func setUI(t *testing.T, lists ...UIList) {
	t.Helper()
	t.Cleanup(func() { check(t, shared.SetUI()) })
	check(t, shared.SetUI(lists...))
}

// wantPixels allows each channel to be off by one code.
func wantPixels(t *testing.T, what string, m *image.RGBA, want map[image.Point][3]int) {
	t.Helper()
	for at, rgb := range want {
		for i, code := range m.Pix[m.PixOffset(at.X, at.Y):][:3] {
			if d := int(code) - rgb[i]; d < -1 || d > 1 {
				t.Errorf("%s: %v is %v, want %v", what, at, m.RGBAAt(at.X, at.Y), rgb)
				break
			}
		}
	}
}

func TestHostsUIGoesOverTheImageAndTheHUD(t *testing.T) {
	var under, over UIList
	under.Fill(image.Rect(-50, -50, 10, 10), uiRed)
	over.Fill(image.Rect(5, 2, 1e6, 4), color.NRGBA{255, 255, 255, 128})
	setUI(t, under, over)
	for changes, panel := range map[string][3]int{"hud=off": {}, "hud=on": {18, 20, 25}, "scale=0.5 exposure=3": {}} {
		wantPixels(t, changes, shot{world: uniform(0), settings: plain(changes)}.shown(t), map[image.Point][3]int{
			{0, 0}: {255, 0, 0}, {9, 9}: {255, 0, 0}, {10, 10}: panel, {6, 2}: {255, 128, 128}, {127, 3}: {128, 128, 128}, {127, 4}: {},
		})
	}
	under.Reset()
	under.Fill(image.Rect(200, 200, 300, 300), uiRed)
	setUI(t, under)
	wantPixels(t, "off the screen", shot{world: uniform(0)}.shown(t), map[image.Point][3]int{{0, 0}: {}})
}

func TestUICommandsHaveTheirOwnClipTextureAndOffsets(t *testing.T) {
	// Black, then grey, within a larger image.
	ramp := painted(4, func(x, _ int) color.NRGBA { v := uint8(200 * (x - 1)); return color.NRGBA{v, v, v, 255} }).SubImage(image.Rect(1, 1, 3, 2)).(*image.NRGBA)
	ghost := painted(1, func(int, int) color.NRGBA { return color.NRGBA{255, 255, 0, 51} })
	list := UIList{
		Vertices: []UIVertex{
			{X: float32(math.NaN())}, // Not used.
			{0, 0, 0, 0, uiWhite}, {100, 0, 1, 0, uiWhite}, {0, 72, 0, 1, uiWhite}, {100, 72, 1, 1, uiWhite},
			{0, 0, 0, 0, uiGreen}, {100, 0, 1, 0, uiGreen}, {0, 72, 0, 1, uiGreen}, {100, 72, 1, 1, uiGreen},
		},
		Indices16: []uint16{99, 0, 1, 2, 1, 2, 3}, // One winds each way.
		Commands: []UICommand{
			{Clip: image.Rect(0, 0, 128, 10), Texture: ramp, FirstIndex: 1, IndexCount: 6, BaseVertex: 1},
			{Clip: image.Rect(0, 10, 128, 20), Texture: ramp, Nearest: true, FirstIndex: 1, IndexCount: 6, BaseVertex: 1},
			{Clip: image.Rect(20, 30, 40, 40), FirstIndex: 1, IndexCount: 6, BaseVertex: 5},
			{Clip: image.Rect(0, 50, 128, 72), Texture: ghost, FirstIndex: 4, IndexCount: 3, BaseVertex: 5},
			{FirstIndex: 1, IndexCount: 6, BaseVertex: 1},
			{Clip: wholeOutput},
		},
	}
	var first UIList
	first.Image(image.Rect(110, 0, 120, 10), ramp, uiRed)
	setUI(t, first, list)
	wantPixels(t, "the UI", shot{world: uniform(0)}.shown(t), map[image.Point][3]int{
		{10, 5}: {}, {37, 5}: {50, 50, 50}, {62, 5}: {150, 150, 150}, {99, 5}: {200, 200, 200}, {100, 5}: {},
		{49, 15}: {}, {50, 15}: {200, 200, 200},
		{20, 30}: {0, 255, 0}, {39, 39}: {0, 255, 0}, {19, 30}: {}, {20, 29}: {}, {40, 39}: {}, {39, 40}: {},
		{90, 60}: {0, 51, 0}, {5, 55}: {}, {119, 5}: {200, 0, 0},
	})
}

func TestUITextIsTheFontTexelForTexel(t *testing.T) {
	var list UIList
	if got, want := list.Text(image.Pt(3, 5), 2, "K g\n~", uiWhite), image.Rect(3, 5, 51, 69); got != want || len(list.Commands) != 1 {
		t.Errorf("the text covers %v in %d commands, want %v in one", got, len(list.Commands), want)
	}
	setUI(t, list)
	m, atlas, want := shot{world: uniform(0)}.shown(t), hud.Atlas(), map[image.Point][3]int{}
	for char, corner := range map[rune]image.Point{'K': {3, 5}, ' ': {19, 5}, 'g': {35, 5}, '~': {3, 37}} {
		for i := range 16 * 32 {
			p := image.Pt(i%16, i/16)
			texel := hud.Glyph(char).Min.Add(p.Div(2))
			coverage := int(atlas.AlphaAt(texel.X, texel.Y).A)
			want[corner.Add(p)] = [3]int{coverage, coverage, coverage}
		}
	}
	wantPixels(t, "the text", m, want)
}

func TestUIGrowsAndThenAllocatesNothing(t *testing.T) {
	s := shot{world: uniform(0), outputs: SDR}
	s.play(t)
	runner, texture := shared.passes.Runner(), checkerboard(4, 4)
	var list UIList
	frame := func(quads int) {
		list.Reset()
		list.Image(image.Rect(1, 0, 2, 1), texture, uiWhite)
		for i := range quads {
			list.Fill(image.Rect(i%128, 1+i/128%71, i%128+1, 2+i/128%71), color.NRGBA{uint8(i / 128 / 71 * 50), 255, 0, 255})
		}
		check(t, shared.SetUI(list))
		must(shared.Render(s.world, s.camera, step))
	}
	setUI(t)
	for _, quads := range []int{1, 3000, 3 * 128 * 71, 3 * 128 * 71} {
		frame(quads)
	}
	wantPixels(t, "54,530 triangles", must(shared.SDR()), map[image.Point][3]int{{1, 0}: {60, 60, 60}, {0, 1}: {100, 255, 0}, {127, 71}: {100, 255, 0}})
	if shared.passes.Runner() != runner {
		t.Error("the UI compiled the frame again")
	}
	before := shared.device.Allocations()
	if n := testing.AllocsPerRun(4, func() { frame(100) }); n > 0 || shared.device.Allocations() != before {
		t.Errorf("a frame allocates %v times in Go, and %d in Vulkan", n, shared.device.Allocations()-before)
	}
}

func TestUITexturesAreHeldOnlyWhileUsed(t *testing.T) {
	s := shot{world: uniform(0)}
	used := func(texture *image.NRGBA) uint64 {
		var list UIList
		list.Image(wholeOutput, texture, uiWhite)
		setUI(t, list)
		s.shown(t)
		check(t, shared.device.WaitIdle())
		return shared.device.UsedBytes()
	}
	used(checkerboard(256, 4)) // Staging memory is made once.
	without, with, after := used(nil), used(checkerboard(256, 4)), used(nil)
	if with < without+256*256*4 || after != without {
		t.Errorf("%d bytes are in use before a texture, %d with it and %d after", without, with, after)
	}
}

func TestBadUIIsRefusedAndTheOldStays(t *testing.T) {
	var good UIList
	good.Image(wholeOutput, checkerboard(1, 1), uiWhite)
	setUI(t, good)
	triangle := func(c UICommand) error {
		return shared.SetUI(UIList{}, UIList{
			Vertices: []UIVertex{{}, {}, {}, {Y: float32(math.Inf(1))}}, Indices: []uint32{0, 1, 2, 0}, Commands: []UICommand{{}, c},
		})
	}
	for want, err := range map[string]error{
		"UI list 1: command 1: 4 indices are not a whole": triangle(UICommand{IndexCount: 4}),
		"3 indices from 2 on, and the list has 4":         triangle(UICommand{FirstIndex: 2, IndexCount: 3}),
		"3 indices from -1 on":                            triangle(UICommand{FirstIndex: -1, IndexCount: 3}),
		"takes -3 indices":                                triangle(UICommand{IndexCount: -3}),
		"vertex 3 is not finite":                          triangle(UICommand{IndexCount: 3, BaseVertex: 1}),
		"base vertex of 4, is outside":                    triangle(UICommand{IndexCount: 3, BaseVertex: 4}),
		"base vertex of -1, is outside":                   triangle(UICommand{IndexCount: 3, BaseVertex: -1}),
		"both Indices and Indices16":                      shared.SetUI(UIList{Indices: []uint32{0}, Indices16: []uint16{0}}),
		"a texture of the UI":                             triangle(UICommand{IndexCount: 3, Texture: &image.NRGBA{}}),
		"a texture of the UI:":                            triangle(UICommand{IndexCount: 3, Texture: &image.NRGBA{Rect: wholeOutput}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	wantPixels(t, "the old UI", shot{world: uniform(0)}.shown(t), map[image.Point][3]int{{5, 5}: {60, 60, 60}})
}

func TestBadWindowsAreRefused(t *testing.T) {
	_, noSurface := New(Config{Width: 1, Height: 1, Window: &Window{}})
	_, noExtension := New(Config{Width: 1, Height: 1, Window: &Window{Extensions: []string{"VK_KEEL_absent"}, NewSurface: func(uintptr) (uint64, error) { return 0, nil }}})
	_, nullSurface := New(Config{Width: 1, Height: 1, Window: &Window{Extensions: nil, NewSurface: func(uintptr) (uint64, error) { return 0, nil }}})
	for want, err := range map[string]error{
		"has no window":        shared.SetPresentation(Presentation{}),
		"at least 1x1":         shared.Resize(0, 0),
		"no NewSurface":        noSurface,
		"needs VK_KEEL_absent": noExtension,
		"handle is null":       nullSurface,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
