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
	// OuterAngle is the radians from a spot's axis to its edge, and π for a point light.
	OuterAngle float64
	// Center and Radius are those of a sphere around all that a point or spot light reaches.
	Center mgl32.Vec3
	Radius float32
	// Shadowed says that it had shadow maps in the last frame. Passes keep it up to date.
	Shadowed bool

	node int
}

// Strength returns the light's brightest channel.
func (l *Light) Strength() float32 { return max(l.Color[0], l.Color[1], l.Color[2]) }

// followExposure lengthens the lamps that have no range as the exposure rises, in steps that double
// them. A new range redraws a lamp's shadows, so under automatic exposure they shorten a step late.
func (w *Scene) followExposure(exposure float32, automatic bool) {
	step := float32(math.Pow(4, math.Ceil(math.Log2(float64(max(exposure, 1)))/2)))
	if step == w.lampExposure || automatic && step == w.lampExposure/4 {
		return
	}
	w.lampExposure = step
	for i := len(w.Lights) - 1; i >= 0; i-- {
		id := w.nodes[w.Lights[i].node].id
		if l := w.source.Light(id); (l.Kind == scene.Point || l.Kind == scene.Spot) && !(l.Range > 0) {
			w.updateLight(id)
			w.Changed = true
		}
	}
}

func (w *Scene) updateLight(id scene.NodeID) {
	n, source := &w.nodes[id.Index()], w.source.Light(id)
	channel, channelRange := w.followBakedLight(id, source)
	source.Intensity *= w.strengths.lights // Before a range is derived from it.
	if w.source.Inherited(id).Hidden {
		source = scene.Light{}
	}
	light, shines := w.placeLight(source, w.source.World(id))
	light.node, light.Channel, light.ChannelRange = id.Index(), channel, channelRange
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

func (w *Scene) placeLight(source scene.Light, toWorld mgl32.Mat4) (l Light, shines bool) {
	p, sound := lights.Place(source, toWorld)
	if !(source.Range > 0) && w.lampExposure > 1 {
		source.Range = p.Range * float32(math.Sqrt(float64(w.lampExposure)))
		p, sound = lights.Place(source, toWorld)
	}
	return Light{
		Light: spirv.Light{Position: p.Position, Range: p.Range, Color: p.Color, Direction: p.Direction, Cone: p.Cone},
		Kind:  source.Kind, CastsShadow: !source.NoShadow, Bounces: source.Bounce && source.Kind == scene.Spot,
		OuterAngle: p.OuterAngle, Center: p.Center, Radius: p.Radius,
	}, sound && p.Strength() > 0
}
