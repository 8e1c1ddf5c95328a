package geometry

import (
	"math/bits"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
)

// visibility is the nearest triangle in each pixel, and its depth, as a rasteriser leaves them.
type visibility struct {
	triangles, depth graph.Image  // The hardware's.
	packed           graph.Buffer // The compute rasteriser's.
}

func newVisibility(b *frame.Builder) *visibility {
	size := b.SceneSize
	if !b.RasterizesInCompute() {
		return &visibility{triangles: b.Image("DrawnTriangles", gpu.RG32UI, size), depth: b.Image("DrawnDepth", gpu.D32F, size)}
	}
	return &visibility{packed: b.Fill(b.Buffer("Visibility", gpu.SizeOf[uint64](size.Width*size.Height)), func(c *graph.Context, to *gpu.Buffer) {
		c.FillPart(to, 0, gpu.SizeOf[uint64](c.InUse(size).Dx()*size.Height), 0)
	})}
}

func (v *visibility) rasterize(b *frame.Builder, m frame.Meshes, seen frame.Visibility, from meshdraw.Lists, first bool) {
	switch {
	case b.RasterizesInCompute():
		from.RasterizeVisibility(b, m, seen, &v.packed)
	case first:
		drawVisibility(b, m, from, v, gpu.Discard, gpu.Clear)
	default:
		drawVisibility(b, m, from, v, gpu.Keep, gpu.Keep)
	}
}

// rangeOffset is where a batch's spirv.BatchTiles is, in a buffer that starts with one word.
func rangeOffset(batch int) int { return gpu.SizeOf[uint32](1) + gpu.SizeOf[spirv.BatchTiles](batch) }

// resolve writes the G-buffer. Each batch has a dispatch of its own, over the tiles in which it is seen.
func (v *visibility) resolve(b *frame.Builder, m frame.Meshes, seen frame.Visibility) frame.Surfaces {
	view, s := b.View, newSurfaces(b)
	triangles, ranges, list := v.sortTiles(b, m, seen, &s)
	shader := meshdraw.GBufferShader{Meshes: m, Triangles: triangles, BatchRanges: ranges, BatchTileList: list, Surfaces: &s}
	p := b.Compute("gbuffer", graph.Main, shader)
	var pipelines [len(surfaceKinds)]*gpu.Pipeline
	for kind, k := range surfaceKinds {
		shader.OnlyModel, shader.Plain = uint32(k.onlyModel), k.plain
		pipelines[kind] = b.Pipeline(gpu.PipelineDesc{Name: "gbuffer"}, shader)
	}
	b.EvaluatesMaterials(func(k frame.MaterialKey) *gpu.Pipeline {
		return meshdraw.If(k.Deferred(), pipelines[kindOf(k.Model, false)])
	})
	p.Long()
	p.Consume(gpu.Indirect, ranges)
	p.Record(func(c *graph.Context) {
		for _, batch := range view.Scene.Batches {
			if batch.Deferred() {
				c.Use(b.Variant(pipelines[kindOf(batch.Model, batch.Plain)], batch))
				dispatchBatch(c, view, batch, ranges)
			}
		}
	})
	resolveLobes(b, shader)
	resolveIDs(b, m, triangles, &s)
	return s
}

// dispatchBatch runs the pipeline in use over a batch's tiles.
func dispatchBatch(c *graph.Context, v *frame.View, batch *gpuscene.Batch, ranges graph.Buffer) {
	meshdraw.Push(c, batch, &v.Constants.WorldToClip)
	c.DispatchIndirect(c.Buffer(ranges), rangeOffset(batch.Index))
	c.Disjoint()
	c.Draws++
}

// sortTiles lists each batch's tiles, and writes each pixel's depth and triangle on its way.
func (v *visibility) sortTiles(b *frame.Builder, m frame.Meshes, seen frame.Visibility, s *frame.Surfaces) (triangles graph.Image, ranges, list graph.Buffer) {
	const pixels = spirv.TileSize * spirv.TileSize
	scene := b.View.Scene
	bytes := func() int { return rangeOffset(scene.BatchSlots) }
	mostInTile := func() int { return min(1<<bits.Len(uint(scene.BatchSlots|15)), pixels) }
	triangles, ranges = b.Image("Triangles", gpu.RG32UI, b.SceneSize), b.Counters("BatchRanges", gpu.Indirect, bytes, bytes)
	list = b.Growing("BatchTileList", 0, func() int { return gpu.SizeOf[uint32](mostInTile() * b.TileCount()) })
	finds := b.Growing("TileBatches", 0, func() int { return gpu.SizeOf[[2]uint32]((mostInTile() + 1) * b.TileCount()) })
	for step := range 3 {
		var shader frame.Shader = sortTilesShader{
			Step: uint32(step), DrawnTriangles: v.triangles, DrawnDepth: v.depth,
			Meshes: m, Triangles: &triangles, BatchRanges: &ranges, Finds: &finds, BatchTileList: &list, Surfaces: s,
			Push: func() sortTilesPush { return sortTilesPush{uint32(scene.BatchSlots)} },
		}
		if b.RasterizesInCompute() {
			shader = sortTilesPackedShader{
				Step: uint32(step), VisibilityBuffer: v.packed, Visibility: seen,
				Meshes: m, Triangles: &triangles, BatchRanges: &ranges, Finds: &finds, BatchTileList: &list, Surfaces: s,
				Push: func() sortTilesPackedPush { return sortTilesPackedPush{uint32(scene.BatchSlots)} },
			}
		}
		p := b.Compute("sort-tiles", graph.Main, shader)
		if step > 0 {
			p.Record(func(c *graph.Context) {
				items := [...]int{1: scene.BatchSlots, 2: b.TileCount()}[step]
				c.Dispatch((items+pixels-1)/pixels*spirv.TileSize, spirv.TileSize)
			})
		}
	}
	return triangles, ranges, list
}
