// Package vecmath adds to mathgl what Keel needs in more than one place: float32 functions,
// vectors for hot loops, boxes and affine transforms.
package vecmath

import "math"

// Inf is positive infinity.
var Inf = float32(math.Inf(1))

// Finite reports whether x is neither infinite nor NaN. Zero times either is NaN.
func Finite[T float32 | float64](x T) bool { return x*0 == 0 }

// Abs has no branch, unlike mgl32.Abs.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Sqrt is math.Sqrt in float32.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Lerp runs from a to b as t runs from 0 to 1.
func Lerp(a, b, t float32) float32 { return a + (b-a)*t }

// Clamp takes NaN to low.
func Clamp[T float32 | float64](x, low, high T) T {
	if x > high {
		return high
	} else if x > low {
		return x
	}
	return low
}

// ClampOrZero takes NaN to 0, even if that is out of range.
func ClampOrZero(x, low, high float32) float32 {
	if x != x {
		return 0
	}
	return min(max(x, low), high)
}

// Saturate clamps to 0 and 1, and takes NaN to 0.
func Saturate(x float32) float32 { return Clamp(x, 0, 1) }

// Smoothstep eases from 0, where x is from, to 1, where x is to. Either may be the greater.
func Smoothstep(from, to, x float32) float32 {
	t := Saturate((x - from) / (to - from))
	return t * t * (3 - 2*t)
}
