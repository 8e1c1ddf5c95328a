package colorref

import (
	"math"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/colorspace"
	"github.com/keel/keel/internal/render/grading"
	"github.com/keel/keel/settings"
)

// Graded returns the linear BT.709 light that an SDR or an HDR display shows under the whole grade, in
// units of paper white. With neutral settings it is what a [Look] gives.
func Graded(scene [3]float64, s settings.Settings, lut *hdr.LUT, inHDR bool) [3]float64 {
	top := math.Pow(float64(s.PeakNits)/float64(s.PaperWhiteNits), float64(s.HDRHighlights))
	if !inHDR {
		top, s.HDRExposure, s.HDRContrast, s.HDRSaturation, s.HDRGamut = 1, 0, 1, 1, hdr.BT709
	}
	c := each(colorspace.WhiteBalance(float64(s.Temperature), float64(s.Tint)).Mul3x1(scene), func(v float64) float64 {
		return 0.18 * math.Pow(max(v, 0)*math.Exp2(float64(s.HDRExposure))/0.18, float64(s.Contrast*s.HDRContrast))
	})
	gain := highlightGain(max(c[0], c[1], c[2]), top)
	c = toSRGB(each(c, func(v float64) float64 { return v / gain }), &s, lut)
	for i, v := range c {
		v = limit(v, 1)
		v = math.Pow(max(float64(s.Gain[i])*v+float64(s.Lift[i])*(1-v), 0), 1/float64(s.Gamma[i]))
		c[i] = min(gain*hdr.DecodeSRGB(v), top)
	}
	gamut := map[hdr.Gamut]colorspace.Primaries{hdr.BT709: colorspace.BT709, hdr.P3: colorspace.P3, hdr.BT2020: colorspace.BT2020}[s.HDRGamut]
	return saturated(c, float64(s.Saturation*s.HDRSaturation), gamut, top)
}

// toSRGB applies the tone map and the LUT.
func toSRGB(scene [3]float64, s *settings.Settings, lut *hdr.LUT) [3]float64 {
	role, log := grading.Summarize(lut).Role(s)
	if log == nil {
		return lut.Apply(each(toneMap(s.ToneMap, scene), hdr.EncodeSRGB))
	}
	signal := lut.Apply(each(colorspace.BT709.To(log.Primaries).Mul3x1(scene), log.Encode))
	if role == grading.InsteadOfToneMap {
		return signal
	}
	light := each(signal, func(v float64) float64 { return highest(-1, 1e4, func(x float64) bool { return log.Encode(x) <= v }) })
	return each(toneMap(s.ToneMap, log.Primaries.To(colorspace.BT709).Mul3x1(light)), hdr.EncodeSRGB)
}

func saturated(c [3]float64, saturation float64, gamut colorspace.Primaries, top float64) [3]float64 {
	grey, toGamut := 0.2126*c[0]+0.7152*c[1]+0.0722*c[2], colorspace.BT709.To(gamut)
	by := func(more float64) [3]float64 { return each(c, func(v float64) float64 { return v + (v-grey)*more }) }
	room := highest(0, 1e3, func(more float64) bool {
		shown := toGamut.Mul3x1(by(more))
		return min(shown[0], shown[1], shown[2]) >= 0 && max(shown[0], shown[1], shown[2]) <= top
	})
	if more := saturation - 1; more > room/2 {
		return by(room - room*room/(4*more))
	}
	return by(saturation - 1)
}

// highest bisects for the last number that passes a test, where shaders have a formula.
func highest(low, high float64, passes func(float64) bool) float64 {
	for range 60 {
		if middle := (low + high) / 2; passes(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
