package display

import (
	"github.com/go-gl/mathgl/mgl32"
)

// Display is the push constants of every shader that makes or measures an output.
type Display struct {
	UIBounds                                      [4]int32 // Left, top, right and bottom of what the UI drew.
	BloomStrength, FlareStrength, Sharpen, Dither float32
	ToneMap                                       uint32
	PaperWhiteNits, PeakNits, UINits              float32
	Shown                                         uint32 // One of the View constants.
	_, _, _                                       uint32
}

// GradeTable describes the curve or the cube of a LUT. One of size 0 is absent.
type GradeTable struct {
	Low   mgl32.Vec3 // The input of its first sample.
	Size  int32
	High  mgl32.Vec3
	First int32 // Where its values start.
}

// The steps of the grade. Those that would change nothing are left out.
const (
	StepLight               = 1 // White balance, contrast, and HDR's exposure and highlights.
	StepLUTBeforeToneMap    = 2
	StepLUTInsteadOfToneMap = 4
	StepLUTAfterToneMap     = 8
	StepLiftGammaGain       = 16
	StepSaturation          = 32
)

// Look is the part of the grade in which SDR and HDR may differ.
type Look struct {
	Balance, ToGamut                 mgl32.Mat4 // They act on BT.709.
	Steps                            uint32
	Contrast, Saturation, Highlights float32
}

// LogEncoding is a grading.Log.
type LogEncoding struct {
	FromBT709, ToBT709        mgl32.Mat4
	Scale, Gain, Bias, Offset float32
	Toe, ToeSlope, ToeSignal  float32
	_                         uint32
}

// Grading is the constants of the grade.
type Grading struct {
	Looks        [2]Look // SDR's, and HDR's.
	Encoding     LogEncoding
	Lift         mgl32.Vec3
	White        float32 // The brightest channel of SDR's graded white, in sRGB.
	Gain         mgl32.Vec3
	_            uint32
	InverseGamma mgl32.Vec3
	_            uint32
}

// The previews, numbered as package settings numbers them.
const (
	PreviewOff         = 0
	PreviewSplit       = 1
	PreviewSweep       = 2
	PreviewFalseColor  = 3
	PreviewWarnings    = 4
	PreviewCalibration = 5
)

// The kinds of primitive, their limit, and the size of a letter.
const (
	PrimitiveFill      = 0
	PrimitiveText      = 1
	PrimitiveRamp      = 2 // Of false colours.
	PrimitivePatch     = 3 // A grey of some nits.
	PrimitiveHistogram = 4
	PrimitiveWaveform  = 5
	MaxPrimitives      = 96
	GlyphWidth         = 8
	GlyphHeight        = 16
)

// OverlayPrimitive is a rectangle that a preview draws over the picture.
type OverlayPrimitive struct {
	Bounds [4]int32 // Left, top, right and bottom, in pixels.
	Text   [4]int32 // 16 bytes of ASCII.
	Kind   uint32
	Color  uint32 // sRGB with straight alpha.
	Nits   float32
	_      uint32
}

// Inspection is the constants of a preview.
type Inspection struct {
	Mode           uint32
	Divider        int32   // The first column of the HDR side.
	Dimming        float32 // What an SDR screen's picture is multiplied by.
	Zoom           int32   // The pixels to a texel of the font.
	PrimitiveCount uint32
	_              uint32
	_              [2]int32
	Primitives     [MaxPrimitives]OverlayPrimitive // Bottom first.
}

// The size of the scopes. Their levels divide ST 2084's range evenly.
const (
	ScopeColumns = 256
	ScopeLevels  = 128
	ScopeWhole   = 1 << 30 // The sum of the histogram.
)

// Column holds the share of a strip of the picture that is at each level.
type Column struct {
	Shares [ScopeLevels]float32
}

// Levels is what the scopes measure.
type Levels struct {
	Histogram [ScopeLevels]uint32
	Waveform  [ScopeColumns]Column
}
