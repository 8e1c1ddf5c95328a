package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// binLights marks, for each tile, the lights that reach a depth at which it has a surface, and for
// translucency those that reach anywhere in front of that. Bits never overflow as a list would,
// and they keep the lights in one order.
func (f *frame) binLights(t tiles) (onSurfaces, inFront graph.Buffer) {
	bin := func(name, buffer string, inFront bool) graph.Buffer {
		size := f.sceneSize.Divided(spirv.TileSize)
		p := f.compute(name, spirv.BinLights, f.screenQueue(), flag(inFront))
		p.Over(size)
		p.Record(func(c *graph.Context) {
			if words := int(f.constants.Lights-f.constants.Suns+31) / 32; !inFront || len(f.layers.sorted) > 0 {
				c.Dispatch(c.InUse(size).Dx()*size.Height, words)
			}
		})
		p.Read(f.inputs.lights, t.info)
		return p.CreateBuffer(buffer, gpu.SizeOf[uint32](f.tileCount()*f.lightCapacity()/32))
	}
	return bin("binning", "TileLights", false), bin("binning-front", "TileLightsInFront", true)
}
