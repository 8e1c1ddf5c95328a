package meshdraw

import (
	"math"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// Occluders are the depth that the early stage has drawn, in the form of either rasteriser, and its pyramid.
type Occluders struct {
	Pyramid graph.Buffer `glsl:"OccluderPyramid"`
	Packed  graph.Buffer `glsl:"PackedOccluders"`
	Depth   graph.Image  `glsl:"occluderDepth"`
}

// NewPyramid declares the depth pyramid of an image, for reduce_depth.glsl. Its coarsest levels start as ones.
func NewPyramid(b *frame.Builder, name string, of graph.Size) graph.Buffer {
	return b.Fill(b.Buffer(name, pyramidBytes(of, spirv.PyramidBase)), func(c *graph.Context, to *gpu.Buffer) {
		c.FillPart(to, 0, pyramidBytes(of, spirv.PyramidTile+1), math.MaxUint32)
	})
}

// pyramidBytes is the size of a pyramid's levels from its top down to the given one.
func pyramidBytes(of graph.Size, finest int) (bytes int) {
	for level := finest; level <= spirv.PyramidTop; level++ {
		size := of.Divided(1 << level)
		bytes += gpu.SizeOf[float32](size.Width * size.Height)
	}
	return bytes
}
