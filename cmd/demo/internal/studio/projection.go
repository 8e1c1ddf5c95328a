package studio

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/scene"
)

// projection takes points between the world and the picture, where they run from 0 to 1 from the top left.
type projection struct {
	origin mgl64.Vec3
	toClip mgl64.Mat4
}

func (s *Studio) projection(c scene.Camera) projection {
	p := projection{origin: c.Position()}
	c = c.Fit(s.aspect()).From(p.origin)
	c.Origin = mgl64.Vec3{}
	for i, x := range c.Projection(s.aspect()).Mul4(c.View()) {
		p.toClip[i] = float64(x)
	}
	return p
}

// project returns a point's place and depth, and whether it is before the camera.
func (p projection) project(point mgl64.Vec3) (place mgl64.Vec2, depth float64, ahead bool) {
	clip := p.toClip.Mul4x1(point.Sub(p.origin).Vec4(1))
	return mgl64.Vec2{clip.X()/clip.W() + 1, clip.Y()/clip.W() + 1}.Mul(0.5), clip.Z() / clip.W(), clip.W() > 1e-6 && clip.Z() < clip.W()
}

func (p projection) unproject(place mgl64.Vec2, depth float64) mgl64.Vec3 {
	return p.origin.Add(mgl64.TransformCoordinate(mgl64.Vec3{2*place.X() - 1, 2*place.Y() - 1, depth}, p.toClip.Inv()))
}
