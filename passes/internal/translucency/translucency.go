package translucency

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
)

// Fragments are a view's translucent surfaces, sorted in each pixel but not yet lit.
type Fragments struct {
	*items
	layers    frame.Layers
	strongest graph.Image
	// exits has a GlassExit of shaders/glass_exit.glsl, and the solid's depth. offScreen has the light of the rays that end there.
	exits, offScreen graph.Image
}

// Collect rasterises them. It also finds the front layer, for reflected rays and shadow rays to start from.
func Collect(b *frame.Builder, s frame.Surfaces, m frame.Meshes) (Fragments, frame.FrontLayer) {
	v := b.View
	c := &collector{Builder: b, items: frame.PerView[items](v), meshes: m, surfaces: s}
	b.OnUpdate(func() { c.update(v) })
	strongest := b.Image("StrongestMotion", gpu.RG16F, b.SceneSize)
	c.collect(&strongest)

	f, front := Fragments{c.items, c.layers, strongest, b.White(), b.White()}, frame.FrontLayer{Surfaces: b.White(), Reflections: b.White(), SunShadows: b.White(), LampShadows: b.White()}
	if b.HasGI() || b.TracesShadows() {
		front.Surfaces = b.Image("FrontLayer", gpu.RGBA32F, b.SceneSize)
		plain := b.Pipeline(gpu.PipelineDesc{Name: "translucency-front"}, meshdraw.FrontLayerShader{Plain: true})
		shader := meshdraw.FrontLayerShader{Meshes: m, Layers: f.layers, FrontLayer: &front}
		p := f.forEachProgram(b, "translucency-front", shader, func() *gpu.Pipeline { return plain }, standardFirst)
		p.When(func() bool { return v.Has(spirv.FeatureFrontLayer | spirv.FeatureFrontShadows) })
	}
	return f, front
}

// Layers returns their lists, which hold fragments until Add.
func (f Fragments) Layers() frame.Layers { return f.layers }

// Add lights them, and lays them over the lit scene.
func (f Fragments) Add(b *frame.Builder, s frame.Surfaces, with frame.Shading, front frame.FrontLayer) (frame.Surfaces, frame.Layers) {
	v := b.View
	if b.ShowsColor() {
		f.addSolids(b, &s, with.Meshes)
	}
	refracts := func() bool { return v.Has(spirv.FeatureRefraction) }
	background, sums := b.White(), b.Image("LayerSums", gpu.RG16F, b.SceneSize)
	if b.Settings.Refraction {
		background = b.Image("Background", gpu.RGBA16F, b.SceneSize)
		b.Compute("translucency-background", graph.Main, backgroundShader{Surfaces: s, Background: &background}).When(refracts)
	}
	with.Tiles.Lights = with.Tiles.LightsInFront
	plain := b.Pipeline(gpu.PipelineDesc{Name: "translucency"}, meshdraw.TranslucencyShader{Plain: true})
	noGlass := b.Pipeline(gpu.PipelineDesc{Name: "translucency"}, meshdraw.TranslucencyShader{Plain: true, NoGlass: true})
	shortest := func() *gpu.Pipeline {
		if f.glass || len(f.custom) > 0 {
			return plain
		}
		return noGlass
	}
	f.forEachProgram(b, "translucency", meshdraw.TranslucencyShader{
		Meshes: with.Meshes, Lights: with.Lights, Environment: with.Environment, Tiles: with.Tiles, Froxels: with.Fog,
		FrontLayer: front, GlassExits: f.exits, Layers: &f.layers, StrongestMotion: &f.strongest, Surfaces: &s, LayerSums: &sums,
	}, shortest, standardLast).When(f.some).Long()
	if b.Settings.Refraction {
		b.Compute("translucency-refract", graph.Main, refractShader{
			Surfaces: &s, Layers: f.layers, Background: background, OffScreen: f.offScreen, Froxels: with.Fog, LayerSums: &sums,
		}).When(refracts)
	}

	f.layers.Motion = b.Image("LayerMotion", gpu.RG16F, b.SceneSize)
	p := b.Compute("translucency-motion", graph.Main, motionShader{Surfaces: s, StrongestMotion: f.strongest, LayerSums: sums, Layers: &f.layers})
	p.When(func() bool { return f.some() && v.Constants.History == spirv.HistoryMoved })
	return s, f.layers
}

// The standard material's dispatch takes every pixel, so the custom ones either draw over it or go before it.
const (
	standardFirst = true
	standardLast  = false
)

// forEachProgram declares a pass that evaluates materials, with a dispatch for each batch that has a custom one.
// Plain returns what takes the place of the shader in a frame whose standard materials are all plain.
func (f Fragments) forEachProgram(b *frame.Builder, name string, shader frame.Shader, plain func() *gpu.Pipeline, standardIsFirst bool) *graph.Pass {
	p, standard := b.Compute(name, graph.Main, shader), b.Pipeline(gpu.PipelineDesc{Name: name}, shader)
	b.EvaluatesMaterials(func(k frame.MaterialKey) *gpu.Pipeline { return meshdraw.If(!k.Deferred(), standard) })
	dispatch := func(c *graph.Context, batch *gpuscene.Batch, index uint32) {
		if batch == nil && f.plain {
			c.Use(b.Variant(plain(), nil))
		} else {
			c.Use(b.Variant(standard, batch))
		}
		c.Push(gpu.BytesOf(&index))
		c.Dispatch(c.InUse(b.SceneSize).Dx(), b.SceneSize.Height)
		c.Draws++
	}
	p.Record(func(c *graph.Context) {
		if standardIsFirst {
			dispatch(c, nil, spirv.AnyBatch)
		}
		for _, batch := range f.custom {
			c.Iterate()
			dispatch(c, batch, uint32(batch.Index))
		}
		if !standardIsFirst {
			c.Iterate()
			dispatch(c, nil, spirv.AnyBatch)
		}
	})
	return p
}

// addSolids gives solids of glass, and blends where they are opaque, their own depth and motion. A thin
// pane or a faint blend leaves both to what is behind it, which is what the eye looks at there.
func (f Fragments) addSolids(b *frame.Builder, s *frame.Surfaces, m frame.Meshes) {
	b.Compute("translucency-solids", graph.Main, solidsShader{Meshes: m, Layers: f.layers, Surfaces: s}).When(func() bool { return f.solid })
}
