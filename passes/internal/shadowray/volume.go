package shadowray

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// volume is filled only in the frames that have something to read it.
func (p *passes) volume() graph.Image {
	rows := min(max(p.Height/32, 8), 36)
	size := graph.Size{Width: min(max(rows*p.Width/p.Height, 3), 4*rows), Height: rows}
	desc := graph.ImageDesc{Format: gpu.RGBA16F, Size: size, Depth: 2 * spirv.ShadowSlices}
	last, mean := p.Graph.NewImageHistory("MeanShadowVolume", desc)
	v, smooth := p.View, p.Graph.NewImage("ShadowVolume", desc, graph.Transient)
	needed := p.follow(&p.space, func() bool {
		read := v.Scene.HasTranslucent || v.Settings.Fog && (v.Source.Fog.Density > 0 || len(v.Scene.FogVolumes.IDs) > 0) || v.Settings.Particles && hasEffects(v.Source)
		return read && p.Lights.Casting.PastMaps
	}, frame.Lost(p.Builder, last))
	p.OnUpdate(func() { v.Enable(spirv.FeatureShadowVolume, needed()) })
	p.Compute("shadow-volume", p.ScreenQueue(), volumeShader{
		Meshes: p.Meshes, Rays: p.Rays, Surfaces: p.Surfaces, Lights: p.Lights, LastVolume: last, MeanVolume: &mean, Push: p.space.constants,
	}).When(needed)
	p.Compute("shadow-volume-filter", p.ScreenQueue(), volumeFilterShader{MeanVolume: mean, SmoothVolume: &smooth}).When(needed)
	return smooth
}

// hasEffects names package scene, without which Go would not inline its iterator, and would allocate.
func hasEffects(source *scene.Scene) bool {
	for range source.Effects() {
		return true
	}
	return false
}
