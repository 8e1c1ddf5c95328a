package hdr

import "math"

// The constants of SMPTE ST 2084.
const (
	pqPeakNits = 10000

	pqM1 = 2610.0 / 16384
	pqM2 = 2523.0 / 32
	pqC1 = 3424.0 / 4096
	pqC2 = 2413.0 / 128
	pqC3 = 2392.0 / 128
)

// PQ encodes a luminance as an ST 2084 signal from 0 to 1. It clamps nits to 0..10000.
func PQ(nits float64) float64 {
	y := math.Pow(limit(nits/pqPeakNits, 1), pqM1)
	return math.Pow((pqC1+pqC2*y)/(1+pqC3*y), pqM2)
}

// Nits is the inverse of [PQ]. It clamps pq to 0..1.
func Nits(pq float64) float64 {
	p := math.Pow(limit(pq, 1), 1/pqM2)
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

// ToBT2020 expresses a linear BT.709 colour in BT.2020's primaries.
func ToBT2020(rgb [3]float64) [3]float64 {
	return bt709To2020.times(rgb)
}

var (
	bt709To2020 = matrix{{.627404, .329283, .043313}, {.069097, .919540, .011362}, {.016391, .088013, .895595}}
	bt2020To709 = matrix{{1.660491, -.587641, -.072850}, {-.124550, 1.132900, -.008349}, {-.018151, -.100579, 1.118730}}
)

// matrix holds rows, and acts on column vectors.
type matrix [3][3]float64

func (m *matrix) times(v [3]float64) (product [3]float64) {
	for i, row := range m {
		product[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return product
}

func each(rgb [3]float64, f func(float64) float64) [3]float64 {
	return [3]float64{f(rgb[0]), f(rgb[1]), f(rgb[2])}
}

// limit clamps v to 0..top, and takes NaN to 0.
func limit(v, top float64) float64 {
	if v > 0 {
		return min(v, top)
	}
	return 0
}
