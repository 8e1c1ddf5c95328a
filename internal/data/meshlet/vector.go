package meshlet

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// vector is wide enough that no product of float32 positions overflows. Unlike
// mathgl's arrays it stays in registers, which is several times as fast.
type vector struct{ x, y, z float64 }

// widen takes a pointer because Go copies an array through memory.
func widen(v *mgl32.Vec3) vector { return vector{float64(v[0]), float64(v[1]), float64(v[2])} }

func (a vector) narrow() mgl32.Vec3     { return mgl32.Vec3{float32(a.x), float32(a.y), float32(a.z)} }
func (a vector) add(b vector) vector    { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) sub(b vector) vector    { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) scale(s float64) vector { return vector{a.x * s, a.y * s, a.z * s} }
func (a vector) dot(b vector) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vector) length() float64        { return math.Sqrt(a.dot(a)) }
func (a vector) finite() bool           { return a.dot(a) <= math.MaxFloat64 }

func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// unit is zero for a vector with no direction.
func (a vector) unit() vector {
	if length := a.length(); length > 0 && length <= math.MaxFloat64 {
		return a.scale(1 / length)
	}
	return vector{}
}

// areaNormal is as long as twice the triangle's area.
func areaNormal(a, b, c vector) vector { return b.sub(a).cross(c.sub(a)) }

type box struct{ min, max vector }

func emptyBox() box {
	inf := math.Inf(1)
	return box{vector{inf, inf, inf}, vector{-inf, -inf, -inf}}
}

func (b *box) grow(p vector) {
	b.min = vector{min(b.min.x, p.x), min(b.min.y, p.y), min(b.min.z, p.z)}
	b.max = vector{max(b.max.x, p.x), max(b.max.y, p.y), max(b.max.z, p.z)}
}
