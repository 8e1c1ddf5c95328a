package lights

import (
	"hash/crc32"
	"image"
	"math"

	"github.com/keel/keel/internal/data/photometry"
	"github.com/keel/keel/scene"
)

// Pattern is what shapes a beam: a cookie, a profile, or neither.
type Pattern struct {
	Cookie  *image.NRGBA
	Profile *photometry.Table
}

// WidestCookie is the most degrees from its axis that a spot with one reaches.
const WidestCookie = 85

// PatternOf returns the one that counts.
func PatternOf(l scene.Light) Pattern {
	switch {
	case l.Kind != scene.Spot:
		return Pattern{}
	case l.Profile != nil:
		return Pattern{Profile: (*photometry.Table)(l.Profile)}
	}
	return Pattern{Cookie: l.Cookie}
}

// Form is what a bake knows a light by: its kind in the low byte, and above that a checksum of its
// size and its pattern, if it gives either.
func Form(l scene.Light) uint32 {
	if !Shaped(l) {
		return uint32(l.Kind)
	}
	var sum uint32
	if p := PatternOf(l); p.Profile != nil {
		sum = p.Profile.Checksum()
	} else if p.Cookie != nil {
		sum = crc32.ChecksumIEEE(p.Cookie.Pix)
	}
	for _, size := range [...]float32{l.Width, l.Height, l.Radius, l.Length, l.AngularDiameter} {
		sum = (sum ^ math.Float32bits(size)) * 0x9e3779b1
		sum ^= sum >> 15
	}
	return sum&^0xff | 1<<8 | uint32(l.Kind)
}
