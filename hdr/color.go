package hdr

import (
	"math"

	"github.com/keel/keel/internal/base/vecmath"
)

// The constants of SMPTE ST 2084.
const (
	pqPeakNits = 10000

	pqM1 = 2610.0 / 16384
	pqM2 = 2523.0 / 32
	pqC1 = 3424.0 / 4096
	pqC2 = 2413.0 / 128
	pqC3 = 2392.0 / 128
)

// EncodePQ encodes a luminance as an ST 2084 signal from 0 to 1. It clamps nits to 0..10000.
func EncodePQ(nits float64) float64 {
	y := math.Pow(vecmath.Clamp(nits/pqPeakNits, 0, 1), pqM1)
	return math.Pow((pqC1+pqC2*y)/(1+pqC3*y), pqM2)
}

// DecodePQ is the inverse of [EncodePQ]. It clamps pq to 0..1.
func DecodePQ(pq float64) float64 {
	p := math.Pow(vecmath.Clamp(pq, 0, 1), 1/pqM2)
	return pqPeakNits * math.Pow(max(p-pqC1, 0)/(pqC2-pqC3*p), 1/pqM1)
}

// EncodeSRGB applies the sRGB transfer function. It does not clamp.
func EncodeSRGB(linear float64) float64 {
	if linear <= 0.0031308 {
		return 12.92 * linear
	}
	return 1.055*math.Pow(linear, 1/2.4) - 0.055
}

// DecodeSRGB is the inverse of [EncodeSRGB].
func DecodeSRGB(encoded float64) float64 {
	if encoded <= 0.04045 {
		return encoded / 12.92
	}
	return math.Pow((encoded+0.055)/1.055, 2.4)
}
