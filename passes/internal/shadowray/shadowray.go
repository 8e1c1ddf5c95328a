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
var qualities = [...]struct{ exact, rays int }{settings.Low: {1, 1}, settings.Medium: {2, 1}, settings.High: {2, 1}, settings.Ultra: {4, 3}}

// The frames that a mean remembers while the scene changes, and while only the camera moves.
const changingMemory, movingMemory = 8, 24

// state is a view's.
type state struct {
	quiet         int // The frames since the scene changed.
	opaque, front struct{ suns, lamps history }
	space         history
}

// history is that of one of the results.
type history struct {
	tracing Tracing
	drawn   int // The last frame that had it.
	age     int
}

// Tracer is what shadow rays start from, and what they meet.
type Tracer struct {
	Meshes   frame.Meshes
	Rays     frame.Rays
	Surfaces frame.Surfaces
	Lights   frame.Lights
	Tiles    frame.Tiles
}

type passes struct {
	*frame.Builder
	*state
	Tracer
	layer *frame.FrontLayer // Nil for the G-buffer.
}

// OfSuns returns their shadows on the G-buffer.
func (t Tracer) OfSuns(b *frame.Builder) graph.Image {
	if !b.TracesShadows() {
		return b.White()
	}
	v, p := b.View, passes{b, frame.PerView[state](b.View), t, nil}
	b.OnUpdate(func() {
		if p.quiet++; v.Age == 0 {
			p.quiet = 2 * LongestMemory
		} else if v.Relit() || v.Counts.BuildingTrees {
			p.quiet = 0
		}
	})
	return p.ofSuns("sun", &p.opaque.suns)
}

// OfLamps returns their shadows on the G-buffer, and the lights with the volume of all shadows for what is not in that.
func (t Tracer) OfLamps(b *frame.Builder) (lamps graph.Image, withVolume frame.Lights) {
	if !b.TracesShadows() {
		return b.White(), t.Lights
	}
	p := passes{b, frame.PerView[state](b.View), t, nil}
	lamps = p.ofLamps("lamp", &p.opaque.lamps)
	t.Lights.ShadowVolume = p.volume()
	return lamps, t.Lights
}

// OfFrontLayer adds its shadows to the front layer of translucent surfaces. It has no history but TAA's.
func (t Tracer) OfFrontLayer(b *frame.Builder, layer frame.FrontLayer) frame.FrontLayer {
	if t.Tiles.Lights = t.Tiles.LightsInFront; b.TracesShadows() {
		p := passes{b, frame.PerView[state](b.View), t, &layer}
		layer.SunShadows, layer.LampShadows = p.ofSuns("translucent-sun", &p.front.suns), p.ofLamps("translucent-lamp", &p.front.lamps)
	}
	return layer
}

func (p *passes) frontLayer() frame.FrontLayer {
	if p.layer == nil {
		return frame.FrontLayer{Surfaces: p.White()}
	}
	return *p.layer
}

func (p *passes) ofSuns(name string, h *history) graph.Image {
	room := 1
	if p.layer == nil {
		room = p.SceneSize.Width * p.SceneSize.Height
	}
	count, pixels := p.Zeroed(name+"-ray-count", gpu.SizeOf[uint32](1), nil), p.Buffer(name+"-ray-pixels", gpu.SizeOf[RayPixel](room))
	return p.ratios(name, h, &p.Lights.Casting.Suns, func() bool { return false }, func(shadowed, whole *graph.Image, needed func() bool) {
		shader := sunsShader{
			Meshes: p.Meshes, Rays: p.Rays, Surfaces: p.Surfaces, FrontLayer: p.frontLayer(), Lights: p.Lights, RayCount: &count, RayPixels: &pixels,
			SampledShadowed: shadowed, SampledWhole: whole, Push: h.constants,
		}
		if p.layer == nil {
			queue := graph.Main // What follows it there overlaps the rays, which leave the device half idle.
			if p.HasGI() {
				queue = p.queue()
			}
			p.Compute(name+"-maps", queue, shader).When(needed).Record(p.overTiles)
		}
		shader.Traces = true
		p.Compute(name+"-rays", p.queue(), shader).When(needed).Record(p.overTiles)
	})
}

// queue is the one that would else be idle once the shadow maps are drawn.
func (p *passes) queue() gpu.Queue {
	if p.HasGI() || p.layer != nil {
		return p.ScreenQueue()
	}
	return p.ShadowQueue()
}

func (p *passes) ofLamps(name string, h *history) graph.Image {
	last, seen := p.Graph.BufferHistory(name+"s-seen", gpu.SizeOf[uint32](p.TileCount()*SeenWords))
	q := qualities[p.Settings.ShadowQuality]
	picks := p.Graph.NewImage(name+"-picks", graph.ImageDesc{Format: gpu.RG32UI, Size: p.SceneSize, Levels: 1, Layers: max(q.exact, q.rays, 2)}, graph.Transient)
	return p.ratios(name, h, &p.Lights.Casting.Lamps, frame.Lost(p.Builder, last), func(shadowed, whole *graph.Image, needed func() bool) {
		p.Compute(name+"-choices", p.queue(), lampsShader{
			Surfaces: p.Surfaces, FrontLayer: p.frontLayer(), Lights: p.Lights, Tiles: p.Tiles, LastSeen: last, Seen: &seen,
			SampledShadowed: shadowed, SampledWhole: whole, Picks: &picks, Push: h.constants,
		}).When(needed).Record(p.overTiles)
		p.Compute(name+"-rays", p.queue(), lampRaysShader{
			Meshes: p.Meshes, Rays: p.Rays, Surfaces: p.Surfaces, FrontLayer: p.frontLayer(), Lights: p.Lights, Picks: picks, Seen: &seen,
			SampledShadowed: shadowed, Push: h.constants,
		}).When(needed).Record(p.overTiles)
	})
}

func (p *passes) overTiles(c *graph.Context) {
	grid := p.SceneSize.Divided(spirv.TileSize)
	c.Dispatch(c.InUse(grid).Dx()*spirv.TileSize, grid.Height*spirv.TileSize)
}

// ratios has one kind of light sampled and denoised, in the frames that have some.
func (p *passes) ratios(name string, h *history, casting *int, lost func() bool, sample func(shadowed, whole *graph.Image, needed func() bool)) graph.Image {
	var ratios, ages graph.Image
	denoise := denoiseShader{
		Surfaces: p.Surfaces, FrontLayer: p.frontLayer(), LastRatios: p.White(), LastAges: p.White(), Ratios: &ratios, Ages: &ages, Push: h.constants,
		SampledShadowed: p.Image(name+"-samples", gpu.RGBA16F, p.SceneSize), SampledWhole: p.Image(name+"-sample-weights", gpu.RGBA16F, p.SceneSize),
	}
	if p.layer == nil {
		denoise.LastRatios, ratios = p.Graph.ImageHistory(name+"-shadows", gpu.RGBA16F, p.SceneSize)
		denoise.LastAges, ages = p.Graph.ImageHistory(name+"-shadow-ages", gpu.RG8, p.SceneSize)
		lost = frame.Lost(p.Builder, denoise.LastRatios)
	} else {
		ratios, ages = p.Image(name+"-shadows", gpu.RGBA16F, p.SceneSize), p.Image(name+"-shadow-ages", gpu.RG8, p.SceneSize)
	}
	needed := p.follow(h, func() bool { return *casting > 0 && (p.layer == nil || p.View.Has(spirv.FeatureFrontShadows)) }, lost)
	sample(&denoise.SampledShadowed, &denoise.SampledWhole, needed)
	p.Compute(name+"-shadows-denoise", p.queue(), denoise).When(needed)
	return ratios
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
		if p.layer != nil {
			h.tracing.Flags, h.tracing.Memory = h.tracing.Flags|OfFrontLayer, 0
			h.tracing.Clock *= frame.Bit(v.Settings.TAA) // Without it, nothing would average the frames.
		}
	})
	return func() bool { return h.drawn != 0 }
}

func (h *history) constants() Tracing { return h.tracing }

func tracingFor(v *frame.View, age, quiet int) Tracing {
	oneSided := slices.ContainsFunc(v.Scene.Batches, func(b *gpuscene.Batch) bool { return b.Casts() && !b.Is(spirv.BatchDoubleSided) })
	q := qualities[v.Settings.ShadowQuality]
	t := Tracing{
		Clock: uint32(age), ExactLamps: uint32(v.Thinned(q.exact, 1)), Rays: uint32(v.Thinned(q.rays, 1)), Shed: v.Shed, SunRay: frame.Bit(!v.Settings.TwoSidedShadows) * spirv.RayPassesFronts,
		Flags: frame.Bit(v.Counts.BuildingTrees)*TreesIncomplete | frame.Bit(oneSided)*SomeOneSided | frame.Bit(quiet < changingMemory)*SceneChanges | frame.Bit(v.Scene.Sway.MovesCrowds())*MapsAlone,
		Lift:  0.25 + 0.5*v.DetailError(), Ceiling: v.Scene.Bounds.Max.Y(), Span: 2 * v.Scene.Bounds.Radius(), Swayed: v.Scene.Sway.UsualOffset(),
	}
	t.Flags |= frame.Bit(v.Scene.Sway.MovesCrowds() && v.Settings.ShadowQuality < settings.Ultra) * SwayingShares
	if age > 0 { // The first frame knows no lamps, and the next few are blurred, so a mean forgets them early.
		t.Memory = float32(min(3*age/4+1, max(quiet/2, changingMemory), LongestMemory))
	}
	if v.Constants.History == spirv.HistoryMoved {
		t.Memory = min(t.Memory, movingMemory)
	}
	return t
}
