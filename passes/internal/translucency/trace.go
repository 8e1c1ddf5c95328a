package translucency

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// Trace sends a ray through the nearest solid of glass in each pixel. Without GI there are no rays,
// and glass bends the view only where it enters.
func (f Fragments) Trace(b *frame.Builder, m frame.Meshes, rays frame.Rays, around frame.Environment, cache *frame.RadianceCache) Fragments {
	if !b.HasGI() || !b.Settings.Refraction {
		return f
	}
	v := b.View
	f.exits, f.offScreen = b.Image("GlassExits", gpu.RGBA32F, b.SceneSize), b.Image("OffScreen", gpu.R11G11B10F, b.SceneSize)
	b.Compute("refracted-rays", graph.Main, traceShader{
		Meshes: m, Rays: rays, Environment: around, RadianceCache: *cache, Layers: f.layers, GlassExits: &f.exits, OffScreen: &f.offScreen,
	}).When(func() bool { return f.volumes && v.Has(spirv.FeatureGI) })
	return f
}
