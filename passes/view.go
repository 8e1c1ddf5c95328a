package passes

import (
	"cmp"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// view makes one output from something that goes into the lit image.
func (f *frame) view(encoding int, s surfaces, t tiles, mixes graph.Buffer, ambient, outlines, ui graph.Image) graph.Image {
	p := f.compute("view-"+outputFormats[encoding].name, spirv.View, graph.Main, uint32(encoding))
	p.Push(gpu.BytesOf(&f.View))
	s.sample(p)
	p.Sample(ambient)
	p.Read(t.info, t.lights)
	f.sampleOrWhite(p, outlines, gpu.R8)
	p.Read(cmp.Or(mixes, t.info))
	return f.writeOutput(p, encoding, ui)
}
