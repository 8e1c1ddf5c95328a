package gi

import (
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

func (g *Passes) lasting(name string, bytes int) graph.Buffer {
	buffer := g.Graph.Buffer(name, bytes, graph.Persistent)
	g.lost = append(g.lost, frame.Lost(g.Builder, buffer))
	return buffer
}

// trace updates the cache, and traces all the rays but reflections. It returns the cache as those use it.
func (g *Passes) trace(m frame.Meshes, rays frame.Rays, s frame.Surfaces, around frame.Environment) frame.RadianceCache {
	words, visits := gpu.SizeOf[uint32](g.slots), gpu.SizeOf[spirv.Visit]
	cache := frame.RadianceCache{
		Constants: frame.Uniform(g.Builder, "Cache", &g.constants), Keys: g.lasting("CacheKeys", words), Cells: g.lasting("CacheCells", gpu.SizeOf[spirv.CacheCell](g.slots)),
		Requests: g.lasting("CacheRequests", words), Visits: g.lasting("CacheVisits", visits(g.layOutVisits(new(spirv.Cache)))), Stride: g.stride,
	}
	update := updateShader{
		RadianceCache: &cache, LiveCells: new(g.Buffer("LiveCells", words)), CellSamples: new(g.lasting("CellSamples", gpu.SizeOf[mgl32.Vec4](g.slots*g.cellSamples))),
		ReflectedRequests: new(g.lasting("ReflectedRequests", words)), ReflectedVisits: g.lasting("ReflectedVisits", visits(g.reflectedVisits())),
		LastChange: g.lastChange, Push: func() Updating { return g.updating },
	}
	g.Compute("gi-cache", graph.Main, update).When(g.isOn).Over(graph.Size{Width: g.slots, Height: 1})

	g.samples = samples{g.newGathered("Sampled"), g.Buffer("VolumeSamples", gpu.SizeOf[[3]mgl32.Vec4](g.volumeRays()))}
	trace := traceShader{
		Meshes: m, Rays: rays, Surfaces: s, Environment: around, RadianceCache: &cache, LiveCells: update.LiveCells, CellSamples: update.CellSamples,
		VolumeSamples: &g.samples.volume, SampledLight: &g.samples.pixels.light, SampledLean: &g.samples.pixels.lean, Guides: &g.guides,
	}
	g.settle(trace, update)
	t := new(tracer)
	g.compute("gi-trace", trace).Over(g.gather).Record(func(c *graph.Context) {
		t.Tracing, t.Context = g.tracing, c
		t.Clock += uint32(g.settling)
		if t.fromCells(g.slots, g.cellSamples); t.Shot != 0 {
			t.run(FromScouts, g.scouts, g.scouts)
		}
		t.run(FromVolume, g.volume, inOneRow(g.volumeRays()))
		inUse := c.InUse(g.gather)
		t.run(FromPixels, g.gather, graph.Size{Width: inUse.Dx(), Height: inUse.Dy()})
	})
	forReflections := cache
	forReflections.Requests, forReflections.Visits = *update.ReflectedRequests, update.ReflectedVisits
	return forReflections
}

// settle fills an empty cache, by tracing and updating it in turn.
func (g *Passes) settle(trace traceShader, update updateShader) {
	update.Push = nil
	p, t, updating := g.Compute("gi-settle", graph.Main, update), new(tracer), new(Updating)
	tracing, updater := g.Alternate(p, "gi-trace", trace), g.Pipeline(gpu.PipelineDesc{Name: g.Graph.Prefix + "gi-settle"}, update)
	p.When(func() bool { return g.isOn() && g.settling > 0 }).Record(func(c *graph.Context) {
		t.Tracing, t.Context = g.tracing, c
		for round := range g.settling {
			samples := g.cellSamples
			if round < roughRounds {
				samples = 1
			}
			c.Use(g.Variant(tracing, nil))
			if t.fromCells(g.slots, samples); round%4 == 0 {
				t.run(FromScouts, g.scouts, g.scouts)
			}
			t.Clock, *updating = t.Clock+1, Updating{CellSamples: uint32(samples), MostCalm: g.updating.MostCalm}
			c.Iterate()
			c.Use(updater)
			c.Push(gpu.BytesOf(updating))
			c.Dispatch(g.slots, 1)
			c.Iterate()
		}
	})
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
	t.CellSamples = uint32(samples)
	t.run(FromCells, graph.Size{}, inOneRow(slots*samples))
}

// inOneRow returns the size of a row of trace.comp's square work groups that has so many threads.
func inOneRow(threads int) graph.Size { return graph.Size{Width: (threads + 7) / 8, Height: 8} }
