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

// GBufferG has a pass of its own, after the other targets, so that their shaders and attachments
// are the same in every scene.
func newLobeTarget(b *frame.Builder) graph.Image {
	v, desc := b.View, graph.ImageDesc{Format: gpu.RG32UI, Size: b.SceneSize, Levels: 1, Layers: spirv.LobeLayers}
	return frame.PerView[lobeTarget](v).Declare(b, "GBufferG", desc, func() bool { return v.Scene.Lobes })
}

type lobeTarget struct{ frame.OptionalImage }

func writesLobes(batch *gpuscene.Batch) bool { return batch.Lobes && batch.Deferred() }

func someWriteLobes(v *frame.View) func() bool {
	return func() bool { return v.Scene.Lobes && slices.ContainsFunc(v.Scene.Batches, writesLobes) }
}

// drawLobes draws the batches with lobes again, where their depth is that of the G-buffer. So it needs no alpha test.
func drawLobes(b *frame.Builder, m frame.Meshes, s *frame.Surfaces, stages ...meshdraw.Lists) {
	v, desc := b.View, gpu.PipelineDesc{Name: "lobes", DepthEqual: true, Targets: gpu.Targets{Depth: frame.SurfaceFormats.Depth}}
	p := b.Raster("lobes", meshdraw.MeshVert{Meshes: m}, lobesFrag{Meshes: m})
	for layer := range spirv.LobeLayers {
		s.G, desc.Colors[layer] = p.Draw(s.G.Layer(layer), gpu.Discard).Whole(), gpu.RG32UI
	}
	s.Depth = p.Draw(s.Depth, gpu.Keep)
	redraw(b, p.When(someWriteLobes(v)), b.Pipeline(desc, meshdraw.MeshVert{}, lobesFrag{}), stages, writesLobes)
}

// resolveLobes does the same from the visibility buffer.
func resolveLobes(b *frame.Builder, like meshdraw.GBufferShader) {
	v, ranges := b.View, like.BatchRanges
	p := b.Compute("lobes", graph.Main, lobesShader{
		Meshes: like.Meshes, Visibility: like.Visibility, VisibilityBuffer: like.VisibilityBuffer,
		BatchRanges: ranges, BatchTileList: like.BatchTileList, Surfaces: like.Surfaces,
	})
	p.Consume(gpu.Indirect, ranges)
	p.When(someWriteLobes(v)).Record(func(c *graph.Context) {
		for _, batch := range v.Scene.Batches {
			if writesLobes(batch) {
				dispatchBatch(c, v, batch, ranges)
			}
		}
	})
}
