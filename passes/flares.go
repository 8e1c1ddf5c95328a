package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// flares makes ghosts of the bright lights in one of bloom's levels, which are largest first.
// It takes one of about the same size at any output size, so that the ghosts look the same.
func (f *frame) flares(levels []graph.Image) graph.Image {
	if f.Settings.LensFlare == 0 {
		return graph.Image{}
	}
	source := max(len(levels)-3, 0)
	p := f.graph.Compute("flares", spirv.Flares, graph.Main)
	p.Sample(levels[source])
	return p.Create("Flares", gpu.RGBA16F, f.graph.SizeOf(levels[max(source-2, 0)]))
}
