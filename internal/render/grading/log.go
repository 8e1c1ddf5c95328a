package grading

import (
	"math"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/colorspace"
)

// Log is a logarithmic encoding, of light in which middle grey is 0.18. From Toe up, its curve is
// Scale·log2(Gain·x + Bias) + Offset. Below, it goes on as a line of the slope ToeSlope.
type Log struct {
	Primaries                 colorspace.Primaries
	Scale, Gain, Bias, Offset float64
	Toe, ToeSlope             float64
}

// Encode takes one channel of light, in the encoding's own primaries, to its signal.
func (l *Log) Encode(x float64) float64 {
	return l.Scale*math.Log2(l.Gain*max(x, l.Toe)+l.Bias) + l.Offset + l.ToeSlope*min(x-l.Toe, 0)
}

const (
	perStop     = math.Ln2 / math.Ln10 // From a factor of log10 to one of log2.
	logC4Scale  = (1023 - 95) / 1023.0 / 14
	cineonBlack = 0.0107977516 // The light of code 95, where that of 685 is 1.
)

var logs = [...]Log{
	hdr.ACEScct: {
		colorspace.AP1,
		1 / 17.52, 1, 0, 9.72 / 17.52, 0.0078125, 10.5402377416545,
	},
	hdr.DaVinciIntermediate: {
		colorspace.Primaries{{0.8, 0.313}, {0.1682, 0.9877}, {0.079, -0.1155}, colorspace.D65},
		0.07329248, 1, 0.0075, 7 * 0.07329248, 0.00262409, 10.44426855,
	},
	hdr.LogC3: {
		colorspace.Primaries{{0.684, 0.313}, {0.221, 0.848}, {0.0861, -0.102}, colorspace.D65},
		0.24719 * perStop, 5.555556, 0.052272, 0.385537, 0.010591, 5.367655,
	},
	hdr.LogC4: {
		colorspace.Primaries{{0.7347, 0.2653}, {0.1424, 0.8576}, {0.0991, -0.0308}, colorspace.D65},
		logC4Scale, (1<<18 - 16) / 117.45, 64, 95/1023.0 - 6*logC4Scale, -0.018057, 8.80303,
	},
	hdr.SLog3: {
		colorspace.Primaries{{0.766, 0.275}, {0.225, 0.8}, {0.089, -0.087}, colorspace.D65},
		261.5 / 1023 * perStop, 1 / 0.19, 0.01 / 0.19, 420.0 / 1023, 0.01125, (171.2102946929 - 95) / 0.01125 / 1023,
	},
	hdr.VLog: {
		colorspace.Primaries{{0.73, 0.28}, {0.165, 0.84}, {0.1, -0.03}, colorspace.D65},
		0.241514 * perStop, 1, 0.00873, 0.598206, 0.01, 5.6,
	},
	hdr.Log3G10: {
		colorspace.Primaries{{0.780308, 0.304253}, {0.121595, 1.493994}, {0.095612, -0.084589}, colorspace.D65},
		0.224282 * perStop, 155.975327, 1 + 0.01*155.975327, 0, -0.01, 15.1927,
	},
	hdr.Cineon: {
		colorspace.BT709,
		300.0 / 1023 * perStop, 1 - cineonBlack, cineonBlack, 685.0 / 1023, 0, 300.0 / 1023 / math.Ln10 * (1/cineonBlack - 1),
	},
}
