// Package windfield is the wind's field, in the form that the CPU and the GPU share.
// shaders/wind.glsl and fx/compile_air.go do the same, and must change with it.
package windfield

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
)

// gusts are waves that run downwind at about 10 m/s. Their pace does not follow the wind's speed,
// or they would race whenever that changed. No two periods have a small common multiple.
var gusts = [4]struct{ hertz, along, across float64 }{ // The last two in cycles a metre.
	{0.113, 0.0107, 0.0041}, {0.293, 0.0283, -0.0171}, {0.731, 0.0697, 0.0533}, {0.419, 0.0431, -0.0619},
}

// Field is the wind at one moment. Whatever grows with time is reduced here, in float64, so that
// float32 serves from then on. The zero Field is calm.
type Field struct {
	// Velocity is the mean. Gusts push along it and Aside, as far as Gusts says.
	Velocity, Aside mgl32.Vec3
	Gusts           float32
	// Gust i stands at Phase[i] + x*PerX[i] + z*PerZ[i] cycles.
	Phase, PerX, PerZ mgl32.Vec4
	// The wind blows Turn of the way from one of the shelter's headings to the next.
	Heading int
	Turn    float32
	Shelter *Shelter
	// Origin is the point of the world that positions are measured from.
	Origin mgl32.Vec3
}

// NewField returns a calm if a number is not finite.
func NewField(velocity mgl32.Vec3, gustiness float32, shelter *Shelter, seconds float64) Field {
	if sum := float64(velocity.LenSqr()+gustiness) + seconds; !vecmath.Finite(sum) || velocity == (mgl32.Vec3{}) {
		return Field{Shelter: shelter}
	}
	angle := math.Atan2(float64(velocity[2]), float64(velocity[0]))
	sin, cos := math.Sincos(angle)
	heading := Headings + angle*Headings/(2*math.Pi)
	f := Field{
		Velocity: velocity, Aside: mgl32.Vec3{-velocity[2], 0, velocity[0]}, Gusts: mgl32.Clamp(gustiness, 0, 1),
		Heading: int(heading) % Headings, Turn: float32(heading - math.Floor(heading)), Shelter: shelter,
	}
	for i, g := range gusts {
		cycles := g.hertz*seconds + 0.37*float64(i)
		f.Phase[i] = float32(cycles - math.Floor(cycles))
		f.PerX[i], f.PerZ[i] = float32(g.across*sin-g.along*cos), float32(-g.along*sin-g.across*cos)
	}
	return f
}

// From returns the same wind, for positions that are measured from another point.
func (f Field) From(origin mgl64.Vec3) Field {
	shift := origin.Sub(vecmath.To64(f.Origin))
	if shift == (mgl64.Vec3{}) || f == (Field{}) {
		return f
	}
	for i := range f.Phase {
		cycles := float64(f.Phase[i]) + shift[0]*float64(f.PerX[i]) + shift[2]*float64(f.PerZ[i])
		f.Phase[i] = float32(cycles - math.Floor(cycles))
	}
	f.Origin = vecmath.To32(origin)
	return f
}

// At returns the air's velocity at a point.
func (f *Field) At(x, y, z float32) (vx, vy, vz float32) {
	a, b := wave(f.Phase[0]+x*f.PerX[0]+z*f.PerZ[0]), wave(f.Phase[1]+x*f.PerX[1]+z*f.PerZ[1])
	c, d := wave(f.Phase[2]+x*f.PerX[2]+z*f.PerZ[2]), wave(f.Phase[3]+x*f.PerX[3]+z*f.PerZ[3])
	open := f.Shelter.openness(x+f.Origin[0], y+f.Origin[1], z+f.Origin[2], f.Heading, f.Turn)
	along, aside := open*(1+f.Gusts*(0.45*a+0.3*b+0.15*c)), open*f.Gusts*(0.25*d+0.1*c)
	return f.Velocity[0]*along + f.Aside[0]*aside, f.Velocity[1] * along, f.Velocity[2]*along + f.Aside[2]*aside
}

// wave is close to a cosine of period 1. Unlike a GPU's cosine, it is as exact as a CPU's.
func wave(cycles float32) float32 {
	t := float32(math.Abs(float64(2*cycles - (2*float32(math.Floor(float64(cycles))) + 1))))
	return t*t*(6-4*t) - 1
}
