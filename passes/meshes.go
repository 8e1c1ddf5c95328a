package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
)

// bindGeometry binds what mesh.glsl expects.
func (f *frame) bindGeometry(p *graph.Pass) {
	p.Read(f.inputs.instances)
	bindFixed(p, &f.world.Groups)
	p.Read(f.inputs.parts, f.inputs.positions, f.inputs.attributes)
}

// bindClusters binds what clusters.glsl expects, in a shader that has no material.
func (f *frame) bindClusters(p *graph.Pass) {
	f.bindGeometry(p)
	bindFixed(p, &f.world.Topology)
}

// bindMeshes binds, from the first binding on, what mesh.glsl and material.glsl expect.
// Each draw replaces the maps.
func (f *frame) bindMeshes(p *graph.Pass) {
	p.Uniform(f.inputs.constants)
	p.Read(f.inputs.lastExposure)
	f.bindGeometry(p)
	bindFixed(p, &f.world.Materials)
	for range spirv.Maps {
		bindFixed(p, f.world.White())
	}
}

func cullFor(bothSides bool) gpu.Cull {
	if bothSides {
		return gpu.CullNone
	}
	return gpu.CullBack
}

// bindBin prepares for a bin's draws or its dispatch, with the pipeline in use.
func bindBin(c *gpu.Commands, b *gpuscene.Batch, worldToClip *mgl32.Mat4) {
	if c.Samples(spirv.FirstMap) || b.Material.Shader != nil { // That may read any map, and not the first.
		c.Bind(spirv.FirstMap, b.Material.Textures[:]...)
	}
	c.Push(gpu.BytesOf(&spirv.Draw{WorldToClip: *worldToClip, Material: b.Material.Index, Batch: uint32(b.Index), Flags: b.Flags}))
}

// drawBin draws what a stage left of a bin, from one of its viewpoints.
func (f *frame) drawBin(c *graph.Context, from culled, view int, b *gpuscene.Batch, worldToClip *mgl32.Mat4, cull gpu.Cull) {
	bindBin(c.Commands, b, worldToClip)
	f.drawJobs(c, from, view, b, cull)
}

// drawJobs is drawBin for a pipeline whose constants have been pushed.
func (f *frame) drawJobs(c *graph.Context, from culled, view int, b *gpuscene.Batch, cull gpu.Cull) {
	c.Faces(cull, b.Mirrored)
	count := f.viewsIn(from.stage)*f.jobGroups() + view*f.world.BatchSlots + b.Index
	c.DrawIndirect(c.Buffer(from.work), view*f.world.GroupSlots+int(b.FirstGroup), int(b.Groups), c.Buffer(from.counts), gpu.SizeOf[uint32](count))
	c.Draws++
}

// drawPiece draws all of one primitive of one instance, for the camera.
func (f *frame) drawPiece(c *graph.Context, p *gpuscene.DrawItem, cull gpu.Cull) {
	bindBin(c.Commands, p.Batch, &f.constants.WorldToClip)
	c.Faces(cull, p.Mirrored)
	p.Draw(c.Commands)
	c.Draws++
}

func bindFixed(p *graph.Pass, fixed ...*gpu.Binding) {
	for _, b := range fixed {
		p.Sample(graph.Texture(b))
	}
}
