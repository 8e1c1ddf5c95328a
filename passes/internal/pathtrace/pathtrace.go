// Package pathtrace draws the reference picture: a path for each pixel in each frame, with Keel's own
// materials and lights, averaged for as long as nothing changes.
//
// Suns, lamps, emissive triangles and a panorama are each sampled at every one of up to 64 bounces, and nothing is
// clamped or denoised. Light is stopped and reflected by both sides of a surface. Glass and mirrors throw no
// caustics of suns or lamps. Dispersion gives each path one hue. Hair has its lobes only under suns and lamps.
// Occlusion maps, bakes and probes are ignored, since they stand in for what it traces.
package pathtrace

import (
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

type state struct{ samples uint32 }

const leftOut = "the path tracer leaves out fog, decals, particles, fluids, lines and points"

// Add returns the mean of the paths so far. Of the surfaces, it has only the depth and the base colour.
func Add(b *frame.Builder, m frame.Meshes, rays frame.Rays, around frame.Environment) (frame.Resolved, frame.Surfaces) {
	v, own := b.View, frame.PerView[state](b.View)
	light := b.Graph.Image("MeanLight", gpu.RGBA32F, b.OutputSize, graph.Persistent)
	unlit := b.Graph.Image("MeanUnlit", gpu.RGBA32F, b.OutputSize, graph.Persistent)
	lost := frame.Lost(b, light)
	b.OnUpdate(func() { own.update(v, lost()) })
	picture := frame.Resolved{Color: b.Image("Traced", gpu.RGBA16F, b.OutputSize), Unlit: b.Image("TracedUnlit", gpu.R8, b.OutputSize)}
	s := frame.Surfaces{Depth: b.Image("Depth", gpu.R32F, b.OutputSize), C: b.Image("BaseColor", gpu.RGBA8, b.OutputSize)}
	b.Compute("path-trace", graph.Main, pathsShader{
		Meshes: m, Rays: rays, Environment: around, MeanLight: &light, MeanUnlit: &unlit, Resolved: &picture, Surfaces: &s,
		Push: func() pathsPush {
			radius, focus := v.Aperture()
			return pathsPush{Samples: own.samples - 1, LensRadius: radius, Focus: focus}
		},
	})
	return picture, s
}

func (s *state) update(v *frame.View, lost bool) {
	if s.samples++; lost || v.Age == 0 || v.Constants.History == spirv.HistoryMoved {
		s.samples = 1
	}
	if v.Counts.Lights += len(v.Scene.Lights); hasWhatRaysMiss(v.Source, v.Scene) {
		v.Warn(leftOut)
	}
}

func hasWhatRaysMiss(source *scene.Scene, s *gpuscene.Scene) bool {
	for range source.Effects() {
		return true
	}
	for range source.Fluids() {
		return true
	}
	return source.Fog.Density > 0 || len(s.FogVolumes.IDs)+len(s.Decals.List) > 0 ||
		slices.ContainsFunc(s.Batches, func(b *gpuscene.Batch) bool { return b.Topology != scene.Triangles })
}
