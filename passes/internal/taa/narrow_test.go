package taa

import (
	"math"
	"testing"

	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"
)

// creep is a pan that moves nothing visibly, but keeps the picture from counting as still.
const creep = 1e-5

func drawNarrow(f *rendertest.Feature, cut bool, pan float32, paint func(x, y float32) float32) rendertest.Image {
	shot := mural(pan, paint)
	shot.Camera.Cut, shot.SceneWidth = cut, side/2
	return f.Draw(shot)
}

// Three frames in four have no sample on the line.
func TestAThinLineAtRestLastsUntilTheLightChanges(t *testing.T) {
	const frames = 48
	line := func(x, _ float32) float32 { return 1 - 0.8*float32(frame.Bit(x > 15.25 && x < 15.75)) }
	f := newTAA(t)
	for i := range frames {
		if m := drawNarrow(f, i == 0, creep*float32(i), line); i >= frames-8 {
			expectPicture(t, m, 0.1, func(x, _ int) float64 { return 1 - 0.4*float64(frame.Bit(x == 15)) })
		}
	}
	m := drawNarrow(f, false, creep*frames, func(_, _ float32) float32 { return 0.25 })
	expectPicture(t, m, 0.02, func(_, _ int) float64 { return 0.25 })
}

// One frame's samples are too far apart to show these stripes.
func TestAMovingTextureKeepsItsContrast(t *testing.T) {
	const frames, period = 32, 4
	wave := func(x float64) float64 { return math.Sin(2 * math.Pi * x / period) }
	f := newTAA(t)
	for name, speeds := range map[string][]float32{"a steady pan": {0.37}, "a shaking camera": {1.7, -0.3, 0.1, -1.3}} {
		var m rendertest.Image
		var pan float32
		for i := range frames {
			pan += speeds[i%len(speeds)]
			m = drawNarrow(f, i == 0, pan, func(x, _ float32) float32 { return float32(0.5 + 0.4*wave(float64(x))) })
		}
		var contrast float64
		for x := period; x < 5*period; x++ {
			contrast += m.Red(x, side/2) / white * wave(float64(x)+0.5+float64(pan)) / (0.4 * 2 * period)
		}
		const ofABox = 0.9 // What the mean over each pixel leaves.
		if t.Logf("%s: %.3f", name, contrast/ofABox); contrast < 0.75*ofABox || contrast > 1 {
			t.Errorf("%s: the stripes have %.2f of their contrast", name, contrast/ofABox)
		}
	}
}
