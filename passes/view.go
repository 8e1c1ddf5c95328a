package passes

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/spirv"
)

// view makes one output from something that goes into the lit image.
func (f *frame) view(encoding int, s surfaces, t tiles, ambient, outlines, ui graph.Image) graph.Image {
	p := f.compute("view-"+outputFormats[encoding].name, spirv.View, graph.Main, uint32(encoding))
	p.Push(gpu.BytesOf(&f.View))
	s.sample(p)
	p.Sample(ambient)
	p.Read(t.info, t.lights)
	f.sampleOrWhite(p, outlines)
	return f.writeOutput(p, encoding, ui)
}
