package gi

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// samples is what the frame's rays found for the pixels and the volume. The cells' wait for the next frame.
type samples struct {
	pixels gathered
	volume graph.Buffer
}

// cache is what the views share while they are declared: the latest version of each buffer.
type cache struct {
	*state
	layout
	// Reflections are traced beside the other rays, so they have their own requests and visits.
	diffuse, reflected                  frame.RadianceCache
	liveCells, cellSamples, cellChanges graph.Buffer
	lost                                []func() bool
}

func (c *cache) isLost() bool {
	return slices.ContainsFunc(c.lost, func(lost func() bool) bool { return lost() })
}

func newCache(b *frame.Builder) *cache {
	c := &cache{state: frame.PerScene[state](b.View.Context), layout: layoutFor(b), cellChanges: b.Zeros()}
	b.OnUpdate(func() { c.update(b.View.Context, &c.layout, c.isLost()) })
	lasting := func(name string, bytes int) graph.Buffer {
		buffer := b.Graph.Buffer(name, bytes, graph.Persistent)
		c.lost = append(c.lost, frame.Lost(b, buffer))
		return buffer
	}
	words, visits := gpu.SizeOf[uint32](c.slots), gpu.SizeOf[spirv.Visit]
	c.diffuse = frame.RadianceCache{
		Keys: lasting("CacheKeys", words), Cells: lasting("CacheCells", gpu.SizeOf[spirv.CacheCell](c.slots)),
		Requests: lasting("CacheRequests", words), Visits: lasting("CacheVisits", visits(c.visits)),
	}
	c.reflected = frame.RadianceCache{Requests: lasting("ReflectedRequests", words), Visits: lasting("ReflectedVisits", visits(c.reflectedVisits))}
	c.liveCells, c.cellSamples = b.Buffer("LiveCells", words), lasting("CellSamples", gpu.SizeOf[mgl32.Vec4](c.slots*c.samplesPerCell))
	if len(b.All) > 1 {
		c.cellChanges = lasting("CellChanges", words)
	}
	return c
}

// updated marks that the passes which update the cache are declared.
type updated struct{}

// trace traces all the view's rays but reflections. The first view's pass has those of the cells.
func (g *Passes) trace(m frame.Meshes, rays frame.Rays, s frame.Surfaces, around frame.Environment) {
	cache := g.cache
	cache.diffuse.Constants, cache.diffuse.Stride = frame.Uniform(g.Builder, "Cache", &g.constants), g.stride
	g.samples = samples{g.newGathered("Sampled"), g.Buffer("VolumeSamples", gpu.SizeOf[[3]mgl32.Vec4](g.volumeRays()))}
	trace := traceShader{
		Meshes: m, Rays: rays, Surfaces: s, Environment: around, RadianceCache: &cache.diffuse, LiveCells: &cache.liveCells, CellSamples: &cache.cellSamples,
		VolumeSamples: &g.samples.volume, SampledLight: &g.samples.pixels.light, SampledLean: &g.samples.pixels.lean, Guides: &g.guides,
	}
	frame.Once(g.Builder, func() updated {
		update := updateShader{
			RadianceCache: &cache.diffuse, LiveCells: &cache.liveCells, CellSamples: &cache.cellSamples, CellChanges: cache.cellChanges,
			ReflectedRequests: &cache.reflected.Requests, ReflectedVisits: cache.reflected.Visits, LastChange: g.lastChange, Push: func() CacheUpdate { return cache.updating },
		}
		g.Compute("gi-cache", graph.Main, update).When(g.isOn).Over(graph.Size{Width: cache.slots, Height: 1})
		g.settle(trace, update)
		return updated{}
	})
	t := new(tracer)
	g.compute("gi-trace", trace).Disjoint().Over(g.gather).Record(func(c *graph.Context) {
		t.Tracing, t.Context = g.tracing, c
		if t.Clock += uint32(cache.settling); g.View.Index == 0 {
			t.fromCells(cache.slots, cache.cellRays)
		}
		if t.Shot != g.constants.Shot {
			t.run(FromScouts, g.scouts, g.scouts)
		}
		t.Samples = uint32(g.froxelRays)
		t.run(FromVolume, g.volume, inOneRow(area(g.volume)*spirv.VolumeSlices*g.froxelRays))
		t.fromPixels(c.InUse(g.gather).Size(), g.View.Shed)
	})
	requests, visits := cache.reflected.Requests, cache.reflected.Visits
	cache.reflected = cache.diffuse
	cache.reflected.Requests, cache.reflected.Visits = requests, visits
}

// settle fills an empty cache, by tracing and updating it in turn.
func (g *Passes) settle(trace traceShader, update updateShader) {
	update.Push = nil
	cache, p, t, updating := g.cache, g.Compute("gi-settle", graph.Main, update), new(tracer), new(CacheUpdate)
	tracing, updater := g.Alternate(p, "gi-trace", trace), g.Pipeline(gpu.PipelineDesc{Name: "gi-settle"}, update)
	p.When(func() bool { return g.isOn() && cache.settling > 0 }).Record(func(c *graph.Context) {
		t.Context = c
		for round := range cache.settling {
			samples := cache.samplesPerCell
			if round < roughRounds {
				samples = 1
			}
			c.Use(g.Variant(tracing, nil))
			for i, v := range g.View.Views {
				t.Tracing = cache.states[i].tracing
				if t.Clock += uint32(round); i == 0 {
					t.fromCells(cache.slots, samples)
				}
				if scouts := cache.views[i].scouts; round%4 == 0 && !v.Off {
					t.run(FromScouts, scouts, scouts)
				}
			}
			*updating = CacheUpdate{CellSamples: uint32(samples), MostCalm: cache.updating.MostCalm}
			c.Iterate()
			c.Use(updater)
			c.Push(gpu.BytesOf(updating))
			c.Dispatch(cache.slots, 1)
			c.Iterate()
		}
	})
}

// noteTrend tells a shared cache how the light has changed in this view.
func (g *Passes) noteTrend() {
	if cache := g.cache; len(g.All) > 1 {
		p := g.compute("gi-cell-trend", cellTrendShader{RadianceCache: cache.diffuse, Change: g.change, CellChanges: &cache.cellChanges})
		p.Disjoint().Over(graph.Size{Width: cache.slots, Height: 1})
	}
}

// tracer records dispatches of trace.comp.
type tracer struct {
	Tracing
	*graph.Context
}

func (t *tracer) run(kind uint32, grid, threads graph.Size) {
	t.Kind, t.Grid = kind, gridOf(grid)
	t.Push(gpu.BytesOf(&t.Tracing))
	t.Dispatch(threads.Width, threads.Height)
	t.Disjoint()
}

func (t *tracer) fromCells(slots, samples int) {
	t.Samples = uint32(samples)
	t.run(FromCells, graph.Size{}, inOneRow(slots*samples))
}

func (t *tracer) fromPixels(texels image.Point, shed float32) {
	threads := graph.Size{Width: texels.X, Height: texels.Y}
	if t.Shed = shed; shed > 0 {
		tiles := threads.Divided(TurnTile)
		threads = graph.Size{Width: tiles.Width * TurnTile, Height: tiles.Height * TurnTile}
	}
	t.run(FromPixels, graph.Size{}, threads)
}

// inOneRow returns the size of a row of trace.comp's square work groups that has so many threads.
func inOneRow(threads int) graph.Size { return graph.Size{Width: (threads + 7) / 8, Height: 8} }
