package passes

import (
	"fmt"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// smallestBloom is the most texels on the short side of the last level, which makes the widest
// glow about the same share of the screen at every size.
const smallestBloom = 20

// bloom returns the image at half size, blurred over many radii with its energy kept, and the
// lens flares that are made from the same levels. It works on the resolved image, so it never
// sees the scene's scale.
func (f *frame) bloom(color graph.Image) (glow, flares graph.Image) {
	var levels []graph.Image
	for size := f.outputSize; len(levels) == 0 || min(size.Width, size.Height) > smallestBloom; {
		size = size.Divided(2)
		p := f.graph.Compute(fmt.Sprint("bloom-down-", len(levels)), spirv.BloomDown, graph.Main)
		p.Sample(color)
		color = p.Create(fmt.Sprint("Bloom", len(levels)), gpu.RGBA16F, size)
		levels = append(levels, color)
	}
	flares = f.flares(levels)
	if !f.Settings.Bloom {
		return graph.Image{}, flares
	}
	for i := len(levels) - 2; i >= 0; i-- {
		smallerShare := 1 - 1/float32(len(levels)-i)
		p := f.graph.Compute(fmt.Sprint("bloom-up-", i), spirv.BloomUp, graph.Main)
		p.Push(gpu.BytesOf(&smallerShare))
		p.Sample(color)
		color = p.Modify(levels[i])
	}
	return color, flares
}
