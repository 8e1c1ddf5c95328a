package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// vector is for loops over every corner of a mesh. The compiler keeps a struct in
// registers, but not an array such as mgl32.Vec3, and in float64 the products of
// float32 coordinates neither overflow nor vanish, whatever the mesh's scale.
type vector struct{ x, y, z float64 }

func widen(v *mgl32.Vec3) vector { return vector{float64(v[0]), float64(v[1]), float64(v[2])} }

func (a vector) narrow() mgl32.Vec3 { return mgl32.Vec3{float32(a.x), float32(a.y), float32(a.z)} }

func (a vector) sub(b vector) vector  { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) mul(s float64) vector { return vector{a.x * s, a.y * s, a.z * s} }
func (a vector) dot(b vector) float64 { return a.x*b.x + a.y*b.y + a.z*b.z }

func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// flatten removes the part of a that lies along a unit normal.
func (a vector) flatten(normal vector) vector { return a.sub(normal.mul(a.dot(normal))) }

// unit returns a at length 1, and false if it has no direction.
func (a vector) unit() (vector, bool) {
	squared := a.dot(a)
	return a.mul(1 / math.Sqrt(squared)), squared > 0 && squared <= math.MaxFloat64
}
