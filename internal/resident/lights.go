package resident

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// Light is a light that gives some light, placed in the world.
type Light struct {
	spirv.Light
	Kind                 scene.LightKind
	CastsShadow, Bounces bool
	// OuterAngle is the radians from a spot's axis to its edge, and π for a point light.
	OuterAngle float64
	// Center and Radius are those of a sphere around all that a point or spot light reaches.
	Center mgl32.Vec3
	Radius float32
	// Shadowed says that it had shadow maps in the last frame. Passes keep it up to date.
	Shadowed bool

	node int
}

// faintestLux is where a light with no range is taken to end.
const faintestLux = 0.002

// Strength returns the light's brightest channel.
func (l *Light) Strength() float32 { return max(l.Color[0], l.Color[1], l.Color[2]) }

func (w *World) updateLight(id scene.NodeID, source scene.Light) {
	n := &w.nodes[id.Index()]
	source.Intensity *= w.strengths.lights // Before a range is derived from it.
	if w.source.Inherited(id).Hidden {
		source = scene.Light{}
	}
	light, shines := placeLight(source, w.source.World(id))
	light.node = id.Index()
	switch {
	case shines && n.light == 0:
		w.Lights = append(w.Lights, light)
		n.light = int32(len(w.Lights))
	case shines:
		light.Shadowed = w.Lights[n.light-1].Shadowed
		w.Lights[n.light-1] = light
	case n.light != 0:
		last := w.Lights[len(w.Lights)-1]
		w.Lights[n.light-1], w.nodes[last.node].light = last, n.light
		w.Lights, n.light = w.Lights[:len(w.Lights)-1], 0
	}
}

func placeLight(source scene.Light, toWorld mgl32.Mat4) (l Light, shines bool) {
	l = Light{Kind: source.Kind, CastsShadow: !source.NoShadow, Bounces: source.Bounce && source.Kind == scene.Spot, OuterAngle: math.Pi}
	l.Color = cmp.Or(source.Color, mgl32.Vec3{1, 1, 1}).Mul(source.Intensity)
	if source.Kind == scene.NoLight || !(l.Strength() > 0) {
		return l, false
	}
	l.Position = toWorld.Col(3).Vec3()
	l.Direction = cmp.Or(toWorld.Col(2).Vec3(), mgl32.Vec3{0, 0, 1}).Normalize().Mul(-1)
	if sum := l.Position.LenSqr() + l.Direction.LenSqr(); sum-sum != 0 {
		return l, false
	}
	if l.Range = source.Range; !(l.Range > 0) {
		l.Range = float32(math.Sqrt(float64(l.Strength()) / faintestLux))
	}
	l.Cone, l.Center, l.Radius = mgl32.Vec2{0, 1}, l.Position, l.Range
	if source.Kind == scene.Spot {
		l.OuterAngle = float64(mgl32.DegToRad(mgl32.Clamp(cmp.Or(source.OuterAngle, 45), 0.01, 180)))
		outer := math.Cos(l.OuterAngle)
		scale := 1 / max(math.Cos(float64(mgl32.DegToRad(source.InnerAngle)))-outer, 0.001)
		l.Cone = mgl32.Vec2{float32(scale), float32(-outer * scale)}
		if outer > 0.5 { // The sphere through a narrow cone's tip and rim is the smaller.
			l.Radius = l.Range / float32(2*outer)
			l.Center = l.Position.Add(l.Direction.Mul(l.Radius))
		}
	}
	return l, true
}
