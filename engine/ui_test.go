package engine

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"
)

func uiBox(r image.Rectangle, tint [4]uint8) UIBatch {
	solid := UIGlyph('█').Min.Add(image.Pt(1, 1))
	var b UIBatch
	for _, p := range []image.Point{r.Min, {r.Max.X, r.Min.Y}, r.Max, r.Min, {r.Min.X, r.Max.Y}, r.Max} { // One winds each way.
		b.Vertices = append(b.Vertices, UIVertex{float32(p.X), float32(p.Y), float32(solid.X), float32(solid.Y), tint})
	}
	return b
}

func TestHostsUIGoesOverTheImageAndTheHUD(t *testing.T) {
	t.Cleanup(func() { shared.ui = nil })
	red, halfWhite := [4]uint8{255, 0, 0, 255}, [4]uint8{255, 255, 255, 128}
	check(t, shared.SetUI(uiBox(image.Rect(-50, -50, 10, 10), red), uiBox(image.Rect(5, 2, 1e6, 4), halfWhite)))
	for hud, panel := range map[string]color.RGBA{"hud=off": {0, 0, 0, 255}, "hud=on": {18, 20, 25, 255}} {
		shot{world: uniform(0), settings: plain(hud), outputs: SDR}.play(t)
		m := must(shared.SDR())
		for at, want := range map[image.Point]color.RGBA{
			{0, 0}: {255, 0, 0, 255}, {9, 9}: {255, 0, 0, 255}, {10, 10}: panel,
			{6, 2}: {255, 128, 128, 255}, {127, 3}: {128, 128, 128, 255}, {127, 4}: {0, 0, 0, 255},
		} {
			if got := m.RGBAAt(at.X, at.Y); got != want {
				t.Errorf("%s: %v is %v, want %v", hud, at, got, want)
			}
		}
	}
	box := uiBox(image.Rect(200, 200, 300, 300), red)
	if n := testing.AllocsPerRun(3, func() { check(t, shared.SetUI(box)) }); n > 0 {
		t.Errorf("SetUI allocates %v times", n)
	}
	shot{world: uniform(0), outputs: SDR}.play(t)
	if got := must(shared.SDR()).RGBAAt(0, 0); got.R != 0 {
		t.Errorf("with the UI off the screen, the corner is %v", got)
	}
}

func TestBadUIAndWindowsAreRefused(t *testing.T) {
	_, noSurface := New(Config{Width: 1, Height: 1, Window: &Window{}})
	_, noExtension := New(Config{Width: 1, Height: 1, Window: &Window{[]string{"VK_KEEL_absent"}, func(uintptr) (uint64, error) { return 0, nil }}})
	_, nullSurface := New(Config{Width: 1, Height: 1, Window: &Window{nil, func(uintptr) (uint64, error) { return 0, nil }}})
	for want, err := range map[string]error{
		"whole number of triangles": shared.SetUI(UIBatch{make([]UIVertex, 4)}),
		"not finite":                shared.SetUI(UIBatch{[]UIVertex{{}, {}, {Y: float32(math.Inf(1))}}}),
		"room for 16384":            shared.SetUI(UIBatch{make([]UIVertex, 3*16384)}, UIBatch{make([]UIVertex, 3)}),
		"has no window":             shared.SetPresentation(Presentation{}),
		"at least 1x1":              shared.Resize(0, 0),
		"no NewSurface":             noSurface,
		"needs VK_KEEL_absent":      noExtension,
		"handle is null":            nullSurface,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
