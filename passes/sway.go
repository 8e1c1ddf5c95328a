package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
)

// sway lets the wind move the vertices that deform has just placed, once for all the passes that draw them.
func (f *frame) sway() (positions graph.Buffer) {
	p := f.graph.Compute("sway", spirv.Sway, graph.Main)
	p.Record(func(c *graph.Context) { f.world.Sway(c.Commands) })
	p.Read(f.inputs.swayJobs)
	bindFixed(p, &f.world.Shelter)
	p.Read(f.inputs.attributes)
	return p.ModifyBuffer(f.inputs.positions)
}
