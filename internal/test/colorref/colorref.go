// Package colorref is the float64 reference for what shaders/picture.glsl does to a colour. Tests
// compare the device with it.
package colorref

import "github.com/keel/keel/hdr"

// Look is how exposed, linear BT.709 light becomes a picture. The zero Look is ACES, ungraded.
type Look struct {
	ToneMap hdr.ToneMap
	// Grade applies after the tone map, to sRGB-encoded colours. Nil means none.
	Grade *hdr.LUT
}

// SDR returns the linear light, from 0 to 1, that an SDR display shows.
func (l Look) SDR(scene [3]float64) [3]float64 {
	ldr := toneMap(l.ToneMap, scene)
	if l.Grade == nil {
		return ldr
	}
	return each(l.Grade.Apply(each(ldr, hdr.EncodeSRGB)), func(v float64) float64 { return hdr.DecodeSRGB(limit(v, 1)) })
}

// HDR returns the linear light that an HDR display shows, in units of paper white. Headroom is
// the display's peak in those units, and the result stays under it.
//
// A highlight is stopped down, given the SDR look, and raised again by the same gain. So it keeps
// the grade, and the colour that the tone map would have washed out of it. The result is that of
// [Look.SDR] where no channel of scene passes 0.8, or headroom is 1 or less.
func (l Look) HDR(scene [3]float64, headroom float64) [3]float64 {
	scene = each(scene, func(v float64) float64 { return limit(v, brightest) })
	gain := highlightGain(max(scene[0], scene[1], scene[2]), headroom)
	ldr := l.SDR(each(scene, func(v float64) float64 { return v / gain }))
	return each(ldr, func(v float64) float64 { return v * gain })
}

// highlightGain rises from 1 at the knee toward headroom.
func highlightGain(level, headroom float64) float64 {
	const knee, softness = 0.8, 0.3 // The knee is just past two stops over mid-grey.
	spare, over := limit(headroom-1, brightest), level-knee
	if spare == 0 || over <= 0 {
		return 1
	}
	excess := over * over / (over + softness) // Leaves the knee with no slope, so no edge shows.
	return 1 + spare*(excess/(excess+spare))
}
