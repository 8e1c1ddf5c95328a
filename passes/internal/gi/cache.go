package gi

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// cache is the radiance cache, with what only its own passes read.
type cache struct {
	frame.RadianceCache
	live, samples graph.Buffer
}

func (g *passes) newCache() cache {
	lasting := func(name string, bytes int) graph.Buffer {
		buffer := g.Graph.Buffer(name, bytes, graph.Persistent)
		g.lost = append(g.lost, frame.Lost(g.Builder, buffer))
		return buffer
	}
	words := gpu.SizeOf[uint32](g.slots)
	return cache{
		frame.RadianceCache{
			Constants: frame.Uniform(g.Builder, "Cache", &g.constants), Keys: lasting("CacheKeys", words), Requests: lasting("CacheRequests", words),
			Cells: lasting("CacheCells", gpu.SizeOf[spirv.CacheCell](g.slots)), Visits: lasting("CacheVisits", gpu.SizeOf[spirv.Visit](g.layOutVisits(new(spirv.Cache)))),
		},
		g.Buffer("LiveCells", words), lasting("CellSamples", gpu.SizeOf[mgl32.Vec4](g.slots*g.cellSamples)),
	}
}

// samples is what the frame's rays found for the pixels and the volume. The cells' wait for the next frame.
type samples struct {
	pixels gathered
	volume graph.Buffer
}

// trace updates the cache, and traces all the rays. To settle an empty cache, it first does both many times over.
func (g *passes) trace(cache *cache, m frame.Meshes, rays frame.Rays, s frame.Surfaces, around frame.Environment) samples {
	update := updateShader{RadianceCache: &cache.RadianceCache, LiveCells: &cache.live, CellSamples: &cache.samples, LastChange: g.lastChange, Push: func() Updating { return g.updating }}
	g.compute("gi-cache", update).Over(graph.Size{Width: g.slots, Height: 1})
	updater := g.Pipeline(gpu.PipelineDesc{Name: g.Graph.Prefix + "gi-cache"}, update)

	found := samples{g.newGathered("Sampled"), g.Buffer("VolumeSamples", gpu.SizeOf[[3]mgl32.Vec4](g.volumeRays()))}
	trace := traceShader{
		Meshes: m, Rays: rays, Surfaces: s, Environment: around, RadianceCache: &cache.RadianceCache, LiveCells: &cache.live, CellSamples: &cache.samples,
		VolumeSamples: &found.volume, SampledLight: &found.pixels.light, SampledLean: &found.pixels.lean, Guides: &g.guides,
	}
	tracer, p := g.Pipeline(gpu.PipelineDesc{Name: g.Graph.Prefix + "gi-trace"}, trace), g.compute("gi-trace", trace).Over(g.gather)
	p.At(lastChangeBinding).Sample(g.lastChange)
	tracing, updating := new(Tracing), new(Updating)
	p.Record(func(c *graph.Context) {
		*tracing, *updating = g.tracing, Updating{MostCalm: g.updating.MostCalm}
		run := func(kind uint32, grid graph.Size, threads graph.Size) {
			tracing.Kind, tracing.Grid = kind, gridOf(grid)
			c.Push(gpu.BytesOf(tracing))
			c.Dispatch(threads.Width, threads.Height)
			c.Disjoint()
		}
		runCells := func(samples int) {
			tracing.CellSamples, updating.CellSamples = uint32(samples), uint32(samples)
			run(FromCells, graph.Size{}, inOneRow(g.slots*samples))
		}
		for round := range g.settling {
			if round < roughRounds {
				runCells(1)
			} else {
				runCells(g.cellSamples)
			}
			if round%4 == 0 {
				run(FromScouts, g.scouts, g.scouts)
			}
			c.Iterate()
			c.Use(updater)
			c.Push(gpu.BytesOf(updating))
			c.Dispatch(g.slots, 1)
			c.Iterate()
			c.Use(tracer)
			tracing.Clock++
		}
		if runCells(g.cellSamples); tracing.Shot != 0 {
			run(FromScouts, g.scouts, g.scouts)
		}
		run(FromVolume, g.volume, inOneRow(g.volumeRays()))
		inUse := c.InUse(g.gather)
		run(FromPixels, g.gather, graph.Size{Width: inUse.Dx(), Height: inUse.Dy()})
	})
	return found
}

// lastChangeBinding is as cells.glsl has it. Of the two shaders that take turns, only the update reads it.
const lastChangeBinding = 16

// inOneRow returns the size of a row of trace.comp's square work groups that has so many threads.
func inOneRow(threads int) graph.Size { return graph.Size{Width: (threads + 7) / 8, Height: 8} }
