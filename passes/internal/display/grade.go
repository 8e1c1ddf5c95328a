package display

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/colorspace"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/grading"
	"github.com/keel/keel/settings"
)

// grade is a LUT's tables, as lut.glsl reads them. With none, it binds zeros.
type grade struct {
	gpu.Binding
	tables  *gpu.Buffer
	summary grading.Summary
}

func (g *grade) Close(device *gpu.Device) { device.Retire(g.tables) }

// SetGrade replaces the grade with a valid one, or with nil for none.
func SetGrade(c *frame.Context, lut *hdr.LUT) (err error) {
	var buffer *gpu.Buffer
	if lut != nil {
		curve, cube := &lut.Curve, &lut.Cube
		tables := []GradeTable{
			{Low: curve.Min, High: curve.Max, Size: int32(curve.Size)},
			{Low: cube.Min, High: cube.Max, Size: int32(cube.Size), First: int32(curve.Size)},
		}
		if buffer, err = c.Device.NewBufferWith("the grade", gpu.StorageRead, slices.Concat(gpu.Bytes(tables), gpu.Bytes(curve.Values), gpu.Bytes(cube.Values))); err != nil {
			return err
		}
	}
	own := frame.PerScene[grade](c)
	own.Close(c.Device)
	own.tables, own.summary = buffer, grading.Summarize(lut)
	return c.Device.Send()
}

var (
	lutSteps = [...]uint32{grading.AfterToneMap: StepLUTAfterToneMap, grading.InsteadOfToneMap: StepLUTInsteadOfToneMap, grading.BeforeToneMap: StepLUTBeforeToneMap}
	gamuts   = [...]colorspace.Primaries{hdr.BT709: colorspace.BT709, hdr.P3: colorspace.P3, hdr.BT2020: colorspace.BT2020}
)

func newGrading(s *settings.Settings, lut grading.Summary) Grading {
	g := Grading{Lift: s.Lift, Gain: s.Gain, InverseGamma: mgl32.Vec3{1 / s.Gamma[0], 1 / s.Gamma[1], 1 / s.Gamma[2]}, White: float32(lut.White(s))}
	role, l := lut.Role(s)
	if l != nil {
		g.Encoding = LogEncoding{
			FromBT709: narrowed(colorspace.BT709.To(l.Primaries)), ToBT709: narrowed(l.Primaries.To(colorspace.BT709)),
			Scale: float32(l.Scale), Gain: float32(l.Gain), Bias: float32(l.Bias), Offset: float32(l.Offset),
			Toe: float32(l.Toe), ToeSlope: float32(l.ToeSlope), ToeSignal: float32(l.Encode(l.Toe)),
		}
	}
	look := func(stops, contrast, saturation, highlights float32, gamut hdr.Gamut) Look {
		look := Look{Steps: lutSteps[role], Contrast: contrast, Saturation: saturation, Highlights: highlights}
		if s.Temperature != colorspace.NeutralKelvin || s.Tint != 0 || stops != 0 || contrast != 1 || highlights != 1 {
			look.Steps |= StepLight
			look.Balance = narrowed(colorspace.WhiteBalance(float64(s.Temperature), float64(s.Tint)).Mul(math.Exp2(float64(stops))))
		}
		if ones := [3]float32{1, 1, 1}; s.Lift != [3]float32{} || s.Gamma != ones || s.Gain != ones {
			look.Steps |= StepLiftGammaGain
		}
		if saturation != 1 {
			look.Steps |= StepSaturation
			look.ToGamut = narrowed(colorspace.BT709.To(gamuts[gamut]))
		}
		return look
	}
	g.Looks[0] = look(0, s.Contrast, s.Saturation, 1, hdr.BT709)
	g.Looks[1] = look(s.HDRExposure, s.Contrast*s.HDRContrast, s.Saturation*s.HDRSaturation, s.HDRHighlights, s.HDRGamut)
	return g
}

func narrowed(m mgl64.Mat3) mgl32.Mat4 { return colorspace.Narrowed(m).Mat4() }
