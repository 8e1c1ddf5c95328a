package passes

import (
	"image"
	"math"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/settings"
)

// previewInputs are what the previews of all outputs share.
type previewInputs struct{ constants, scopes graph.Buffer }

// hasPreview reports whether displays show something other than the plain picture.
func (f *frame) hasPreview() bool {
	return f.Settings.Preview != settings.NoPreview || f.Settings.Scopes || f.View == spirv.ViewNits
}

func (f *frame) preparePreview() {
	if !f.hasPreview() {
		return
	}
	s, m := &f.Settings, &f.marks
	m.reset(f.Width, f.Height)
	m.Mode, m.Dimming = uint32(s.Preview), float32(math.Exp2(-float64(s.PreviewStops)))
	m.Divider = int32(s.PreviewSplit*float32(f.Width) + 0.5)
	if f.View == spirv.ViewNits {
		m.Mode = spirv.PreviewFalseColor
	}
	free := image.Rect(0, 0, m.width, m.height).Inset(margin)
	if s.Scopes {
		free.Max.Y = m.scopes(free, s) - margin
	}
	switch m.Mode {
	case spirv.PreviewSplit:
		m.splitLegend(free)
	case spirv.PreviewSweep:
		m.sweepLegend(free, s.PaperWhiteNits/m.Dimming)
	case spirv.PreviewFalseColor:
		m.falseColorLegend(free, s)
	case spirv.PreviewWarnings:
		m.warningsLegend(free)
	case spirv.PreviewCalibration:
		m.calibration(free, s)
	}
}

// measure uploads a preview's constants, and fills the scopes if they are shown.
func (f *frame) measure(from picture) (in previewInputs) {
	if !f.hasPreview() {
		return in
	}
	upload := f.graph.Transfer("preview-upload", graph.Main)
	in.constants = upload.CopyTo(f.graph.Buffer("Preview", gpu.SizeOf[spirv.Inspection](1), graph.Transient))
	zeros := upload.CopyTo(f.graph.Buffer("Scopes", gpu.SizeOf[spirv.Levels](1), graph.Transient))
	upload.Record(func(c *graph.Context) {
		c.Write(c.Buffer(in.constants), 0, gpu.BytesOf(&f.marks.Inspection))
		c.Fill(c.Buffer(zeros), 0)
	})
	if in.scopes = zeros; f.Settings.Scopes {
		p := f.compute("scopes", spirv.Scopes, graph.Main)
		p.Over(graph.Size{Width: spirv.ScopeColumns, Height: spirv.ScopeLevels})
		f.readPicture(p, from)
		in.scopes = p.ModifyBuffer(zeros)
	}
	return in
}

// preview makes one output that shows what the HDR picture holds.
func (f *frame) preview(encoding int, from picture, in previewInputs, ui graph.Image) graph.Image {
	p := f.compute("preview-"+outputFormats[encoding].name, spirv.Preview, graph.Main, uint32(encoding))
	f.readPicture(p, from)
	p.Uniform(in.constants)
	p.Read(in.scopes)
	bindFixed(p, f.font)
	return f.writeOutput(p, encoding, ui)
}
