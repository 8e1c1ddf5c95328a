package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// tiles is what is known of each square of spirv.TileSize pixels.
type tiles struct {
	info          graph.Buffer // A spirv.Tile for each.
	counts, lists graph.Buffer // The tiles of each lighting class.
	// sparseDepth is that of one pixel in every few, for searches that go far.
	sparseDepth graph.Image
	// For each, a bit for every light that reaches its surfaces, and the space in front of them.
	lights, lightsInFront graph.Buffer
}

func (f *frame) tileCount() int {
	size := f.sceneSize.Divided(spirv.TileSize)
	return size.Width * size.Height
}

// classify sorts tiles by the shading models in them, and finds the depths that they hold.
func (f *frame) classify(s surfaces) (t tiles) {
	p := f.compute("classify", spirv.Classify, f.screenQueue())
	p.Over(f.sceneSize.Divided(2))
	p.Sample(s.depth, s.a, s.b)
	t.info = p.CreateBuffer("Tiles", gpu.SizeOf[spirv.Tile](f.tileCount()))
	t.counts = p.ModifyBuffer(f.inputs.tileCounts)
	t.lists = p.CreateBuffer("TileLists", gpu.SizeOf[uint32](spirv.Classes*f.tileCount()))
	t.sparseDepth = p.Create("SparseDepth", gpu.R32F, f.sceneSize.Divided(spirv.SparseStep))
	return t
}
