// Package lights places a scene's lights in the world, alike for the renderer and the baker, and gives
// daylight to a scene that has none.
package lights

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// Light is a light in the world.
type Light struct {
	Position, Direction mgl32.Vec3
	Color               mgl32.Vec3 // In lux or candela.
	Range               float32
	// Extent is the radius of all that gives its light: in metres, or for a sun in radians.
	Extent float32
	// Shape, Across and Breadth are those of a spirv.Light.
	Shape   uint32
	Across  mgl32.Vec3
	Breadth float32
	Pattern
	// Cone is the scale and offset from the cosine off its axis to its strength.
	Cone mgl32.Vec2
	// OuterAngle is the radians from its axis past which it gives nothing.
	OuterAngle float64
	// Center and Radius are those of a sphere around all that a lamp reaches.
	Center mgl32.Vec3
	Radius float32
}

// faintestLux is where a light with no range is taken to end, at an exposure of 1.
const faintestLux = 0.002

// Strength returns the light's brightest channel.
func (l *Light) Strength() float32 { return max(l.Color[0], l.Color[1], l.Color[2]) }

// Place also reports whether the light is of some kind, and is anywhere.
func Place(source scene.Light, toWorld mgl32.Mat4) (l Light, sound bool) {
	l = Light{Color: cmp.Or(source.Color, mgl32.Vec3{1, 1, 1}).Mul(source.Intensity), OuterAngle: math.Pi}
	l.Position = toWorld.Col(3).Vec3()
	l.Direction = cmp.Or(toWorld.Col(2).Vec3(), mgl32.Vec3{0, 0, 1}).Normalize().Mul(-1)
	if sum := l.Position.LenSqr() + l.Direction.LenSqr(); !vecmath.Finite(sum) || source.Kind == scene.NoLight || !(l.Strength() >= 0) {
		return l, false
	}
	l.Across, l.Pattern = squareTo(l.Direction, toWorld.Col(0).Vec3()), PatternOf(source)
	l.takeSize(source)
	if l.Range = source.Range; !(l.Range > 0) {
		l.Range = float32(math.Sqrt(float64(l.Strength()) / faintestLux))
		if source.Kind != scene.Directional {
			l.Range += l.Extent
		}
	}
	l.Cone, l.Center, l.Radius = mgl32.Vec2{0, 1}, l.Position, l.Range
	switch {
	case l.Flat():
		if source.OuterAngle > 0 {
			l.takeCone(source)
		}
		l.OuterAngle = math.Pi / 2 // Rays to its edges leave the cone.
	case l.Profile != nil:
		l.OuterAngle = float64(mgl32.DegToRad(max(l.Profile.Spread(), 0.01)))
	case source.Kind == scene.Spot:
		l.takeCone(source)
	}
	if outer := math.Cos(l.OuterAngle); outer > 0.5 { // The sphere through a narrow cone's tip and rim is the smaller.
		l.Radius = l.Range / float32(2*outer)
		l.Center = l.Position.Add(l.Direction.Mul(l.Radius))
	}
	return l, true
}

func (l *Light) takeCone(source scene.Light) {
	l.OuterAngle = float64(mgl32.DegToRad(mgl32.Clamp(cmp.Or(source.OuterAngle, 45), 0.01, 180)))
	if l.Cookie != nil {
		l.OuterAngle = min(l.OuterAngle, WidestCookie*math.Pi/180)
		l.Across = l.Across.Mul(float32(1 / math.Tan(l.OuterAngle)))
	}
	outer := math.Cos(l.OuterAngle)
	scale := 1 / max(math.Cos(float64(mgl32.DegToRad(source.InnerAngle)))-outer, 0.001)
	l.Cone = mgl32.Vec2{float32(scale), float32(-outer * scale)}
}

// squareTo returns the unit vector at a right angle to an axis that is nearest to another, or any if none is.
func squareTo(axis, near mgl32.Vec3) mgl32.Vec3 {
	if v := near.Sub(axis.Mul(axis.Dot(near))); v.Len() > 1e-4*near.Len() && vecmath.Finite(v.Len()) {
		return v.Normalize()
	}
	return scene.Camera{Target: axis}.View().Row(0).Vec3()
}
