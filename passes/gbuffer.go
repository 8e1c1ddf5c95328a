package passes

import (
	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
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

// targets lists the G-buffer's images but depth, in the order of gbufferFormats.
func (s *surfaces) targets() [7]*graph.Image {
	return [...]*graph.Image{&s.color, &s.a, &s.b, &s.c, &s.d, &s.e, &s.f}
}

func (f *frame) newSurfaces(depth gpu.Format) (s surfaces) {
	names := [...]string{"SceneColor", "GBufferA", "GBufferB", "GBufferC", "GBufferD", "GBufferE", "GBufferF"}
	for i, target := range s.targets() {
		*target = f.graph.Image(names[i], gbufferFormats.Colors[i], f.sceneSize, graph.Transient)
	}
	s.depth = f.graph.Image("Depth", depth, f.sceneSize, graph.Transient)
	return s
}

// geometry fills the G-buffer, in two stages. The first draws what was seen in the last frame,
// and the second whatever else that does not hide.
func (f *frame) geometry() surfaces {
	early := f.cull(spirv.StageEarly, graph.Main, graph.Buffer{})
	if f.inCompute() {
		visibility := f.rasterizeVisibility(early, f.inputs.visibility)
		if f.hasStage(spirv.StageLate) {
			pyramid := f.pyramid(spirv.PyramidVisibility, func(p *graph.Pass) { p.Read(visibility) })
			visibility = f.rasterizeVisibility(f.cull(spirv.StageLate, graph.Main, pyramid), visibility)
		}
		return f.resolveVisibility(visibility)
	}
	s := f.drawSurfaces(early, f.newSurfaces(gbufferFormats.Depth), gpu.Discard, gpu.Clear)
	if f.hasStage(spirv.StageLate) {
		pyramid := f.pyramid(spirv.Pyramid, func(p *graph.Pass) { p.Sample(s.depth) })
		s = f.drawSurfaces(f.cull(spirv.StageLate, graph.Main, pyramid), s, gpu.Keep, gpu.Keep)
	}
	return s
}

// drawSurfaces uses the hardware's rasteriser. Only depth is ever cleared, and a draw leaves alone
// the selective targets that it does not need, so those cost no bandwidth.
func (f *frame) drawSurfaces(from culled, s surfaces, colors, depth gpu.Load) surfaces {
	p := f.graph.Raster("gbuffer" + stageNames[from.stage])
	f.bindMeshes(p)
	p.Long()
	p.Consume(gpu.Indirect, from.counts, from.work)
	for _, target := range s.targets() {
		*target = p.Draw(*target, colors)
	}
	s.depth = p.Draw(s.depth, depth)

	var pipelines [len(surfaceKinds)][2][2]*gpu.Pipeline
	for kind, k := range surfaceKinds {
		for cutout := range uint32(2) {
			for moving := range uint32(2) {
				untouched := k.untouched &^ (targetF * uint8(moving))
				pipelines[kind][cutout][moving] = f.pipeline(gpu.PipelineDesc{
					Name: "gbuffer", Vertex: spirv.MeshVert, Fragment: spirv.GBufferFrag, Targets: gbufferFormats, Untouched: untouched,
					Constants: gpu.Constants{cutout, flag(untouched&targetF == 0), uint32(k.onlyModel), flag(!f.device.FiltersAnisotropically()), spirv.PlainConstant: flag(k.plain)},
				})
			}
		}
	}
	slot := f.materialSlot(func(l look) *gpu.Pipeline {
		return pipelineIf(l.deferred, pipelines[kindOf(l.model, false)][flag(l.cutout)][1])
	})
	depthOnly := f.pipeline(gpu.PipelineDesc{Name: "depth", Vertex: spirv.DepthVert, Targets: gbufferFormats, Untouched: 0xff})
	p.Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(f.sceneSize), c.Targets)
		c.UseIndices(f.world.Topology.Buffer)
		// With the solid surfaces' depth in place, each pixel evaluates one material, not all behind it.
		for _, b := range f.world.Batches {
			if f.Settings.DepthPrepass && b.Is(spirv.BatchDeferred) && !b.Cutout() {
				c.Use(depthOnly)
				f.drawBin(c, from, 0, b, &f.constants.WorldToClip, cullFor(b.Material.DoubleSided))
			}
		}
		for _, b := range f.world.Batches {
			if b.Is(spirv.BatchDeferred) {
				c.Use(f.pipelineFor(slot, b.Material, b.Topology, pipelines[kindOf(b.Material.Model, b.Material.Plain)][flag(b.Cutout())][flag(f.world.Moving(b.Material))]))
				f.drawBin(c, from, 0, b, &f.constants.WorldToClip, cullFor(b.Material.DoubleSided))
			}
		}
		c.EndRaster()
	})
	return s
}

// surfaceKinds are the sets of materials that have a shader of their own.
var surfaceKinds = [...]struct {
	onlyModel gbuffer.ShadingModel // Zero for all the rest.
	plain     bool
	untouched uint8 // The targets that a still surface leaves alone.
}{
	{gbuffer.DefaultLit, true, targetD | targetE | targetF},
	{gbuffer.DefaultLit, false, targetD | targetE | targetF},
	{gbuffer.Hair, false, 0},
	{0, false, targetE | targetF},
}

func kindOf(model gbuffer.ShadingModel, plain bool) int {
	for kind, k := range surfaceKinds {
		if k.onlyModel == model && (plain || !k.plain) {
			return kind
		}
	}
	return len(surfaceKinds) - 1
}
