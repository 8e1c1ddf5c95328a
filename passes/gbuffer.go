package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/gbuffer"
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

	var pipelines [len(surfaceKinds)][2][2]*gpu.Pipeline
	for kind, k := range surfaceKinds {
		for cutout := range uint32(2) {
			for moving := range uint32(2) {
				untouched := k.untouched &^ (targetF * uint8(moving))
				pipelines[kind][cutout][moving] = f.pipeline(gpu.PipelineDesc{
					Name: "gbuffer", Vertex: spirv.GBufferVert, Fragment: spirv.GBufferFrag, Targets: gbufferFormats, Untouched: untouched,
					Constants: gpu.Constants{cutout, flag(untouched&targetF == 0), uint32(k.onlyModel), flag(!f.device.FiltersAnisotropically())},
				})
			}
		}
	}
	depthOnly := f.pipeline(gpu.PipelineDesc{Name: "depth", Vertex: spirv.DepthVert, Targets: gbufferFormats, Untouched: 0xff})
	p.Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(f.sceneSize), c.Targets)
		c.UseIndices(f.world.Indices.Buffer)
		// With the solid surfaces' depth in place, each pixel evaluates one material, not all behind it.
		for _, b := range f.world.Batches {
			if f.Settings.DepthPrepass && b.Material.AlphaMode == scene.AlphaOpaque && f.eye.frustum.touches(b.Bounds) {
				c.Use(depthOnly)
				f.bindBatch(c, b, &f.constants.WorldToClip, cullFor(b.Material.DoubleSided))
				b.Draw(c.Commands, 0, b.Instances())
			}
		}
		for _, b := range f.world.Batches {
			if f.eye.frustum.touches(b.Bounds) {
				c.Use(pipelines[kindOf(b.Material)][flag(b.Material.AlphaMode != scene.AlphaOpaque)][flag(b.Moving)])
				f.bindBatch(c, b, &f.constants.WorldToClip, cullFor(b.Material.DoubleSided))
				b.Draw(c.Commands, 0, b.Instances())
				f.counts.Triangles += b.Triangles() * b.Instances()
			}
		}
		c.EndRaster()
	})
	return s
}

// surfaceKinds are the sets of shading models that have a shader of their own.
var surfaceKinds = [...]struct {
	onlyModel gbuffer.ShadingModel // Zero for all the rest.
	untouched uint8                // The targets that a still surface leaves alone.
}{{gbuffer.DefaultLit, targetD | targetE | targetF}, {gbuffer.Hair, 0}, {0, targetE | targetF}}

func kindOf(m *resident.Material) int {
	for kind, k := range surfaceKinds {
		if k.onlyModel == m.Model {
			return kind
		}
	}
	return len(surfaceKinds) - 1
}

// firstMapBinding is where material.glsl has a material's maps.
const firstMapBinding = 7

// bindMeshes binds what mesh.glsl and material.glsl expect. Each draw replaces the maps.
func (f *frame) bindMeshes(p *graph.Pass) {
	p.Uniform(f.inputs.constants)
	p.Read(f.inputs.lastExposure, f.inputs.instances)
	p.Bind(&f.world.DrawOrder)
	p.Read(f.inputs.positions, f.inputs.attributes)
	p.Bind(&f.world.Materials)
	for range spirv.Maps {
		p.Bind(f.world.White())
	}
}

func cullFor(bothSides bool) gpu.Cull {
	if bothSides {
		return gpu.CullNone
	}
	return gpu.CullBack
}

// bindBatch prepares for one draw of a batch, with the pipeline in use.
func (f *frame) bindBatch(c *graph.Context, b *resident.Batch, worldToClip *mgl32.Mat4, cull gpu.Cull) {
	contact := b.Caster != nil && b.Caster.Shadows&scene.ContactShadow != 0
	c.Bind(firstMapBinding, b.Material.Textures[:]...)
	c.Faces(cull, b.Mirrored)
	c.Push(gpu.BytesOf(&spirv.Draw{
		WorldToClip: *worldToClip, Material: b.Material.Index, ToPrevious: b.ToPrevious,
		Flags: flag(contact)*spirv.DrawContactShadow | flag(b.Unlit)*spirv.DrawUnlit,
	}))
	f.counts.Draws++
}
