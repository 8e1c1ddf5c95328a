// Package rig moves a camera by hand: it flies, looks around, and orbits, pans and zooms about its
// target. Every motion is in proportion to the distance of the target, so it suits any scale of scene.
package rig

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// Rig is a camera, and the limits of its motion.
type Rig struct {
	scene.Camera
	nearest, furthest float32 // Of the target.
}

// New returns a rig that starts with a camera's view, as a cut. The scene's bounds are measured from the camera's Origin.
func New(c scene.Camera, bounds scene.Box) Rig {
	distance := cmp.Or(c.Target.Sub(c.Eye).Len(), 1)
	size := max(bounds.Radius(), distance)
	r := Rig{c, min(size/1e4, distance), size * 100}
	r.Cut, r.FocusDistance = true, cmp.Or(c.FocusDistance, distance)
	_, _, back := r.axes()
	// glTF gives a camera no target, only a direction, so it turns about the middle of the scene.
	if depth := c.Eye.Sub(bounds.Center()).Dot(back); mgl32.Abs(distance-1) < 1e-3 && depth > r.nearest {
		distance = depth
	}
	r.Target = r.Eye.Sub(back.Mul(distance))
	return r
}

func (r *Rig) axes() (right, up, back mgl32.Vec3) { return r.View().Mat3().Rows() }
func (r *Rig) distance() float32                  { return r.Target.Sub(r.Eye).Len() }

// Fly moves right, straight up and forward, in units of the target's distance.
func (r *Rig) Fly(x, y, z float32) {
	right, _, back := r.axes()
	r.shift(right.Mul(x).Add(mgl32.Vec3{0, y, 0}).Sub(back.Mul(z)).Mul(r.distance()))
}

// Pan drags what is at the target right and down, in heights of the screen.
func (r *Rig) Pan(x, y float32) {
	right, up, _ := r.axes()
	height := cmp.Or(r.OrthoHeight, -2*r.distance()/r.Projection(1)[5])
	r.shift(up.Mul(y).Sub(right.Mul(x)).Mul(height))
}

// shift takes the Origin along on a long flight.
func (r *Rig) shift(by mgl32.Vec3) {
	if r.Eye, r.Target = r.Eye.Add(by), r.Target.Add(by); vecmath.IsFar(vecmath.To64(r.Target)) {
		r.Camera = r.From(vecmath.OriginNear(r.Origin.Add(vecmath.To64(r.Target))))
	}
}

// Zoom multiplies the distance to the target, which comes into focus.
func (r *Rig) Zoom(factor float32) {
	_, _, back := r.axes()
	// Too near a target that is far from the origin, and float32 would lose the direction.
	distance := mgl32.Clamp(r.distance()*factor, max(r.nearest, r.Target.Len()/1e4), r.furthest)
	r.OrthoHeight *= distance / r.distance()
	r.Eye, r.FocusDistance = r.Target.Add(back.Mul(distance)), 0
}

// Look turns the view right and down about the eye, in radians.
func (r *Rig) Look(right, down float32) { r.Target = r.Eye.Sub(r.turned(right, down)) }

// Orbit turns the view right and down about the target, in radians.
func (r *Rig) Orbit(right, down float32) { r.Eye = r.Target.Add(r.turned(right, down)) }

// turned levels the horizon, and returns the way from the target to the eye after a turn that
// stops short of the poles.
func (r *Rig) turned(right, down float32) mgl32.Vec3 {
	const steepest = math.Pi/2 - 0.01
	side, _, back := r.axes()
	r.Up = mgl32.Vec3{}
	yaw := math.Atan2(float64(back.X()), float64(back.Z()))
	pitch := math.Asin(float64(mgl32.Clamp(back.Y(), -1, 1)))
	if math.Abs(pitch) > steepest+0.005 { // Seen from straight above, only the side tells the heading.
		yaw = math.Atan2(float64(-side.Z()), float64(side.X()))
	}
	yaw, pitch = yaw-float64(right), min(max(pitch+float64(down), -steepest), steepest)
	level := math.Cos(pitch)
	return mgl32.Vec3{float32(level * math.Sin(yaw)), float32(math.Sin(pitch)), float32(level * math.Cos(yaw))}.Mul(r.distance())
}
