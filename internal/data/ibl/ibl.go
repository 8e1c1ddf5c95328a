// Package ibl is the CPU's share of image-based lighting: it readies a panorama for the device, finds
// its sun, and tabulates the BRDF. Package prefilter does the rest.
//
// The work is done on all cores, and its result does not depend on how many there are. A
// direction d lies in a panorama at
//
//	u = 0.5 + atan2(d.x, -d.z)/2π
//	v = acos(d.y)/π
package ibl

import (
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
)

// vec is a direction or a colour.
type vec = vecmath.Vec[float32]

// Light is a panorama, ready to upload.
type Light struct {
	// Backdrop is the panorama without its sun. Alpha has the sun's luminance.
	Backdrop Texture
	// Scale takes a texel to cd/m², and the sun's Lux to lux. It is a power of two.
	Scale float32
	Sun   Sun
	// Distribution has, for each of spirv.SkyColumns × spirv.SkyRows cells of the backdrop, the share of the
	// light that is in it and those before. It is nil where aiming rays by it would gain nothing.
	Distribution []float32
}

// Prepare takes a panorama of any size. NaN, infinite and negative values count as 0, and
// a panorama that lacks its pixels as black. It is shrunk if either of its sides exceeds widest.
func Prepare(panorama *hdr.Image, widest int, liftSun bool) *Light {
	if !hasPixels(panorama) {
		panorama = hdr.NewImage(1, 1)
	}
	light := &Light{Scale: scaleFor(panorama.Pix)}
	width, height := panorama.Width, panorama.Height
	if longer := max(width, height); longer > widest {
		width, height = max(1, width*widest/longer), max(1, height*widest/longer)
	}
	backdrop := resize(panorama, width, height, 1/light.Scale)
	if liftSun {
		light.Sun = LiftSun(backdrop)
	}
	light.Backdrop, light.Distribution = flatTexture(backdrop, &light.Sun), distribution(backdrop)
	return light
}
