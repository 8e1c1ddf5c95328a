package vecmath

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Lerp3 is [Lerp] for points and colours.
func Lerp3(a, b mgl32.Vec3, t float32) mgl32.Vec3 { return a.Add(b.Sub(a).Mul(t)) }

// Saturate3 is [Saturate] for each component.
func Saturate3(v mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{Saturate(v[0]), Saturate(v[1]), Saturate(v[2])}
}

// UnitOr returns v at length 1, or fallback if float32 cannot square its length.
func UnitOr(v, fallback mgl32.Vec3) mgl32.Vec3 {
	if length := v.Len(); length > 1e-18 && length < Inf {
		return v.Mul(1 / length)
	}
	return fallback
}

// Vec is a vector for hot loops. Go keeps a struct in registers, but not an array such as
// mgl32.Vec3, which makes this several times as fast.
type Vec[T float32 | float64] struct{ X, Y, Z T }

// Widen converts to float64, where products of float32 coordinates neither overflow nor vanish.
// It takes a pointer because Go copies an array through memory.
func Widen(v *mgl32.Vec3) Vec[float64] {
	return Vec[float64]{float64(v[0]), float64(v[1]), float64(v[2])}
}

// Vec3 converts to float32.
func (a Vec[T]) Vec3() mgl32.Vec3 { return mgl32.Vec3{float32(a.X), float32(a.Y), float32(a.Z)} }

// Add returns a + b.
func (a Vec[T]) Add(b Vec[T]) Vec[T] { return Vec[T]{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec[T]) Sub(b Vec[T]) Vec[T] { return Vec[T]{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Mul scales a by s.
func (a Vec[T]) Mul(s T) Vec[T] { return Vec[T]{a.X * s, a.Y * s, a.Z * s} }

// Min returns the lesser of each component.
func (a Vec[T]) Min(b Vec[T]) Vec[T] { return Vec[T]{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the greater of each component.
func (a Vec[T]) Max(b Vec[T]) Vec[T] { return Vec[T]{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Dot returns the dot product.
func (a Vec[T]) Dot(b Vec[T]) T { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Sum adds up a's components.
func (a Vec[T]) Sum() T { return a.X + a.Y + a.Z }

// Len returns the Euclidean length.
func (a Vec[T]) Len() T { return T(math.Sqrt(float64(a.Dot(a)))) }

// MulElem multiplies component by component.
func (a Vec[T]) MulElem(b Vec[T]) Vec[T] { return Vec[T]{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

// Lerp runs from a to b as t runs from 0 to 1.
func (a Vec[T]) Lerp(b Vec[T], t T) Vec[T] { return a.Add(b.Sub(a).Mul(t)) }

// Cross returns the cross product a × b.
func (a Vec[T]) Cross(b Vec[T]) Vec[T] {
	return Vec[T]{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Reject removes the part of a that lies along a unit normal.
func (a Vec[T]) Reject(normal Vec[T]) Vec[T] { return a.Sub(normal.Mul(a.Dot(normal))) }

// Finite reports whether the square of a's length is.
func (a Vec[T]) Finite() bool { return float64(a.Dot(a)) <= math.MaxFloat64 }

// Unit returns a at length 1, or zero if it has no direction.
func (a Vec[T]) Unit() Vec[T] {
	if length := a.Len(); length > 0 && float64(length) <= math.MaxFloat64 {
		return a.Mul(1 / length)
	}
	return Vec[T]{}
}

// AreaNormal is as long as twice the triangle's area.
func AreaNormal(a, b, c Vec[float64]) Vec[float64] { return b.Sub(a).Cross(c.Sub(a)) }
