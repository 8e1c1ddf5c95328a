package gi

import (
	"fmt"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// Passes is what those of one view share while they are declared.
type Passes struct {
	// Cache is for reflections to end in, and is nil without GI. It is the view's until the next is declared.
	Cache *frame.RadianceCache

	*frame.Builder
	sizes
	*viewState
	cache              *cache
	samples            samples
	lastGuides, guides graph.Image
	lastChange, change graph.Image
}

// Trace starts the rays. All views share the cache in which they end.
func Trace(b *frame.Builder, m frame.Meshes, rays frame.Rays, s frame.Surfaces, sky frame.Environment) *Passes {
	if !b.HasGI() {
		return &Passes{Builder: b}
	}
	shared, view := frame.Once(b, func() *cache { return newCache(b) }), b.View.Index
	g := &Passes{Cache: &shared.reflected, Builder: b, sizes: shared.views[view].sizes, viewState: &shared.states[view], cache: shared}
	g.lastChange, g.change = g.history("Change", gpu.R16F, g.gather.Divided(TrendTile))
	g.lastGuides, g.guides = g.history("Guides", gpu.RG32UI, g.gather)
	g.trace(m, rays, s, sky)
	return g
}

// Resolve returns the indirect light on each pixel, and the surroundings with the volume of it.
func (g *Passes) Resolve(s frame.Surfaces, around frame.Environment, occlusion graph.Image) (frame.Indirect, frame.Environment) {
	if !g.HasGI() {
		return frame.Indirect{Gathered: g.White()}, around
	}
	around.Volume = g.fillVolume(g.samples.volume)
	light := g.filter(s, g.accumulate(s, occlusion, g.samples.pixels))
	found := frame.Indirect{Gathered: g.Image("Gathered", gpu.RGBA16F, g.SceneSize)}
	g.compute("gi-upsample", upsampleShader{
		Environment: around, Surfaces: s, Guides: g.guides, SmoothLight: light.light, SmoothLean: light.lean, Indirect: &found,
		Push: func() upsamplePush { return upsamplePush{int32(g.stride)} },
	})
	return found, around
}

// gathered is a pair of the images that gather.glsl explains.
type gathered struct{ light, lean graph.Image }

func (g *Passes) newGathered(name string) gathered {
	return gathered{g.Image(name+"Light", gpu.RGBA16F, g.gather), g.Image(name+"Lean", gpu.RGBA16F, g.gather)}
}

func (g *Passes) history(name string, format gpu.Format, size graph.Size) (last, next graph.Image) {
	last, next = g.Graph.ImageHistory("GI"+name, format, size)
	g.cache.lost = append(g.cache.lost, frame.Lost(g.Builder, last))
	return last, next
}

func (g *Passes) compute(name string, shader frame.Shader) *graph.Pass {
	return g.Compute(name, graph.Async, shader).When(g.isOn)
}

func (g *Passes) isOn() bool { return g.View.Has(spirv.FeatureGI) }

func (g *Passes) accumulate(s frame.Surfaces, occlusion graph.Image, samples gathered) (mean gathered) {
	pass := accumulateShader{
		Occluded: g.Settings.SSAO, Surfaces: s, Occlusion: occlusion, SampledLight: samples.light, SampledLean: samples.lean, Guides: g.guides, LastGuides: g.lastGuides, LastChange: g.lastChange,
		MeanLight: &mean.light, MeanLean: &mean.lean, Frames: new(graph.Image), Trends: new(g.Image("Trends", gpu.RGBA32F, g.gather.Divided(TrendTile))),
		Push: func() accumulatePush { return accumulatePush{int32(g.stride), g.memory} },
	}
	pass.LastLight, mean.light = g.history("Light", gpu.RGBA16F, g.gather)
	pass.LastLean, mean.lean = g.history("Lean", gpu.RGBA16F, g.gather)
	pass.LastFrames, *pass.Frames = g.history("Frames", gpu.R16F, g.gather)
	g.compute("gi-accumulate", pass)
	g.compute("gi-trend", trendShader{Trends: *pass.Trends, LastChange: g.lastChange, Change: &g.change, Push: func() trendPush {
		return trendPush{int32(g.stride), lingering * min(g.memory, 1)}
	}})
	g.noteTrend()
	return mean
}

func (g *Passes) filter(s frame.Surfaces, noisy gathered) gathered {
	lastLinks := g.guides // The first level reads none.
	for level := range g.filterLevels {
		smooth, links := g.newGathered(fmt.Sprint("Filtered", level+1)), g.Image(fmt.Sprint("Links", level+1), gpu.R8UI, g.gather)
		g.compute(fmt.Sprint("gi-filter-", level+1), filterShader{
			Surfaces: s, LastLinks: lastLinks, Links: &links, Guides: g.guides, NoisyLight: noisy.light, NoisyLean: noisy.lean, SmoothLight: &smooth.light, SmoothLean: &smooth.lean,
			Push: func() filterPush { return filterPush{int32(g.stride), 1 << level} },
		})
		noisy, lastLinks = smooth, links
	}
	return noisy
}

func (g *Passes) fillVolume(samples graph.Buffer) graph.Image {
	desc := graph.ImageDesc{Format: gpu.RGBA16F, Size: g.volume, Depth: 3 * spirv.VolumeSlices}
	last, mean := g.Graph.NewImageHistory("GIVolume", desc)
	smooth := g.Graph.NewImage("LightVolume", desc, graph.Transient)
	g.cache.lost = append(g.cache.lost, frame.Lost(g.Builder, last))
	g.compute("gi-volume", volumeAccumulateShader{VolumeSamples: samples, LastVolume: last, LastChange: g.lastChange, MeanVolume: &mean, Push: func() volumeAccumulatePush {
		return volumeAccumulatePush{gridOf(g.volume), uint32(g.froxelRays), int32(g.stride), g.memory}
	}}).Over3D(g.volume, spirv.VolumeSlices)
	g.compute("gi-volume-filter", volumeFilterShader{MeanVolume: mean, SmoothVolume: &smooth})
	return smooth
}
