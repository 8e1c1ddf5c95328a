package hdr

import (
	"regexp"
	"strings"
)

// Encoding is a curve and a set of primaries, in which a [LUT] takes its colours.
type Encoding int

// The encodings. All but the first two are logarithmic, and hold a scene's light.
const (
	// UnknownEncoding counts as SRGB.
	UnknownEncoding Encoding = iota
	// SRGB holds what a display shows.
	SRGB
	// ACEScct has the primaries AP1.
	ACEScct
	// DaVinciIntermediate has DaVinci Wide Gamut.
	DaVinciIntermediate
	// LogC3 is ARRI's, at EI 800, with ARRI Wide Gamut 3.
	LogC3
	// LogC4 is ARRI's, with ARRI Wide Gamut 4.
	LogC4
	// SLog3 is Sony's, with S-Gamut3.Cine.
	SLog3
	// VLog is Panasonic's, with V-Gamut.
	VLog
	// Log3G10 is RED's, with REDWideGamutRGB.
	Log3G10
	// Cineon is that of scanned film, which print emulations take, with BT.709's primaries.
	Cineon
)

// Gamut is a display's range of colours. All have the white D65.
type Gamut int

// The gamuts, from the narrowest.
const (
	BT709 Gamut = iota
	P3
	BT2020
)

// encodingNames has a group for each encoding from SRGB on. A vlog is more often a diary than V-Log.
var encodingNames = regexp.MustCompile(strings.ReplaceAll(`(?i)(srgb|709)|(aces~cct)|(davinci~(?:wide~gamut|intermediate)|dwg)|`+
	`(log~c(?:[^a-z4_ -]|[_ -][^4]|to|$))|(log~c~4)|(s~log~3)|(v[_ -]log|vlog.*709)|(log~3g10)|(cineon)`, "~", "[_ -]?"))

// encodingNamed returns the first that some text names, since names run from the input to the output.
func encodingNamed(text string) Encoding {
	for i, group := range encodingNames.FindStringSubmatch(text) {
		if i > 0 && group != "" {
			return Encoding(i)
		}
	}
	return UnknownEncoding
}

// guessInput returns the encoding of the first name that has one. A look that is only named after a
// camera has no display's contrast, and does not count.
func (l *LUT) guessInput(names ...string) Encoding {
	for _, name := range names {
		switch e := encodingNamed(name); {
		case e == SRGB:
			return UnknownEncoding
		case e == ACEScct || e == DaVinciIntermediate || e != UnknownEncoding && l.AddsDisplayContrast():
			return e
		}
	}
	return UnknownEncoding
}

// AddsDisplayContrast reports whether the LUT steepens middle greys by 1.4 times or more, as one from
// log to a display does. One from log to log keeps a slope near 1. The LUT must be valid.
func (l *LUT) AddsDisplayContrast() bool {
	const dark, bright = 0.3, 0.55
	low, high := l.Apply([3]float64{dark, dark, dark}), l.Apply([3]float64{bright, bright, bright})
	return (high[0]+high[1]+high[2]-low[0]-low[1]-low[2])/3 >= 1.4*(bright-dark)
}
