package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
)

// deform morphs and skins vertices, once for all the passes that draw them.
func (f *frame) deform() (positions, attributes graph.Buffer) {
	p := f.graph.Compute("deform", spirv.Deform, graph.Main)
	p.Record(func(c *graph.Context) { f.world.Deform(c.Commands) })
	p.Read(f.inputs.deformJobs)
	bindFixed(p, &f.world.Rigs)
	p.Read(f.inputs.pose)
	positions = p.ModifyBuffer(f.graph.Import("Positions", &f.world.Positions))
	return positions, p.ModifyBuffer(f.graph.Import("Attributes", &f.world.Attributes))
}

// move puts the instances that moved in their places.
func (f *frame) move() graph.Buffer {
	p := f.graph.Compute("move", spirv.Move, graph.Main)
	p.Record(func(c *graph.Context) { f.world.Move(c.Commands) })
	p.Read(f.inputs.moves)
	return p.ModifyBuffer(f.graph.Import("Instances", &f.world.Instances))
}
