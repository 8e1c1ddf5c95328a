package sequence

import (
	"cmp"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// at returns the shot's own camera, some time after its start.
func (s *Shot) at(since time.Duration, world *scene.Scene) scene.Camera {
	if len(s.Path) == 0 {
		c, _ := world.Camera(s.Camera)
		return c
	}
	from, to, share := locate(s.Path, since)
	if share == 0 {
		return s.Path[from].Value
	}
	a, b := &s.Path[from].Value, &s.Path[to].Value
	c := mixLenses(a, b, share*share*(3-2*share))
	c.Up = vecmath.To32(s.spline(from, share, func(c *scene.Camera) mgl64.Vec3 { return vecmath.To64(cmp.Or(c.Up, mgl32.Vec3{0, 1, 0})) }))
	eye := s.spline(from, share, (*scene.Camera).Position)
	target := s.spline(from, share, func(c *scene.Camera) mgl64.Vec3 { return c.Origin.Add(vecmath.To64(c.Target)) })
	if c = c.LookAt(eye, target); a.Origin == b.Origin {
		return c.From(a.Origin)
	}
	return c
}

// spline is the cubic Hermite curve from a key to the next.
func (s *Shot) spline(key int, share float32, point func(*scene.Camera) mgl64.Vec3) mgl64.Vec3 {
	a, b, t := point(&s.Path[key].Value), point(&s.Path[key+1].Value), float64(share)
	bulge := s.velocity(key, point).Mul(1 - t).Sub(s.velocity(key+1, point).Mul(t))
	return a.Add(b.Sub(a).Mul(t * t * (3 - 2*t))).Add(bulge.Mul((s.Path[key+1].At - s.Path[key].At).Seconds() * t * (1 - t)))
}

// velocity is Catmull and Rom's, for keys that are unevenly spaced in time. It is zero beside a
// repeated point, so that a camera can be held still.
func (s *Shot) velocity(key int, point func(*scene.Camera) mgl64.Vec3) mgl64.Vec3 {
	before, after := max(key-1, 0), min(key+1, len(s.Path)-1)
	a, here, b := point(&s.Path[before].Value), point(&s.Path[key].Value), point(&s.Path[after].Value)
	if isEnd := before == key || after == key; isEnd && s.Ease || !isEnd && (a == here || here == b) {
		return mgl64.Vec3{}
	}
	return b.Sub(a).Mul(1 / (s.Path[after].At - s.Path[before].At).Seconds())
}

func aim(c *scene.Camera, eye mgl32.Vec3, toWorld mgl32.Mat3, distance float32) {
	back := cmp.Or(toWorld.Col(2), mgl32.Vec3{0, 0, 1}).Normalize()
	c.Eye, c.Target, c.Up = eye, eye.Sub(back.Mul(distance)), toWorld.Col(1)
}

func reach(c *scene.Camera) float32 { return cmp.Or(c.Target.Sub(c.Eye).Len(), 1) }

// blend turns by the shorter way. Mixing the targets instead would flip the view between two
// cameras that face each other.
func blend(a, b scene.Camera, share float32) scene.Camera {
	from, to := mgl32.Mat4ToQuat(a.View()).Inverse(), mgl32.Mat4ToQuat(b.View()).Inverse()
	if from.Dot(to) < 0 {
		to = to.Scale(-1)
	}
	c := mixLenses(&a, &b, share)
	eye := a.Position().Add(b.Position().Sub(a.Position()).Mul(float64(share)))
	if c.Origin = a.Origin; a.Origin != b.Origin {
		c.Origin = vecmath.OriginNear(eye)
	}
	c.Clip = b.From(c.Origin).Clip
	aim(&c, vecmath.To32(eye.Sub(c.Origin)), mgl32.QuatSlerp(from, to, share).Mat4().Mat3(), vecmath.Lerp(reach(&a), reach(&b), share))
	return c
}

// mixLenses mixes all but the pose, each by what its zero means. A perspective camera and an
// orthographic one have nothing between them.
func mixLenses(a, b *scene.Camera, share float32) (c scene.Camera) {
	mix := func(x, y, zeroX, zeroY float32) float32 {
		if x == y {
			return x
		}
		return vecmath.Lerp(cmp.Or(x, zeroX), cmp.Or(y, zeroY), share)
	}
	c.FieldOfView = mix(a.FieldOfView, b.FieldOfView, 60, 60)
	c.Shift, c.Aspect = mgl32.Vec2{mix(a.Shift[0], b.Shift[0], 0, 0), mix(a.Shift[1], b.Shift[1], 0, 0)}, b.Aspect
	c.Near, c.Far = mix(a.Near, b.Near, 0.001, 0.001), mix(a.Far, b.Far, 1000, 1000)
	c.FocusDistance = mix(a.FocusDistance, b.FocusDistance, reach(a), reach(b))
	c.FStop = reciprocal(vecmath.Lerp(reciprocal(a.FStop), reciprocal(b.FStop), share))
	if a.OrthoHeight != 0 && b.OrthoHeight != 0 {
		c.OrthoHeight = vecmath.Lerp(a.OrthoHeight, b.OrthoHeight, share)
	} else {
		c.OrthoHeight = b.OrthoHeight
	}
	return c
}

// reciprocal takes an f-number to an aperture and back. A pinhole is zero in both.
func reciprocal(x float32) float32 {
	if x < 1e-6 {
		return 0
	}
	return 1 / x
}
