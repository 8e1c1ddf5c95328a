package valley

import (
	"math"
	"sync"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
)

const noiseSide = 512

// noise is a table of fractal noise that repeats, since the terrain's textures read it a billion times.
type noise [noiseSide * noiseSide]float32

var sharedNoise = sync.OnceValue(func() *noise {
	n := new(noise)
	for i := range n {
		n[i] = 4 * (curve.Noise(float32(i%noiseSide)/noiseSide, float32(i/noiseSide)/noiseSide, 8, 8, 6) - 0.5)
	}
	return n
})

// at is mostly from -1 to 1. Its largest features are about one unit wide.
func (n *noise) at(x, z float32) float32 {
	const texels, offset, last = noiseSide / 8, 64 * noiseSide, noiseSide - 1
	u, v := (0.8*x+0.6*z)*texels+offset, (0.8*z-0.6*x)*texels+offset // Turned, so that its lattice is not the terrain's.
	i, j := int(u), int(v)
	s, t := vecmath.Abs(u-float32(i)), vecmath.Abs(v-float32(j))
	left, right, top, bottom := i&last, (i+1)&last, j&last*noiseSide, (j+1)&last*noiseSide
	return vecmath.Lerp(vecmath.Lerp(n[top+left], n[top+right], s), vecmath.Lerp(n[bottom+left], n[bottom+right], s), t)
}

// ribs returns the cosine and the sine of the phase of stripes that are a unit apart along a direction. They keep
// in step for about a unit, and their length falls where they do not.
func ribs(x, z, alongX, alongZ float32) (cos, sin float32) {
	const reach = 1.2
	column, row, weights := int(math.Floor(float64(x))), int(math.Floor(float64(z))), float32(1e-9)
	for cell := range 9 {
		i, j := column+cell%3-1, row+cell/3-1
		dx, dz := x-float32(i)-0.2-0.6*curve.Hash(i, j), z-float32(j)-0.2-0.6*curve.Hash(j, i+999)
		if weight := 1 - (dx*dx+dz*dz)/(reach*reach); weight > 0 {
			s, c := math.Sincos(2 * math.Pi * float64(dx*alongX+dz*alongZ))
			weight *= weight * weight
			cos, sin, weights = cos+weight*float32(c), sin+weight*float32(s), weights+weight
		}
	}
	return cos / weights, sin / weights
}

// smoothMax rounds the corner between two values that are within a width of each other.
func smoothMax(a, b, width float32) float32 {
	near := max(width-vecmath.Abs(a-b), 0) / width
	return max(a, b) + near*near*width/4
}

// randomStream depends only on its seed.
type randomStream struct{ seed, rolls int }

// between returns the next number in a range.
func (d *randomStream) between(low, high float32) float32 {
	d.rolls++
	return vecmath.Lerp(low, high, curve.Hash(d.seed, d.rolls))
}

// inBall returns a point within a radius of the origin.
func (d *randomStream) inBall(radius float32) vec {
	for {
		if p := (vec{d.between(-1, 1), d.between(-1, 1), d.between(-1, 1)}); p.Len() <= 1 && p.Len() > 0.01 {
			return p.Mul(radius)
		}
	}
}

func pick[T any](d *randomStream, from []T) T {
	return from[int(d.between(0, float32(len(from))))%len(from)]
}
