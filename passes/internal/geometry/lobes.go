package geometry

import (
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
)

// GBufferG has a pass of its own, after the other targets, so that their shaders are the same in every scene.
func newLobeTarget(b *frame.Builder) graph.Image {
	v, desc := b.View, graph.ImageDesc{Format: gpu.RG32UI, Size: b.SceneSize, Levels: 1, Layers: spirv.LobeLayers}
	return frame.PerView[lobeTarget](v).Declare(b, "GBufferG", desc, func() bool { return v.Scene.Lobes })
}

type lobeTarget struct{ frame.OptionalImage }

func writesLobes(batch *gpuscene.Batch) bool { return batch.Lobes && batch.Deferred() }

func resolveLobes(b *frame.Builder, like meshdraw.GBufferShader) {
	v, ranges := b.View, like.BatchRanges
	p := b.Compute("lobes", graph.Main, lobesShader{Meshes: like.Meshes, Triangles: like.Triangles, BatchRanges: ranges, BatchTileList: like.BatchTileList, Surfaces: like.Surfaces})
	p.Consume(gpu.Indirect, ranges)
	p.When(func() bool { return v.Scene.Lobes && slices.ContainsFunc(v.Scene.Batches, writesLobes) }).Record(func(c *graph.Context) {
		for _, batch := range v.Scene.Batches {
			if writesLobes(batch) {
				dispatchBatch(c, v, batch, ranges)
			}
		}
	})
}
