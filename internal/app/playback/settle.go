package playback

import (
	"cmp"
	"image"
	"math"

	"github.com/keel/keel/engine"
)

// The fewest frames that a settled still takes, and the most.
const fewestFrames, mostFrames = 16, 256

// Still draws so many frames of a still. With 0, it doubles their number until the last half has
// changed the picture by under 1% RMS, for which the renderer needs its SDR output.
func Still(r *engine.Renderer, frames int, draw func(frame int) error) error {
	var before *image.RGBA
	for drawn, end := 0, fewestFrames/2; end <= mostFrames; end *= 2 {
		for ; drawn < cmp.Or(frames, end); drawn++ {
			if err := draw(drawn); err != nil {
				return err
			}
		}
		if frames > 0 {
			return nil
		}
		now, err := r.SDR()
		if err != nil || before != nil && rmsDifference(before, now) < 0.01 {
			return err
		}
		before = now
	}
	return nil
}

func rmsDifference(a, b *image.RGBA) float64 {
	var sum float64
	for i := range a.Pix {
		d := float64(a.Pix[i]) - float64(b.Pix[i])
		sum += d * d
	}
	return math.Sqrt(sum/float64(len(a.Pix)/4*3)) / 255
}
