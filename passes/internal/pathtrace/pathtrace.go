// Package pathtrace draws the reference picture: a path for each pixel in each frame, with Keel's own
// materials and lights, averaged for as long as nothing changes.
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

type state struct {
	samples uint32
	lights  []spirv.Light
	suns    int
}

const leftOut = "the path tracer leaves out fog, decals, particles, fluids, lines and points"

// Add returns the mean of the paths so far. Of the surfaces, it has only the depth and the base colour.
func Add(b *frame.Builder, m frame.Meshes, rays frame.Rays, around frame.Environment) (frame.Resolved, frame.Surfaces) {
	v, own, sky := b.View, frame.PerView[state](b.View), frame.PerScene[skyTable](b.View.Context)
	light := b.Graph.Image("MeanLight", gpu.RGBA32F, b.OutputSize, graph.Persistent)
	unlit := b.Graph.Image("MeanUnlit", gpu.RGBA32F, b.OutputSize, graph.Persistent)
	lost := frame.Lost(b, light)
	b.OnUpdate(func() {
		own.update(v, lost())
		v.Fail(sky.follow(v.Device, v.Source.Environment.Panorama))
	})
	picture := frame.Resolved{Color: b.Image("Traced", gpu.RGBA16F, b.OutputSize), Unlit: b.Image("TracedUnlit", gpu.R8, b.OutputSize)}
	s := frame.Surfaces{Depth: b.Image("Depth", gpu.R32F, b.OutputSize), C: b.Image("BaseColor", gpu.RGBA8, b.OutputSize)}
	b.Compute("path-trace", graph.Main, pathsShader{
		Meshes: m, Rays: rays, Environment: around, Lights: frame.Lights{List: frame.List(b, "AllLights", 0, &own.lights)}, SkyTable: graph.Table(&sky.Binding),
		MeanLight: &light, MeanUnlit: &unlit, Resolved: &picture, Surfaces: &s,
		Push: func() Tracing {
			radius, focus := v.Aperture()
			return Tracing{Samples: own.samples - 1, Suns: uint32(own.suns), Lights: uint32(len(own.lights)), HasSkyTable: frame.Bit(sky.panorama != nil), LensRadius: radius, Focus: focus}
		},
	})
	return picture, s
}

func (s *state) update(v *frame.View, lost bool) {
	if s.samples++; lost || v.Age == 0 || v.Constants.History == spirv.HistoryMoved {
		s.samples = 1
	}
	s.lights, s.suns = s.lights[:0], 0
	for _, l := range v.Scene.Lights {
		l.Faces = frame.Bit(l.CastsShadow && v.Settings.Shadows)
		if s.lights = append(s.lights, l.Light); l.Kind == scene.Directional {
			last := len(s.lights) - 1
			s.lights[s.suns], s.lights[last], s.suns = s.lights[last], s.lights[s.suns], s.suns+1
		}
	}
	if v.Counts.Lights += len(s.lights); hasWhatRaysMiss(v.Source, v.Scene) {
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
