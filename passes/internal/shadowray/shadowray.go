// Package shadowray traces the shadows that maps cannot settle: their edges, those past the cascades, and
// those of every light that has no map. Lighting stays exact, and only the share of it that arrives is sampled.
package shadowray

import (
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/settings"
)

// qualities has the ExactLamps and the Rays of Tracing.
var qualities = [...]struct{ exact, rays uint32 }{settings.Low: {1, 1}, settings.Medium: {2, 1}, settings.High: {2, 1}, settings.Ultra: {4, 3}}

// The frames that a mean remembers while the scene changes, and while only the camera moves.
const changingMemory, movingMemory = 8, 24

// state is a view's.
type state struct {
	quiet              int // The frames since the scene changed.
	suns, lamps, space history
}

// history is that of one of the results.
type history struct {
	tracing Tracing
	drawn   int // The last frame that had it.
	age     int
}

type passes struct {
	*frame.Builder
	*state
	meshes   frame.Meshes
	rays     frame.Rays
	surfaces frame.Surfaces
	lights   frame.Lights
}

// Add returns the shadows on the G-buffer, and the lights with the volume of them for all else.
func Add(b *frame.Builder, m frame.Meshes, rays frame.Rays, s frame.Surfaces, lights frame.Lights, tiles frame.Tiles) (suns, lamps graph.Image, withVolume frame.Lights) {
	if !b.TracesShadows() {
		return b.White(), b.White(), lights
	}
	v, p := b.View, passes{b, frame.PerView[state](b.View), m, rays, s, lights}
	b.OnUpdate(func() {
		v.Enable(spirv.FeatureTracedShadows, v.Settings.Lighting)
		if p.quiet++; v.Age == 0 {
			p.quiet = 2 * LongestMemory
		} else if v.Relit() || v.Counts.BuildingTrees {
			p.quiet = 0
		}
	})
	suns, lamps = p.ofSuns(), p.ofLamps(tiles)
	lights.ShadowVolume = p.volume()
	return suns, lamps, lights
}

func (p *passes) ofSuns() graph.Image {
	some := func() bool { return p.lights.Casting.Suns > 0 }
	return p.ratios("sun", &p.suns, some, func(shadowed, whole *graph.Image) *graph.Pass {
		return p.Compute("sun-rays", p.ScreenQueue(), sunsShader{
			Meshes: p.meshes, Rays: p.rays, Surfaces: p.surfaces, Lights: p.lights, SampledShadowed: shadowed, SampledWhole: whole, Push: p.suns.constants,
		})
	})
}

func (p *passes) ofLamps(tiles frame.Tiles) graph.Image {
	grid := p.SceneSize.Divided(spirv.TileSize)
	last, seen := p.Graph.BufferHistory("SeenLamps", gpu.SizeOf[uint32](4*p.TileCount()*SeenWords))
	some := func() bool { return p.lights.Casting.Lamps > 0 }
	return p.ratios("lamp", &p.lamps, some, func(shadowed, whole *graph.Image) *graph.Pass {
		pass := p.Compute("lamp-rays", p.ScreenQueue(), lampsShader{
			Meshes: p.meshes, Rays: p.rays, Surfaces: p.surfaces, Lights: p.lights, Tiles: tiles, LastSeen: last, Seen: &seen,
			SampledShadowed: shadowed, SampledWhole: whole, Push: p.lamps.constants,
		})
		pass.Record(func(c *graph.Context) { c.Dispatch(c.InUse(grid).Dx()*spirv.TileSize, grid.Height*spirv.TileSize) })
		return pass
	})
}

// ratios has one kind of light sampled and denoised, in the frames that have some.
func (p *passes) ratios(kind string, h *history, some func() bool, sample func(shadowed, whole *graph.Image) *graph.Pass) graph.Image {
	denoise := denoiseShader{Surfaces: p.surfaces, Ratios: new(graph.Image), Ages: new(graph.Image), Push: h.constants}
	denoise.LastRatios, *denoise.Ratios = p.Graph.ImageHistory(kind+"-shadows", gpu.RGBA16F, p.SceneSize)
	denoise.LastAges, *denoise.Ages = p.Graph.ImageHistory(kind+"-shadow-ages", gpu.R16UI, p.SceneSize)
	denoise.SampledShadowed, denoise.SampledWhole = p.Image(kind+"-samples", gpu.RGBA16F, p.SceneSize), p.Image(kind+"-sample-weights", gpu.RGBA16F, p.SceneSize)
	needed := p.follow(h, some, frame.Lost(p.Builder, denoise.LastRatios))
	sample(&denoise.SampledShadowed, &denoise.SampledWhole).When(needed)
	p.Compute(kind+"-shadows-denoise", p.ScreenQueue(), denoise).When(needed)
	return *denoise.Ratios
}

func (p *passes) volume() graph.Image {
	rows := min(max(p.Height/32, 8), 36)
	size := graph.Size{Width: min(max(rows*p.Width/p.Height, 3), 4*rows), Height: rows}
	desc := graph.ImageDesc{Format: gpu.RGBA16F, Size: size, Depth: 2 * spirv.ShadowSlices}
	last, mean := p.Graph.NewImageHistory("MeanShadowVolume", desc)
	v, smooth := p.View, p.Graph.NewImage("ShadowVolume", desc, graph.Transient)
	needed := p.follow(&p.space, func() bool {
		read := v.Scene.HasTranslucent || v.Settings.Fog && (v.Source.Fog.Density > 0 || len(v.Scene.FogVolumes.IDs) > 0) || v.Settings.Particles && hasEffects(v)
		return read && p.lights.Casting.PastMaps
	}, frame.Lost(p.Builder, last))
	p.OnUpdate(func() { v.Enable(spirv.FeatureShadowVolume, needed()) })
	p.Compute("shadow-volume", p.ScreenQueue(), volumeShader{
		Meshes: p.meshes, Rays: p.rays, Surfaces: p.surfaces, Lights: p.lights, LastVolume: last, MeanVolume: &mean, Push: p.space.constants,
	}).When(needed)
	p.Compute("shadow-volume-filter", p.ScreenQueue(), volumeFilterShader{MeanVolume: mean, SmoothVolume: &smooth}).When(needed)
	return smooth
}

// follow keeps a history's constants, and returns the function that says whether this frame has it.
func (p *passes) follow(h *history, wanted, lost func() bool) (needed func() bool) {
	v := p.View
	p.OnUpdate(func() {
		continues := h.drawn == v.Counts.Frame-1 && v.Age > 0 && !lost()
		if h.drawn = 0; v.Has(spirv.FeatureTracedShadows) && wanted() {
			h.drawn, h.age = v.Counts.Frame, (h.age+1)*int(frame.Bit(continues))
			h.tracing = tracingFor(v, h.age, p.quiet)
		}
	})
	return func() bool { return h.drawn != 0 }
}

func (h *history) constants() Tracing { return h.tracing }

func tracingFor(v *frame.View, age, quiet int) Tracing {
	oneSided := slices.ContainsFunc(v.Scene.Batches, func(b *gpuscene.Batch) bool { return b.Casts() && !b.Is(spirv.BatchDoubleSided) })
	q := qualities[v.Settings.ShadowQuality]
	t := Tracing{
		Clock: uint32(age), ExactLamps: q.exact, Rays: q.rays, SunRay: frame.Bit(!v.Settings.TwoSidedShadows) * spirv.RayPassesFronts,
		Flags: frame.Bit(v.Counts.BuildingTrees)*TreesIncomplete | frame.Bit(oneSided)*SomeOneSided | frame.Bit(quiet < changingMemory)*SceneChanges,
		Lift:  0.25 + 0.5*v.Settings.DetailError, Ceiling: v.Scene.Bounds.Max.Y(), Span: 2 * v.Scene.Bounds.Radius(),
	}
	if age > 0 { // The first frame knows no lamps, and the next few are blurred, so a mean forgets them early.
		t.Memory = float32(min(3*age/4+1, max(quiet/2, changingMemory), LongestMemory))
	}
	if v.Constants.History == spirv.HistoryMoved {
		t.Memory = min(t.Memory, movingMemory)
	}
	return t
}

func hasEffects(v *frame.View) bool { return cap(v.Scene.ParticleLights) > 0 }
