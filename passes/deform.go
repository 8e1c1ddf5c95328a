package passes

import (
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/spirv"
)

// deform morphs and skins vertices, once for all the passes that draw them.
func (f *frame) deform() (positions, attributes graph.Buffer) {
	p := f.graph.Compute("deform", spirv.Deform, graph.Main)
	p.Record(func(c *graph.Context) { f.world.Deform(c.Commands) })
	p.Bind(&f.world.Jobs, &f.world.DeformData)
	p.Read(f.inputs.pose)
	positions = p.ModifyBuffer(f.graph.Import("Positions", &f.world.Positions.Buffer))
	return positions, p.ModifyBuffer(f.graph.Import("Attributes", &f.world.Attributes.Buffer))
}
