// Package bloom spreads a glow around bright pixels, and makes their ghosts.
package bloom

import (
	"fmt"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// smallest is the most texels on the short side of the last level, which makes the widest
// glow about the same share of the screen at every size.
const smallest = 20

// Add returns the picture at half size, blurred over many radii with its energy kept, and the lens
// flares that are made from the same levels. It never sees the scene's scale.
func Add(b *frame.Builder, picture frame.Resolved) frame.Glow {
	var levels []graph.Image
	glow, color := frame.Glow{Bloom: b.White(), Flares: b.White()}, picture.Color
	for size := b.OutputSize; len(levels) == 0 || min(size.Width, size.Height) > smallest; levels = append(levels, color) {
		size = size.Divided(2)
		smaller := b.Image(fmt.Sprint("Bloom", len(levels)), gpu.RGBA16F, size)
		b.Compute("bloom-down", graph.Main, bloomDownShader{Larger: color, Smaller: &smaller})
		color = smaller
	}
	// Flares come from a level of about the same size at any output size, so that the ghosts look the same.
	if source := max(len(levels)-3, 0); b.Settings.LensFlare != 0 {
		glow.Flares = b.Image("Flares", gpu.RGBA16F, b.Graph.SizeOf(levels[max(source-2, 0)]))
		b.Compute("flares", graph.Main, flaresShader{Source: levels[source], Glow: &glow})
	}
	if b.Settings.Bloom {
		for i := len(levels) - 2; i >= 0; i-- {
			push := func() bloomUpPush { return bloomUpPush{SmallerShare: 1 - 1/float32(len(levels)-i)} }
			b.Compute("bloom-up", graph.Main, bloomUpShader{Smaller: levels[i+1], Larger: &levels[i], Push: push})
		}
		glow.Bloom = levels[0]
	}
	return glow
}
