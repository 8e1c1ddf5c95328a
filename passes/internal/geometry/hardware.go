package geometry

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
)

// drawSurfaces uses the hardware's rasteriser. Only depth is ever cleared, and a draw leaves alone
// the selective targets that it does not need, so those cost no bandwidth.
func drawSurfaces(b *frame.Builder, m frame.Meshes, from meshdraw.Lists, s *frame.Surfaces, colors, depth gpu.Load) {
	p := b.Raster("gbuffer"+from.Suffix, meshdraw.MeshVert{Meshes: m}, meshdraw.GBufferFrag{Meshes: m})
	from.Consume(p)
	for _, target := range s.Targets() {
		*target = p.Draw(*target, colors)
	}
	s.Depth = p.Draw(s.Depth, depth)

	var pipelines [len(surfaceKinds)][2][2]*gpu.Pipeline
	for kind, k := range surfaceKinds {
		for cutout := range 2 {
			for moving := range uint8(2) {
				desc := gpu.PipelineDesc{Name: "gbuffer", Targets: frame.SurfaceFormats, Untouched: k.untouched &^ (frame.TargetF * moving), EarlyTests: cutout == 0}
				pipelines[kind][cutout][moving] = b.Pipeline(desc, meshdraw.MeshVert{}, meshdraw.GBufferFrag{
					Cutout: cutout == 1, Moving: desc.Untouched&frame.TargetF == 0, OnlyModel: uint32(k.onlyModel), Plain: k.plain,
				})
			}
		}
	}
	b.EvaluatesMaterials(func(k frame.MaterialKey) *gpu.Pipeline {
		return meshdraw.If(k.Deferred(), pipelines[kindOf(k.Model, false)][frame.Bit(k.Cutout())][1])
	})
	v, depthOnly := b.View, b.Pipeline(gpu.PipelineDesc{Name: "depth", Targets: frame.SurfaceFormats, Untouched: 0xff}, depthVert{})
	draw := func(c *graph.Context, batch *gpuscene.Batch, with *gpu.Pipeline) {
		c.Use(with)
		meshdraw.Push(c, batch, &v.Constants.WorldToClip)
		from.Draw(c, 0, batch, batch.Is(spirv.BatchDoubleSided))
	}
	p.Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(b.SceneSize), c.Targets)
		// With the solid surfaces' depth in place, each pixel evaluates one material, not all behind it.
		// The mips that are counted then do not depend on the order of the draws either.
		for _, batch := range v.Scene.Batches {
			if (v.Settings.DepthPrepass || v.Scene.Streams) && batch.Deferred() && !batch.Cutout() {
				draw(c, batch, b.Variant(depthOnly, nil))
			}
		}
		for _, batch := range v.Scene.Batches {
			if moving := v.Scene.Moving(batch) || batch.Program != nil; batch.Deferred() {
				draw(c, batch, b.Variant(pipelines[kindOf(batch.Model, batch.Plain)][frame.Bit(batch.Cutout())][frame.Bit(moving)], batch))
			}
		}
		c.EndRaster()
	})
}

// redraw has a pass draw again what culling has left of some batches.
func redraw(b *frame.Builder, p *graph.Pass, pipeline *gpu.Pipeline, stages []meshdraw.Lists, wanted func(*gpuscene.Batch) bool) {
	for i := range stages {
		stages[i].Consume(p)
	}
	v := b.View
	p.Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(b.SceneSize), c.Targets)
		c.Use(b.Variant(pipeline, nil))
		for i := range stages {
			for _, batch := range v.Scene.Batches {
				if wanted(batch) {
					meshdraw.Push(c, batch, &v.Constants.WorldToClip)
					stages[i].Draw(c, 0, batch, batch.Is(spirv.BatchDoubleSided))
				}
			}
		}
		c.EndRaster()
	})
}
