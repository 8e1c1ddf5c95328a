package passes

import (
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/spirv"
)

// binLights marks, for each tile, the lights that reach a depth at which it has a surface.
// Bits never overflow as a list would, and they keep the lights in one order.
func (f *frame) binLights(t tiles) graph.Buffer {
	p := f.compute("binning", spirv.BinLights, graph.Async)
	p.Over(f.sceneSize.Divided(spirv.TileSize))
	p.Read(f.inputs.lights, t.info)
	return p.CreateBuffer("TileLights", sizeOf[uint32](f.tileCount()*f.lightCapacity()/32))
}
