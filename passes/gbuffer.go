package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/resident"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// surfaces is the G-buffer. Where depth is 0, the other targets hold nothing.
type surfaces struct {
	color, a, b, c, d, e, f, depth graph.Image
}

// sample binds the G-buffer as surfaces.glsl expects it.
func (s *surfaces) sample(p *graph.Pass) { p.Sample(s.depth, s.a, s.b, s.c, s.d, s.e, s.f) }

var gbufferFormats = gpu.Targets{
	Colors: [...]gpu.Format{gpu.R11G11B10F, gpu.RGB10A2, gpu.BGRA8, gpu.BGRA8, gpu.BGRA8, gpu.BGRA8, gpu.RG16},
	Depth:  gpu.D32F,
}

// The selective targets, as bits of PipelineDesc.Untouched.
const (
	targetD = 1 << (4 + iota)
	targetE
	targetF
)

// geometry fills the G-buffer. Only depth is cleared, and a draw leaves alone the selective
// targets that it does not need, so those cost no bandwidth.
func (f *frame) geometry() (s surfaces) {
	p := f.graph.Raster("gbuffer")
	f.bindMeshes(p)
	names := [...]string{"SceneColor", "GBufferA", "GBufferB", "GBufferC", "GBufferD", "GBufferE", "GBufferF"}
	for i, target := range [...]*graph.Image{&s.color, &s.a, &s.b, &s.c, &s.d, &s.e, &s.f} {
		*target = p.Draw(f.graph.Image(names[i], gbufferFormats.Colors[i], f.sceneSize, graph.Transient), gpu.Discard)
	}
	s.depth = p.Draw(f.graph.Image("Depth", gbufferFormats.Depth, f.sceneSize, graph.Transient), gpu.Clear)

	var pipelines [2][2]*gpu.Pipeline
	for cutout := range uint32(2) {
		for moving := range uint32(2) {
			pipelines[cutout][moving] = f.pipeline(gpu.PipelineDesc{
				Name: "gbuffer", Vertex: spirv.GBufferVert, Fragment: spirv.GBufferFrag,
				Constants: [4]uint32{cutout, moving, 3: flag(!f.device.FiltersAnisotropically())},
				Targets:   gbufferFormats, Untouched: targetD | targetE | targetF*uint8(1-moving),
			})
		}
	}
	p.Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(f.sceneSize), c.Targets)
		c.UseIndices(f.world.Indices.Buffer)
		for _, b := range f.world.Batches {
			if f.eye.frustum.touches(b.Bounds) {
				c.Use(pipelines[flag(b.Material.AlphaMode != scene.AlphaOpaque)][flag(b.Moving)])
				f.drawBatch(c, b, &f.constants.WorldToClip, b.Material.DoubleSided)
				f.counts.Triangles += b.Triangles()
			}
		}
		c.EndRaster()
	})
	return s
}

// firstMapBinding is where material.glsl has a material's maps.
const firstMapBinding = 7

// bindMeshes binds what mesh.glsl and material.glsl expect, up to the maps.
func (f *frame) bindMeshes(p *graph.Pass) {
	p.Uniform(f.inputs.constants)
	p.Read(f.inputs.lastExposure, f.inputs.instances)
	p.Bind(&f.world.DrawOrder, &f.world.Positions, &f.world.Attributes, &f.world.Materials)
}

// drawBatch draws a batch with the pipeline in use.
func (f *frame) drawBatch(c *graph.Context, b *resident.Batch, worldToClip *mgl32.Mat4, bothSides bool) {
	c.Bind(firstMapBinding, b.Material.Textures[:]...)
	c.Faces(bothSides, b.Mirrored)
	c.Push(gpu.BytesOf(&spirv.Draw{WorldToClip: *worldToClip, Material: b.Material.Index}))
	b.Draw(c.Commands)
	f.counts.Draws++
}
