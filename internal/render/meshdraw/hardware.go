package meshdraw

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
)

// Consume declares that a raster pass draws the lists.
func (l *Lists) Consume(p *graph.Pass) {
	p.Long()
	p.Consume(gpu.Indirect, l.Counts, l.Draws)
}

// Draw draws what is left of a batch from one of the views, with the pipeline in use.
func (l *Lists) Draw(c *graph.Context, view int, b *gpuscene.Batch, bothSides bool) {
	s, cull := l.scene, gpu.CullBack
	if bothSides {
		cull = gpu.CullNone
	}
	c.Faces(cull, b.Is(spirv.BatchMirrored))
	count := len(*l.Views)*s.GroupSlots/spirv.BlockGroups + view*s.BatchSlots + b.Index
	c.DrawIndirect(c.Buffer(l.Draws), view*s.GroupSlots+int(b.FirstGroup), int(b.Groups), c.Buffer(l.Counts), gpu.SizeOf[uint32](count))
	c.Draws++
}

// Push prepares for a batch's draws or its dispatch, with the pipeline in use.
func Push(c *graph.Context, b *gpuscene.Batch, worldToClip *mgl32.Mat4) {
	c.Push(gpu.BytesOf(&spirv.Draw{WorldToClip: *worldToClip, Batch: uint32(b.Index), Flags: b.Flags}))
}

// If is for the choice of [frame.Builder.EvaluatesMaterials].
func If(needed bool, p *gpu.Pipeline) *gpu.Pipeline {
	if needed {
		return p
	}
	return nil
}
