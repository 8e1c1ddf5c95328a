// Package panoramatest paints panoramas, and measures them in float64.
package panoramatest

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/hdr"
)

// Texel returns the direction and solid angle of a panorama's texel.
func Texel(m *hdr.Image, x, y int) (mgl64.Vec3, float64) {
	step := math.Pi / float64(m.Height)
	zenith, azimuth := (float64(y)+0.5)*step, 2*math.Pi*((float64(x)+0.5)/float64(m.Width)-0.5)
	sin := math.Sin(zenith)
	return mgl64.Vec3{sin * math.Sin(azimuth), math.Cos(zenith), -sin * math.Cos(azimuth)},
		4 * math.Pi * sin * math.Sin(step/2) / float64(m.Width)
}

// Paint makes a panorama from its colour in each direction.
func Paint(width, height int, color func(d mgl64.Vec3) [3]float32) *hdr.Image {
	m := hdr.NewImage(width, height)
	for y := range height {
		for x := range width {
			d, _ := Texel(m, x, y)
			m.Set(x, y, color(d))
		}
	}
	return m
}

// Plain makes one of a single colour.
func Plain(width, height int, rgb [3]float32) *hdr.Image {
	return Paint(width, height, func(mgl64.Vec3) [3]float32 { return rgb })
}

// Widen returns a colour in float64.
func Widen(rgb [3]float32) mgl64.Vec3 {
	return mgl64.Vec3{float64(rgb[0]), float64(rgb[1]), float64(rgb[2])}
}

// RelativeError is that of the worst channel, and NaN if any is.
func RelativeError(got, want mgl64.Vec3) (worst float64) {
	for c := range got {
		if got[c] != want[c] {
			worst = max(worst, math.Abs(got[c]/want[c]-1))
		}
	}
	return worst
}
