package ibl

import (
	"math"
	"slices"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
)

// cubeDirection points, without unit length, through (x, y) of a face, in texels.
func cubeDirection(face int, x, y float32, size int) vec {
	s, t := 2*x/float32(size)-1, 2*y/float32(size)-1
	switch face {
	case 0:
		return vec{X: 1, Y: -t, Z: -s}
	case 1:
		return vec{X: -1, Y: -t, Z: s}
	case 2:
		return vec{X: s, Y: 1, Z: t}
	case 3:
		return vec{X: s, Y: -1, Z: -t}
	case 4:
		return vec{X: s, Y: -t, Z: 1}
	}
	return vec{X: -s, Y: -t, Z: -1}
}

// rotatedGrid places four samples in a texel, no two in one row or column.
var rotatedGrid = [4][2]float32{{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}}

// mirror projects a panorama of up to 4×size columns onto a cube.
func mirror(panorama *hdr.Image, size int) []uint16 {
	panorama = blurPoles(panorama, size)
	level := make([]uint16, 4*6*size*size)
	// Trigonometry is the main cost, so it is done for +X and +Y alone. The other side
	// faces are +X turned about the vertical, and -Y is +Y upside down.
	inParallel(size, func(y int) {
		for x := range size {
			var sums [6]vec
			for _, offset := range rotatedGrid {
				s, t := float32(x)+offset[0], float32(y)+offset[1]
				u, v := panoramaUV(cubeDirection(0, s, t, size))
				for turns, face := range [...]int{0, 4, 1, 5} {
					sums[face] = sums[face].Add(sample(panorama, u+float32(turns)/4, v))
				}
				u, v = panoramaUV(cubeDirection(2, s, t, size))
				sums[2] = sums[2].Add(sample(panorama, u, v))
				sums[3] = sums[3].Add(sample(panorama, u, 1-v))
			}
			for face, row := range [...]int{y, y, y, size - 1 - y, y, y} {
				store(level, (face*size+row)*size+x, sums[face].Mul(0.25))
			}
		}
	})
	return level
}

func panoramaUV(d vec) (u, v float32) {
	azimuth := math.Atan2(float64(d.X), float64(-d.Z))
	zenith := math.Atan2(float64(vecmath.Sqrt(d.X*d.X+d.Z*d.Z)), float64(d.Y))
	return float32(0.5 + azimuth/(2*math.Pi)), float32(zenith / math.Pi)
}

// sample filters bilinearly, for u from 0 to 2.
func sample(m *hdr.Image, u, v float32) vec {
	if u >= 1 {
		u--
	}
	// These are one texel too far, so that truncation rounds down.
	x, y := u*float32(m.Width)+0.5, v*float32(m.Height)+0.5
	right, lower := int(x), int(y)
	x, y = x-float32(right), y-float32(lower)
	left, upper := right-1, max(lower-1, 0)
	lower = min(lower, m.Height-1)
	if left < 0 || right == m.Width {
		left, right = m.Width-1, 0
	}
	above := pixel(m, left, upper).Lerp(pixel(m, right, upper), x)
	below := pixel(m, left, lower).Lerp(pixel(m, right, lower), x)
	return above.Lerp(below, y)
}

// blurPoles widens the thin texels near the poles, which would slip between the samples of
// a cube of the given size.
func blurPoles(m *hdr.Image, size int) *hdr.Image {
	blurred := &hdr.Image{Width: m.Width, Height: m.Height, Pix: slices.Clone(m.Pix)}
	inParallel(m.Height, func(y int) {
		texelWidth := 2 * math.Pi * math.Sin(math.Pi*(float64(y)+0.5)/float64(m.Height)) / float64(m.Width)
		reach := min(int(1/(float64(size)*texelWidth)), (m.Width-1)/2)
		if reach == 0 {
			return
		}
		// prefix[i] sums the first i texels, from reach before the row's start.
		prefix := make([][3]float64, m.Width+2*reach+1)
		for i := range len(prefix) - 1 {
			for c, v := range m.At((i-reach+m.Width)%m.Width, y) {
				prefix[i+1][c] = prefix[i][c] + float64(v)
			}
		}
		row, span := blurred.Pix[3*y*m.Width:], 2*reach+1
		for x := range m.Width {
			for c := range 3 {
				row[3*x+c] = float32((prefix[x+span][c] - prefix[x][c]) / float64(span))
			}
		}
	})
	return blurred
}
