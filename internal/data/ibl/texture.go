package ibl

import (
	"math"

	"github.com/x448/float16"

	"github.com/keel/keel/hdr"
)

// Texture is a 2D image.
type Texture struct {
	Width, Height int
	// Texels are RGBA half floats, top row first.
	Texels []uint16
}

// store writes the i-th texel of a level.
func store(level []uint16, i int, rgb vec) {
	texel := level[4*i : 4*i+4]
	texel[0] = float16.Fromfloat32(rgb.X).Bits()
	texel[1] = float16.Fromfloat32(rgb.Y).Bits()
	texel[2] = float16.Fromfloat32(rgb.Z).Bits()
}

// flatTexture has in alpha the luminance of the sun that was lifted from a panorama.
func flatTexture(m *hdr.Image, sun *Sun) Texture {
	level := make([]uint16, 4*m.Width*m.Height)
	inParallel(m.Height, func(y int) {
		for x := range m.Width {
			store(level, y*m.Width+x, pixel(m, x, y))
		}
	})
	for _, t := range sun.disc {
		level[4*(t.y*m.Width+t.x)+3] = float16.Fromfloat32(t.luminance).Bits()
	}
	return Texture{m.Width, m.Height, level}
}

// scaleFor returns the power of two that puts the largest of values between 2¹⁴ and 2¹⁵.
// As half floats, that leaves one stop of room above it and 28 at full precision below.
func scaleFor(values []float32) float32 {
	var peak float32
	for _, v := range values {
		if v > peak && v <= math.MaxFloat32 {
			peak = v
		}
	}
	_, exponent := math.Frexp(float64(peak))
	return float32(math.Ldexp(1, max(exponent-15, -126))) // A GPU may flush anything smaller.
}

// usable takes NaN, infinite and negative radiance to 0.
func usable(v float32) float32 {
	if v > 0 && v <= math.MaxFloat32 {
		return v
	}
	return 0
}
