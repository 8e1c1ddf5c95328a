package meshdraw

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// MergeDepth draws an image of depths into a D32 image, which compute cannot write, wherever it is nearer.
func MergeDepth(b *frame.Builder, name string, scene, depths graph.Image, needed func() bool) graph.Image {
	shader := mergeDepthFrag{NewDepth: depths}
	pipeline := b.Pipeline(gpu.PipelineDesc{Name: "merge-depth", Targets: gpu.Targets{Depth: frame.SurfaceFormats.Depth}}, screenVert{}, shader)
	p := b.Raster(name, shader).When(needed)
	p.Record(func(c *graph.Context) {
		c.BeginRaster(c.InUse(b.SceneSize), c.Targets)
		c.Use(pipeline)
		c.Draw(3)
		c.EndRaster()
	})
	return p.Draw(scene, gpu.Keep)
}
