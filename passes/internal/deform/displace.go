package deform

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// displace has custom materials move the vertices that deform and sway have just placed.
func displace(b *frame.Builder, m *frame.Meshes) {
	d := &b.View.Scene.Displacement
	p := b.Compute("displace", graph.Main, displaceShader{m, frame.List(b, "DisplaceJobs", 0, &d.Jobs), graph.Table(&b.View.Scene.Rigs)})
	p.When(func() bool { return d.Vertices > 0 }).Record(func(c *graph.Context) {
		for _, run := range d.Runs {
			if pipeline := b.VertexPipeline(run.Program); pipeline != nil && run.End > run.First {
				c.Use(pipeline)
				c.Disjoint()
				c.Push(gpu.BytesOf(&[...]uint32{uint32(len(d.Jobs)), uint32(run.First), uint32(run.End)}))
				dispatch(c, run.End-run.First)
			}
		}
	})
}

// displaceShader is what shaders/displace.glsl is given. Its code comes with each material.
type displaceShader struct {
	meshes     *frame.Meshes
	jobs, rigs graph.Buffer
}

func (displaceShader) Describe(*gpu.PipelineDesc) frame.Traits { return 0 }

func (s displaceShader) Bind(b frame.Binder) {
	others := *s.meshes // The vertices that it reads by address are those that it modifies.
	others.Positions, others.Attributes = b.Zeros(), b.Zeros()
	b.Uniform(0, "FrameBlock", b.Common.Frame)
	b.Uniform(2, "SceneBlock", s.meshes.Addresses)
	b.ReadMeshes(others)
	b.Read(32, "Jobs", s.jobs)
	b.Read(33, "Rigs", s.rigs)
	b.ModifyBuffer(34, "NewPositions", &s.meshes.Positions)
	b.ModifyBuffer(35, "NewAttributes", &s.meshes.Attributes)
}
