package gpuscene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// Light is a light that gives some light, placed in the world.
type Light struct {
	spirv.Light
	Kind                 scene.LightKind
	CastsShadow, Bounces bool
	// OuterAngle is the radians from its axis past which it gives nothing.
	OuterAngle float64
	// Center and Radius are those of a sphere around all that a lamp reaches.
	Center mgl32.Vec3
	Radius float32
	// Node is the index of its node.
	Node int

	pattern lights.Pattern
}

// Strength returns the light's brightest channel.
func (l *Light) Strength() float32 { return max(l.Color[0], l.Color[1], l.Color[2]) }

func (sc *Scene) placeLight(source scene.Light, toWorld mgl32.Mat4) (l Light, shines bool) {
	p, sound := lights.Place(source, toWorld)
	if !(source.Range > 0) && sc.lampExposure > 1 {
		source.Range = p.Range * float32(math.Sqrt(float64(sc.lampExposure)))
		p, sound = lights.Place(source, toWorld)
	}
	return Light{
		Light: spirv.Light{
			Position: p.Position, Range: p.Range, InverseRange2: 1 / (p.Range * p.Range), Color: p.Color, Direction: p.Direction, Cone: p.Cone,
			Extent: p.Extent, Shape: p.Shape, Across: p.Across, Breadth: p.Breadth, IgnoredLayers: IgnoredLayers(source.Layers),
		},
		Kind: source.Kind, CastsShadow: !source.NoShadow, Bounces: source.Bounce && source.Kind == scene.Spot,
		OuterAngle: p.OuterAngle, Center: p.Center, Radius: p.Radius, pattern: p.Pattern,
	}, sound && p.Strength() > 0
}

// ToClip returns a view from the light. Its reversed depth ends at the light's range,
// so that the frustum leaves out what lies beyond.
func (l *Light) ToClip(direction mgl32.Vec3, slope float32) mgl32.Mat4 {
	near := min(l.Range/1000, 0.001)
	a := near / (l.Range - near)
	view := scene.Camera{Target: direction}.View().Mul4(mgl32.Translate3D(l.Position.Mul(-1).Elem()))
	return mgl32.Mat4{0: 1 / slope, 5: -1 / slope, 10: a, 11: -1, 14: a * l.Range}.Mul4(view)
}
