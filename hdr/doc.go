// Package hdr holds Keel's colour maths and its high dynamic range image files.
//
// # The HDR curve
//
// The renderer makes HDR from the SDR look, which is the tone map with the LUT, lift, gamma and gain. Let m be a
// pixel's brightest channel after exposure, and h the peak divided by paper white.
//
//	over = max(m - 0.8, 0)
//	e    = over² / (over + 0.3)
//	gain = 1 + (h - 1) · e / (e + h - 1)
//	HDR  = gain · look(colour / gain)
//
// Up to 0.8 the gain is 1. Above it, a highlight is stopped down, given the SDR look, and raised again, so it stays
// inside the range that the grade was made for. The gain is one number for all channels, and turns no hue.
//
// # The grade
//
// White balance is Bradford's adaptation, from a black body up to 4,000 K and from CIE daylight from 5,000 K. A
// tint of 1 takes half a stop from green. Contrast is 0.18 · (c / 0.18)^contrast in each channel of scene light.
// Lift, gamma and gain are (lift + (gain - lift) · c)^(1 / gamma) on the sRGB signal. Saturation is exact for half
// of the way to the gamut's edge, and then slows down, so that no channel clips. Unlit colours skip the tone map
// and a LUT that takes log.
//
// Package internal/test/colorref is all of this in float64.
package hdr
