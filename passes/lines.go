package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

func (r *renderer) SwapLines(lines *[]spirv.Line) error {
	o := &r.overlay
	if err := r.device.Reserve(&o.lineBuffer, "Lines", gpu.StorageRead, gpu.SizeOf[spirv.Line](len(*lines))); err != nil {
		return err
	}
	o.lines, *lines = *lines, o.lines
	return nil
}

// lines adds the debug lines to the UI's pass, which comes after TAA and knows no exposure. It
// returns the function that draws them.
func (f *frame) lines(upload, p *graph.Pass, depth graph.Image) func(*graph.Context) {
	p.Read(upload.CopyTo(f.graph.Import("Lines", &f.overlay.lineBuffer)))
	p.Sample(depth)
	pipeline := f.pipeline(gpu.PipelineDesc{Name: "lines", Vertex: spirv.LinesVert, Fragment: spirv.LinesFrag, Targets: uiTarget, Blend: gpu.Blends{gpu.BlendOver}})
	return func(c *graph.Context) {
		if count := len(f.overlay.lines); count > 0 {
			c.Use(pipeline)
			c.Draw(6 * count)
		}
	}
}
