// Package translucency draws what the G-buffer cannot hold: blended surfaces, glass, lines and points.
package translucency

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
	"github.com/keel/keel/scene"
)

// Begin sorts them. It draws the nearest, for reflected rays and shadow rays to start from.
func Begin(b *frame.Builder, s frame.Surfaces, with frame.Shading) frame.FrontLayer {
	v, l, none := b.View, frame.PerView[layers](b.View), frame.FrontLayer{Surfaces: b.White(), Reflections: b.White(), SunShadows: b.White(), LampShadows: b.White()}
	b.OnUpdate(func() { l.update(v) })
	if !b.HasGI() && !b.TracesShadows() {
		return none
	}
	vertex, fragment := shadersFor(with, none, b.White())
	fragment.DrawsFrontLayer, fragment.TestsDepth, fragment.Surfaces = true, true, s
	desc := gpu.PipelineDesc{Name: "front-layer", Targets: gpu.Targets{Colors: [7]gpu.Format{gpu.RGBA32F, gpu.R8}}, Untouched: 1 << 1}
	front, some := none, func() bool { return v.Has(spirv.FeatureFrontLayer | spirv.FeatureFrontShadows) }
	front.Surfaces = b.Image("FrontLayer", gpu.RGBA32F, b.SceneSize)
	b.Compute("translucency-front-clear", graph.Main, clearFrontShader{FrontLayer: &front}).When(some)
	pipeline, p := b.Pipeline(desc, vertex, fragment), b.Raster("translucency-front", vertex, fragment)
	front.Surfaces = p.Draw(front.Surfaces, gpu.Keep)
	p.Draw(b.Image("FrontLayerUnlit", gpu.R8, b.SceneSize), gpu.Discard)
	b.EvaluatesMaterials(func(k frame.MaterialKey) *gpu.Pipeline {
		return meshdraw.If(!k.Deferred() && k.Topology == scene.Triangles, pipeline)
	})
	p.When(some).Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(b.SceneSize), c.Targets)
		c.UseIndices(v.Scene.Topology)
		for i := range l.sorted {
			if layer := &l.sorted[i]; layer.mayBeGlossy() || v.Has(spirv.FeatureFrontShadows) && layer.takesRays() {
				c.Use(b.Variant(pipeline, layer.Batch))
				for _, cull := range layer.sides() {
					layer.draw(c, v, cull)
				}
			}
		}
		c.EndRaster()
	})
	return front
}

func shadersFor(with frame.Shading, front frame.FrontLayer, background graph.Image) (meshdraw.MeshVert, meshdraw.TranslucencyFrag) {
	with.Tiles.Lights = with.Tiles.LightsInFront
	return meshdraw.MeshVert{Meshes: with.Meshes}, meshdraw.TranslucencyFrag{
		Meshes: with.Meshes, Lights: with.Lights, Environment: with.Environment, Tiles: with.Tiles, Froxels: with.Fog, Background: background, FrontLayer: front,
	}
}

// Add draws them over the lit image, farthest first.
func Add(b *frame.Builder, s frame.Surfaces, with frame.Shading, front frame.FrontLayer) frame.Surfaces {
	l := frame.PerView[layers](b.View)
	background := b.White() // What glass refracts, with its distance in alpha.
	if b.Settings.Refraction {
		l.shade(b, true, &s, with, front, background)
		background = b.Image("Background", gpu.RGBA16F, b.SceneSize)
		b.Compute("translucency-background", graph.Main, backgroundShader{Surfaces: s, Background: &background}).When(l.refract)
	}
	if l.shade(b, false, &s, with, front, background); b.Settings.Refraction && b.ShowsColor() {
		l.addVolumes(b, &s, with.Meshes, background)
	}
	return s
}

// shade draws the layers that are behind glass, or the rest. It tests depth, and leaves it as it is.
func (l *layers) shade(b *frame.Builder, behindGlass bool, s *frame.Surfaces, with frame.Shading, front frame.FrontLayer, background graph.Image) {
	name := "translucency"
	if behindGlass {
		name += "-behind"
	}
	vertex, fragment := shadersFor(with, front, background)
	fragment.TestsDepth, fragment.Surfaces = b.HasVisibilityBuffer(), *s
	desc := gpu.PipelineDesc{Name: "translucency", Blend: gpu.Blends{gpu.BlendOver, gpu.BlendOver}, Targets: gpu.Targets{Colors: [7]gpu.Format{frame.SurfaceFormats.Colors[0], gpu.R8}}}
	if !fragment.TestsDepth {
		fragment.Surfaces.Depth, desc.Depth = b.White(), frame.SurfaceFormats.Depth
	}
	v, p := b.View, b.Raster(name, vertex, fragment)
	if s.Color, s.Unlit = p.Draw(s.Color, gpu.Keep), p.Draw(s.Unlit, gpu.Keep); !fragment.TestsDepth {
		s.Depth = p.Draw(s.Depth, gpu.Keep)
	}
	var pipelines [scene.Points + 1]*gpu.Pipeline
	for topology := range pipelines {
		desc.Corners = 3 - topology
		pipelines[topology] = b.Pipeline(desc, vertex, fragment)
	}
	desc.Name, desc.Corners, desc.Blend, fragment.DrawsTint = "translucency-tint", 3, gpu.Blends{gpu.BlendMultiply, gpu.BlendMultiply}, true
	tint := b.Pipeline(desc, vertex, fragment)
	b.EvaluatesMaterials(func(k frame.MaterialKey) *gpu.Pipeline { return meshdraw.If(!k.Deferred(), pipelines[k.Topology]) })
	p.Long()
	p.When(func() bool { return len(l.sorted) > 0 && (!behindGlass || l.refract()) }).Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(b.SceneSize), c.Targets)
		c.UseIndices(v.Scene.Topology)
		for i := range l.sorted {
			layer := &l.sorted[i]
			if l.behindGlass(i) != behindGlass {
				continue
			}
			for _, cull := range layer.sides() {
				if layer.isClearPane() {
					c.Use(tint)
					layer.draw(c, v, cull)
				}
				c.Use(b.Variant(pipelines[layer.Topology], layer.Batch))
				layer.draw(c, v, cull)
			}
		}
		c.EndRaster()
	})
}

// addVolumes gives solids of glass their own depth and motion, once lighting is over, so that TAA
// follows them and a lens can focus on them. A thin pane or a blended surface leaves both to
// what is behind it, which is what the eye looks at there.
func (l *layers) addVolumes(b *frame.Builder, s *frame.Surfaces, m frame.Meshes, background graph.Image) {
	formats := &frame.SurfaceFormats
	desc := gpu.PipelineDesc{Name: "volumes", Targets: gpu.Targets{Colors: [7]gpu.Format{formats.Colors[1], formats.Colors[2], formats.Colors[6]}, Depth: formats.Depth}}
	shaders := []frame.Shader{meshdraw.MeshVert{Moving: true, Meshes: m}, volumesFrag{}}
	if b.HasVisibilityBuffer() {
		shaders[1], desc.Colors[3], desc.Depth = volumesStoredFrag{Background: background}, gpu.R32F, 0
	}
	v, pipeline, p := b.View, b.Pipeline(desc, shaders...), b.Raster("translucency-volumes", shaders...)
	s.A, s.B, s.F, s.Depth = p.Draw(s.A, gpu.Keep), p.Draw(s.B, gpu.Keep), p.Draw(s.F, gpu.Keep), p.Draw(s.Depth, gpu.Keep)
	p.When(l.refract).Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(b.SceneSize), c.Targets)
		c.UseIndices(v.Scene.Topology)
		c.Use(pipeline)
		for i := range l.sorted {
			layer := &l.sorted[i]
			if m := layer.Material; m.Transmits() && m.Thickness > 0 && m.AlphaMode == scene.AlphaOpaque && layer.Triangles() > 0 {
				layer.draw(c, v, gpu.CullBack)
			}
		}
		c.EndRaster()
	})
}

// layers is the translucent instances in view, farthest first.
type layers struct {
	sorted []layer
	// nearestGlass is the place of the last that refracts, or -1.
	nearestGlass int
}

type layer struct {
	gpuscene.DrawItem
	distance float32
}

func (l *layers) update(v *frame.View) {
	l.sorted, l.nearestGlass = l.sorted[:0], -1
	all := 0
	for _, b := range v.Scene.Batches {
		if b.Deferred() {
			continue
		}
		v.Scene.DrawItems(b, func(p gpuscene.DrawItem) {
			if all++; v.Frustum.Touches(p.Bounds) {
				l.sorted = append(l.sorted, layer{p, -v.Constants.WorldToView.Row(2).Dot(p.Bounds.Center().Vec4(1))})
			}
		})
	}
	v.ExpectedDraws += len(l.sorted)
	l.sorted = slices.Grow(l.sorted, all-len(l.sorted)) // So that no later view has to grow it.
	slices.SortStableFunc(l.sorted, func(a, b layer) int { return cmp.Compare(b.distance, a.distance) })
	for i, layer := range l.sorted {
		if v.Counts.Triangles += layer.Triangles(); layer.refracts() && v.Settings.Refraction {
			l.nearestGlass = i
		}
		v.Enable(spirv.FeatureFrontLayer, v.Has(spirv.FeatureGI) && layer.mayBeGlossy())
		v.Enable(spirv.FeatureFrontShadows, v.Has(spirv.FeatureTracedShadows) && layer.takesRays())
	}
}

func (l *layers) refract() bool { return l.nearestGlass >= 0 }

// behindGlass reports whether a layer must be drawn early, to be part of what glass refracts.
func (l *layers) behindGlass(i int) bool {
	return i < l.nearestGlass && !l.sorted[i].refracts()
}

// roughestGlossy is where tracedShare in shaders/environment.glsl ends.
const roughestGlossy = 0.45

func (l *layer) mayBeGlossy() bool {
	m := l.Material
	glossy := m.Roughness < roughestGlossy || m.ClearCoat > 0 || m.MetallicRoughnessMap.Image != nil || m.SpecularGlossiness || m.Shader != nil
	return glossy && l.takesRays()
}

func (l *layer) takesRays() bool {
	return l.Triangles() > 0 && !l.Is(spirv.BatchUnlit) && l.Material.Hair == nil
}

func (l *layer) isClearPane() bool {
	return l.Material.IsClearPane() && l.Triangles() > 0 && !l.Is(spirv.BatchUnlit)
}

func (l *layer) refracts() bool { return l.Material.Transmits() && !l.isClearPane() }

var backThenFront = [...]gpu.Cull{gpu.CullFront, gpu.CullBack}

// sides has back faces drawn first, which sorts a convex shape. A volume is only seen from outside.
func (l *layer) sides() []gpu.Cull {
	if l.Material.DoubleSided && l.Material.Thickness == 0 && l.Triangles() > 0 {
		return backThenFront[:]
	}
	return backThenFront[1:]
}

// draw draws all of a layer, with the pipeline in use.
func (l *layer) draw(c *graph.Context, v *frame.View, cull gpu.Cull) {
	meshdraw.Push(c, l.Batch, &v.Constants.WorldToClip)
	c.Faces(cull, l.Is(spirv.BatchMirrored))
	l.Draw(c.Commands)
	c.Draws++
}
