// Package display tone maps, grades and encodes the picture, or shows what went into it.
package display

import (
	"cmp"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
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

// Picture is what the finished picture is made from.
type Picture struct {
	frame.Resolved
	frame.Glow
	Exposure graph.Buffer
}

// Intermediates are the things that go into it, which a view may show in its place.
type Intermediates struct {
	Surfaces          frame.Surfaces
	Tiles             frame.Tiles
	ScreenLight       frame.ScreenLight
	FluidPermutations graph.Buffer
	Outlines          graph.Image
}

// tone is what takes the picture's light to a display's.
type tone struct {
	exposure graph.Buffer `glsl:"ThisExposure"`
	lut      graph.Buffer `glsl:"Grade"`
	grading  graph.Buffer `glsl:"GradingBlock"`
}

// outputs are the frame's, by encoding.
type outputs [len(outputFormats)]graph.Image

// Add draws the view's part of each output.
func Add(b *frame.Builder, picture Picture, parts Intermediates, ui frame.Overlay) {
	v, own, constants := b.View, frame.PerScene[grade](b.View.Context), new(Grading)
	b.OnUpdate(func() {
		own.Buffer, *constants = cmp.Or(own.tables, v.Zeros().Buffer), newGrading(&v.Settings, own.summary)
	})
	t := tone{picture.Exposure, graph.Table(&own.Binding), frame.Uniform(b, "Grading", constants)}
	push := func() Display {
		s := &v.Settings
		return Display{
			UIBounds: frame.EdgesOf(ui.Bounds()), BloomStrength: s.BloomStrength * float32(frame.Bit(s.Bloom)), FlareStrength: s.LensFlare, Sharpen: s.Sharpen, Dither: float32(frame.Bit(s.Dither)),
			ToneMap: uint32(s.ToneMap), PaperWhiteNits: s.PaperWhiteNits, PeakNits: s.PeakNits, UINits: min(s.UINits, s.PeakNits), Shown: b.Shown,
		}
	}
	preview, hasPreview := newPreview(b, previewShader{Resolved: picture.Resolved, Glow: picture.Glow, Tone: t, Overlay: ui, Push: push})
	all := frame.Once(b, func() *outputs { return new(outputs) })
	for i, kind := range outputFormats {
		if b.Outputs>>i&1 == 0 {
			continue
		}
		encoding, output := uint32(i), &all[i]
		if v.Index == 0 {
			if *output = b.Graph.Image("Output-"+kind.name, kind.format, b.Whole, graph.Persistent); b.OutputSize != b.Whole {
				b.Compute("blank-"+kind.name, graph.Main, blankShader{Encoding: encoding, Overlay: ui, OutputImage: output, Push: push})
			}
		}
		switch {
		case !b.ShowsColor():
			b.Compute("view-"+kind.name, graph.Main, viewShader{
				Encoding: encoding, Surfaces: parts.Surfaces, Tiles: parts.Tiles, ScreenLight: parts.ScreenLight,
				FluidPermutations: parts.FluidPermutations, Outlines: parts.Outlines, Overlay: ui, OutputImage: output, Push: push,
			}).Over(b.OutputSize)
		case hasPreview && encoding != spirv.EncodeLinear:
			preview.Encoding, preview.OutputImage = encoding, output
			b.Compute("preview-"+kind.name, graph.Main, preview).Over(b.OutputSize)
		default:
			b.Compute("present-"+kind.name, graph.Main, presentShader{
				Encoding: encoding, InNits: b.Shown == spirv.ViewNits, Resolved: picture.Resolved, Glow: picture.Glow, Tone: t, Overlay: ui, OutputImage: output, Push: push,
			}).Over(b.OutputSize)
		}
		b.Output(i, *output)
	}
}
