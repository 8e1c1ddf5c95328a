package display

import (
	"image"
	"math"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/settings"
)

// newPreview completes the shader that shows what the HDR picture holds, if displays show anything
// other than the plain picture. It fills the scopes, if they are shown.
func newPreview(b *frame.Builder, shader previewShader) (_ previewShader, wanted bool) {
	if b.Settings.Preview == settings.NoPreview && !b.Settings.Scopes && b.Shown != spirv.ViewNits {
		return shader, false
	}
	o := new(overlayPrimitives)
	b.OnUpdate(func() { o.update(b.View) })
	shader.PreviewBlock, shader.Scopes, shader.Font = frame.Uniform(b, "Preview", &o.Inspection), b.Zeroed("Scopes", gpu.SizeOf[Levels](1), nil), graph.Texture(&b.View.Font)
	if b.Settings.Scopes {
		measure := scopesShader{Resolved: shader.Resolved, Glow: shader.Glow, Tone: shader.Tone, Scopes: &shader.Scopes, Push: shader.Push}
		b.Compute("scopes", graph.Main, measure).Over(graph.Size{Width: ScopeColumns, Height: ScopeLevels})
	}
	return shader, true
}

func (o *overlayPrimitives) update(v *frame.View) {
	s := &v.Settings
	o.reset(v.Width, v.Height)
	o.Mode, o.Dimming = uint32(s.Preview), float32(math.Exp2(-float64(s.PreviewStops)))
	o.Divider = int32(s.PreviewSplit*float32(v.Width) + 0.5)
	if v.Shown == spirv.ViewNits {
		o.Mode = PreviewFalseColor
	}
	free := image.Rect(0, 0, o.width, o.height).Inset(margin)
	if s.Scopes {
		free.Max.Y = o.scopes(free, s) - margin
	}
	switch o.Mode {
	case PreviewSplit:
		o.splitLegend(free)
	case PreviewSweep:
		o.sweepLegend(free, s.PaperWhiteNits/o.Dimming)
	case PreviewFalseColor:
		o.falseColorLegend(free, s)
	case PreviewWarnings:
		o.warningsLegend(free)
	case PreviewCalibration:
		o.calibration(free, s)
	}
}
