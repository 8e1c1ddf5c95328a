package prefilter

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// Declare adds the passes that filter a smooth panorama, in the frames that need them. The cubes last from frame to frame.
func Declare(g *graph.Graph, name string, panorama graph.Image, needed func() bool) (prefiltered, irradiance graph.Image) {
	cube := func(name string, size, levels int) graph.Image {
		return g.NewImage(name, graph.ImageDesc{Format: gpu.RGBA16F, Size: graph.Size{Width: size, Height: size}, Levels: levels, Cube: true}, graph.Persistent)
	}
	prefiltered, irradiance = cube(name+" reflections", SmallestSize, levelsOf(SmallestSize)), cube(name+" irradiance", irradianceSize, 1)

	p := g.Compute(name+"-tree", panoramaTreeCode, graph.Main).When(needed)
	prefiltered = p.At(targetBinding).Store(prefiltered.Level(0))
	tree := p.At(treeBinding).StoreBuffer(g.Buffer(name+" tree", treeBytes(SmallestSize), graph.Transient), true)
	p.At(panoramaBinding).Sample(panorama)
	p.Over(graph.Size{Width: roots * threadsOfRoot, Height: 1}).Push(gpu.BytesOf(&sampling{samples: 2, stride: 1, mostTaps: 1}))

	// The levels are one pass, so that no barrier keeps them from running side by side.
	p = g.Compute(name+"-convolve", convolveCode, graph.Main).When(needed)
	p.At(treeBinding).Read(tree)
	var targets []graph.Image
	for level := 1; level < levelsOf(SmallestSize); level++ {
		prefiltered = p.Store(prefiltered.Level(level))
		targets = append(targets, prefiltered.Level(level))
	}
	irradiance = p.At(targetBinding).Store(irradiance)
	targets, lobes := append(targets, irradiance), lobesOf(SmallestSize, coarse)
	p.Record(func(c *graph.Context) {
		for i, target := range targets {
			convolve(c.Commands, c.Image(target), &lobes[i])
		}
	})
	return prefiltered, irradiance
}
