package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// lanes is a vector or a quaternion, for the loops over every joint of a crowd. The compiler keeps
// a struct in registers, but not an array such as mgl32.Vec4.
type lanes struct{ x, y, z, w float32 }

func fourLanes(v []float32) lanes { return lanes{v[0], v[1], v[2], v[3]} }

func (a lanes) add(b lanes) lanes   { return lanes{a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w} }
func (a lanes) mul(s float32) lanes { return lanes{a.x * s, a.y * s, a.z * s, a.w * s} }
func (a lanes) dot(b lanes) float32 { return a.x*b.x + a.y*b.y + a.z*b.z + a.w*b.w }
func (a lanes) normalize() lanes    { return a.mul(1 / vecmath.Sqrt(a.dot(a))) }

// mix goes a share of the way to b. The whole way is exact, whatever a was.
func (a lanes) mix(b lanes, share float32) lanes {
	switch {
	case share == 1:
		return b
	case share > 0:
		return a.add(b.add(a.mul(-1)).mul(share))
	}
	return a
}

// turn is mix for rotations.
func (a lanes) turn(b lanes, share float32) lanes {
	switch {
	case share == 1:
		return b
	case share > 0 && a != b:
		return a.slerp(b, share).normalize()
	}
	return a
}

// slerp turns from a to b at a steady rate, by the shorter way. The result is to be normalised.
func (a lanes) slerp(b lanes, t float32) lanes {
	if a == b {
		return a
	}
	cos := a.dot(b)
	if cos < 0 {
		b, cos = b.mul(-1), -cos
	}
	if cos > 0.9 { // Up to 52°, as nearly all neighbouring keys are.
		below := min(cos-1, 0)
		return a.mul(sineRatio(1-t, below)).add(b.mul(sineRatio(t, below)))
	}
	angle := math.Acos(float64(cos))
	return a.mul(float32(math.Sin(angle * float64(1-t)))).add(b.mul(float32(math.Sin(angle * float64(t)))))
}

// sineRatio is sin(tθ) / sin θ by its series in x = cos θ - 1. It is good to 2e-7 for x down to -0.1.
func sineRatio(t, x float32) float32 {
	s := t * t
	return t * (1 + (s-1)*(x*(1.0/3))*(1+(s-4)*(x*(1.0/10))*(1+(s-9)*(x*(1.0/21))*(1+(s-16)*(x*(1.0/36))))))
}

// parts is a Pose in lanes.
type parts struct{ translation, rotation, scale lanes }

func partsOf(p *Pose) parts {
	t, r, s := &p.Translation, &p.Rotation, &p.Scale
	return parts{lanes{t[0], t[1], t[2], 0}, lanes{r.V[0], r.V[1], r.V[2], r.W}, lanes{s[0], s[1], s[2], 0}}
}

func (p *parts) store(m *mgl32.Mat4) {
	x, y, z, w, s := p.rotation.x, p.rotation.y, p.rotation.z, p.rotation.w, p.scale
	m[0], m[1], m[2], m[3] = s.x*(1-2*y*y-2*z*z), s.x*(2*x*y+2*w*z), s.x*(2*x*z-2*w*y), 0
	m[4], m[5], m[6], m[7] = s.y*(2*x*y-2*w*z), s.y*(1-2*x*x-2*z*z), s.y*(2*y*z+2*w*x), 0
	m[8], m[9], m[10], m[11] = s.z*(2*x*z+2*w*y), s.z*(2*y*z-2*w*x), s.z*(1-2*x*x-2*y*y), 0
	m[12], m[13], m[14], m[15] = p.translation.x, p.translation.y, p.translation.z, 1
}
