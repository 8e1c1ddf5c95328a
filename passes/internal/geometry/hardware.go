package geometry

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
)

// drawVisibility uses the hardware's rasteriser. Only depth is ever cleared.
func drawVisibility(b *frame.Builder, m frame.Meshes, from meshdraw.Lists, to *visibility, triangles, depth gpu.Load) {
	vertex, fragment := meshdraw.MeshVert{Meshes: m, Lists: from}, meshdraw.VisibilityCutoutFrag{Meshes: m}
	p := b.Raster(from.Name(), vertex, fragment)
	from.Consume(p)
	to.triangles, to.depth = p.Draw(to.triangles, triangles), p.Draw(to.depth, depth)

	desc := gpu.PipelineDesc{Name: "visibility", Targets: gpu.Targets{Depth: gpu.D32F}}
	desc.Colors[0] = gpu.RG32UI
	solid, cutout := b.Pipeline(desc, solidVert{}, solidFrag{}), b.Pipeline(desc, vertex, fragment)
	desc.Name, desc.DepthOnly = "depth", true
	v, depthOnly := b.View, b.Pipeline(desc, solidVert{})
	b.EvaluatesMaterials(func(k frame.MaterialKey) *gpu.Pipeline { return meshdraw.If(k.Deferred() && k.Cutout(), cutout) })

	draw := func(c *graph.Context, batch *gpuscene.Batch, with *gpu.Pipeline) {
		c.Use(with)
		meshdraw.Push(c, batch, &v.Constants.WorldToClip)
		from.Draw(c, 0, batch, batch.Is(spirv.BatchDoubleSided))
	}
	p.Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(b.SceneSize), c.Targets)
		for _, batch := range v.Scene.Batches {
			if v.Settings.DepthPrepass && batch.Deferred() && !batch.Cutout() {
				draw(c, batch, b.Variant(depthOnly, nil))
			}
		}
		for _, batch := range v.Scene.Batches {
			if batch.Deferred() && batch.Cutout() {
				draw(c, batch, b.Variant(cutout, batch))
			} else if batch.Deferred() {
				draw(c, batch, b.Variant(solid, nil))
			}
		}
		c.EndRaster()
	})
}
