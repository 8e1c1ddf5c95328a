package significance

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// halfDistance is how far away, in metres, a character matters half as much as a near one of the
// same size on the screen.
const halfDistance = 50

// view is a camera, ready to judge many spheres.
type view struct {
	origin       mgl64.Vec3 // What its positions are measured from.
	eye          mgl32.Vec3
	planes       [6]mgl32.Vec4 // Facing in.
	zoom         float32
	orthographic bool
	cut          bool
}

func newView(c scene.Camera, aspect float32) view {
	origin := vecmath.OriginNear(c.Position())
	c = c.From(origin)
	c.Origin = mgl64.Vec3{}
	projection := c.Projection(aspect)
	x, y, z, w := projection.Mul4(c.View()).Rows()
	v := view{
		origin: origin, eye: c.Eye, zoom: -projection[5], orthographic: c.OrthoHeight != 0, cut: c.Cut,
		planes: [6]mgl32.Vec4{w.Add(x), w.Sub(x), w.Add(y), w.Sub(y), w.Sub(z), z},
	}
	for i, plane := range v.planes {
		if length := plane.Vec3().Len(); length > 0 { // A far plane at infinity has no normal.
			v.planes[i] = plane.Mul(1 / length)
		}
	}
	return v
}

func (v *view) touches(center mgl32.Vec3, radius float32) bool {
	for i := range v.planes {
		if p := &v.planes[i]; p[0]*center[0]+p[1]*center[1]+p[2]*center[2]+p[3] < -radius {
			return false
		}
	}
	return true
}

// prominence is the share of the screen's height that a sphere spans, lessened by its distance.
// It goes by distance and not by depth, so that turning the camera changes no ranks.
func (v *view) prominence(center mgl32.Vec3, radius float32) float32 {
	distance, size := center.Sub(v.eye).Len(), radius*v.zoom
	if !v.orthographic {
		size /= max(distance, radius)
	}
	return vecmath.Clamp(size/(1+distance/halfDistance), 0, vecmath.Inf)
}
