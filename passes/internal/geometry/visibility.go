package geometry

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
)

func newVisibilityBuffer(b *frame.Builder) graph.Buffer {
	size := b.SceneSize
	return b.Fill(b.Buffer("Visibility", gpu.SizeOf[uint64](size.Width*size.Height)), func(c *graph.Context, to *gpu.Buffer) {
		c.FillPart(to, 0, gpu.SizeOf[uint64](c.InUse(size).Dx()*size.Height), 0)
	})
}

// rangeOffset is where a batch's spirv.BatchTiles is, in a buffer that starts with one word.
func rangeOffset(batch int) int { return gpu.SizeOf[uint32](1) + gpu.SizeOf[spirv.BatchTiles](batch) }

// resolveVisibility writes the G-buffer from the triangle in each pixel. Each batch has a dispatch
// of its own, over the tiles in which it is seen.
func resolveVisibility(b *frame.Builder, m frame.Meshes, seen frame.Visibility, visibility graph.Buffer) frame.Surfaces {
	v, s := b.View, newSurfaces(b, gpu.R32F)
	ranges, list := sortTiles(b, m, seen, visibility, &s)
	shader := meshdraw.GBufferShader{
		Meshes: m, Visibility: seen, VisibilityBuffer: visibility, BatchRanges: ranges, BatchTileList: list, Surfaces: &s,
	}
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
		for _, batch := range v.Scene.Batches {
			if batch.Deferred() {
				c.Use(b.Variant(pipelines[kindOf(batch.Model, batch.Plain)], batch))
				dispatchBatch(c, v, batch, ranges)
			}
		}
	})
	resolveLobes(b, shader)
	resolveIDs(b, m, seen, visibility, &s)
	return s
}

// dispatchBatch runs the pipeline in use over a batch's tiles.
func dispatchBatch(c *graph.Context, v *frame.View, batch *gpuscene.Batch, ranges graph.Buffer) {
	meshdraw.Push(c, batch, &v.Constants.WorldToClip)
	c.DispatchIndirect(c.Buffer(ranges), rangeOffset(batch.Index))
	c.Disjoint()
	c.Draws++
}

// sortTiles lists each batch's tiles, and writes depth on its way.
func sortTiles(b *frame.Builder, m frame.Meshes, seen frame.Visibility, visibility graph.Buffer, s *frame.Surfaces) (ranges, list graph.Buffer) {
	const pixels = spirv.TileSize * spirv.TileSize // Each could be in another batch.
	scene := b.View.Scene
	bytes := func() int { return rangeOffset(scene.BatchSlots) }
	ranges, list = b.Counters("BatchRanges", gpu.Indirect, bytes, bytes), b.Buffer("BatchTileList", gpu.SizeOf[uint32](pixels*b.TileCount()))
	finds := b.Buffer("TileBatches", gpu.SizeOf[[2]uint32]((pixels+1)*b.TileCount()))
	for step, name := range [...]string{"sort-tiles", "sort-tiles-ranges", "sort-tiles-list"} {
		p := b.Compute(name, graph.Main, sortTilesShader{
			Step: uint32(step), Meshes: m, Visibility: seen, VisibilityBuffer: visibility, BatchRanges: &ranges, Finds: &finds, BatchTileList: &list, Surfaces: s,
			Push: func() sortTilesPush { return sortTilesPush{uint32(scene.BatchSlots)} },
		})
		if step > 0 {
			p.Record(func(c *graph.Context) {
				items := [...]int{1: scene.BatchSlots, 2: b.TileCount()}[step]
				c.Dispatch((items+pixels-1)/pixels*spirv.TileSize, spirv.TileSize)
			})
		}
	}
	return ranges, list
}
