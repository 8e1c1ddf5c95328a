package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

var outputFormats = [...]struct {
	name   string
	format gpu.Format
}{
	spirv.EncodeSRGB:   {"sdr", gpu.RGBA8},
	spirv.EncodePQ:     {"hdr10", gpu.RGBA16},
	spirv.EncodeLinear: {"linear", gpu.RGBA32F},
	spirv.EncodeScRGB:  {"scrgb", gpu.RGBA16F},
}

func (f *frame) prepareOutput() {
	c, s := &f.constants, &f.Settings
	c.BloomStrength, c.FlareStrength, c.Sharpen, c.Dither = s.BloomStrength*float32(flag(s.Bloom)), s.LensFlare, s.Sharpen, float32(flag(s.Dither))
	c.ToneMap, c.PaperWhiteNits, c.PeakNits, c.UINits = uint32(s.ToneMap), s.PaperWhiteNits, s.PeakNits, min(s.UINits, s.PeakNits)
}

// picture is what the finished picture is made from.
type picture struct {
	colorImage
	glow, flares graph.Image
	exposure     graph.Buffer
}

// present makes one output from the picture.
func (f *frame) present(encoding int, from picture, ui graph.Image) graph.Image {
	p := f.compute("present-"+outputFormats[encoding].name, spirv.Present, graph.Main, uint32(encoding), flag(f.View == spirv.ViewNits))
	f.readPicture(p, from)
	return f.writeOutput(p, encoding, ui)
}

// readPicture binds what picture.glsl expects.
func (f *frame) readPicture(p *graph.Pass, from picture) {
	p.Read(from.exposure)
	p.Sample(from.color)
	f.sampleOrWhite(p, from.glow, gpu.RGBA16F)
	f.sampleOrWhite(p, from.flares, gpu.RGBA16F)
	bindFixed(p, f.grade)
	p.Sample(from.unlit)
}

// writeOutput binds what output.glsl expects.
func (f *frame) writeOutput(p *graph.Pass, encoding int, ui graph.Image) graph.Image {
	f.sampleOrWhite(p, ui, gpu.RGBA8)
	output := outputFormats[encoding]
	return p.Write(f.graph.Image("Output-"+output.name, output.format, f.outputSize, graph.Persistent))
}
