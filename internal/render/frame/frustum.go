package frame

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// Frustum holds the planes of a view's sides and far end, facing inward. It has no near plane,
// since what lies before that of a shadow map still casts.
type Frustum [5]mgl32.Vec4

// FrustumOf returns that of a view.
func FrustumOf(worldToClip mgl32.Mat4) Frustum {
	x, y, z, w := worldToClip.Rows()
	f := Frustum{w.Add(x), w.Sub(x), w.Add(y), w.Sub(y), z}
	for i, plane := range f {
		if length := plane.Vec3().Len(); length > 0 { // A far plane at infinity has no direction.
			f[i] = plane.Mul(1 / length)
		}
	}
	return f
}

// TouchesSphere errs on the side of yes.
func (f *Frustum) TouchesSphere(center mgl32.Vec3, radius float32) bool {
	for _, plane := range f {
		if plane.Dot(center.Vec4(1)) < -radius {
			return false
		}
	}
	return true
}

// Touches is TouchesSphere for a box.
func (f *Frustum) Touches(b scene.Box) bool {
	for _, plane := range f {
		farthest := plane[3]
		for axis := range 3 {
			farthest += max(plane[axis]*b.Min[axis], plane[axis]*b.Max[axis])
		}
		if farthest < 0 {
			return false
		}
	}
	return !b.Empty()
}

// CubeFaces are the directions of a cube's views, in the order that lights.glsl expects.
var CubeFaces = [...]mgl32.Vec3{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}
