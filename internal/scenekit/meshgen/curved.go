package meshgen

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// Surface is [Patch] with normals taken from the surface's own slopes. It reads the surface
// a little outside 0 to 1.
func Surface(columns, rows int, point func(u, v float32) mgl32.Vec3) scene.Primitive {
	du, dv := 0.25/float32(columns), 0.25/float32(rows)
	return Patch(columns, rows, func(u, v float32) (mgl32.Vec3, mgl32.Vec3) {
		inside := mgl32.Clamp(v, dv, 1-dv) // A pole has no slope along u.
		right, down := point(u+du, inside).Sub(point(u-du, inside)), point(u, inside+dv).Sub(point(u, inside-dv))
		return point(u, v), unit(down.Cross(right))
	})
}

// Lathe turns a profile of (radius, height) points about +Y. It faces outward where the profile
// runs downward, and a repeated point makes a crease. Texture coordinates are in metres.
func Lathe(sides int, profile ...mgl32.Vec2) scene.Primitive {
	last := len(profile) - 1
	var widest float32
	along := make([]float32, len(profile))
	for i, p := range profile {
		widest, along[i] = max(widest, p.X()), along[max(i-1, 0)]+p.Sub(profile[max(i-1, 0)]).Len()
	}
	p := Patch(sides, last, func(u, v float32) (mgl32.Vec3, mgl32.Vec3) {
		i := int(v*float32(last) + 0.5)
		slope := unit(profile[i].Sub(profile[max(i-1, 0)]).Vec3(0)).Add(unit(profile[min(i+1, last)].Sub(profile[i]).Vec3(0)))
		turn := mgl32.Rotate3DY(2 * math.Pi * u)
		return turn.Mul3x1(mgl32.Vec3{0, profile[i].Y(), -profile[i].X()}), turn.Mul3x1(unit(mgl32.Vec3{0, slope.X(), slope.Y()}))
	})
	for i, uv := range p.UV[0] {
		p.UV[0][i] = mgl32.Vec2{uv.X() * 2 * math.Pi * widest, along[i/(sides+1)]}
	}
	return p
}

// Tube returns an open pipe along a path, which gives a centre and a radius for t from 0 to 1.
func Tube(sides, steps int, path func(t float32) (center mgl32.Vec3, radius float32)) scene.Primitive {
	side := mgl32.Vec3{0.48, 0.6, 0.64} // Carried from ring to ring, so that the pipe does not twist.
	return Patch(sides, steps, func(u, v float32) (mgl32.Vec3, mgl32.Vec3) {
		center, radius := path(v)
		behind, _ := path(max(v-0.01, 0))
		ahead, _ := path(min(v+0.01, 1))
		axis := unit(ahead.Sub(behind))
		side = unit(side.Sub(axis.Mul(side.Dot(axis))))
		normal := mgl32.QuatRotate(-2*math.Pi*u, axis).Rotate(side)
		return center.Add(normal.Mul(radius)), normal
	})
}

// Rod returns a straight tube.
func Rod(sides int, from, to mgl32.Vec3, radius float32) scene.Primitive {
	return Tube(sides, 1, func(t float32) (mgl32.Vec3, float32) { return from.Add(to.Sub(from).Mul(t)), radius })
}

// unit is Normalize, but leaves zero as it is.
func unit(v mgl32.Vec3) mgl32.Vec3 { return vecmath.UnitOr(v, mgl32.Vec3{}) }
