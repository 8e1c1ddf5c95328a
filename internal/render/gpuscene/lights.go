package gpuscene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/data/fxorigin"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// followExposure lengthens the lamps that have no range as the exposure rises, in steps that double
// them. A new range redraws a lamp's shadows, so under automatic exposure they shorten a step late.
func (sc *Scene) followExposure(exposure float32, automatic bool) {
	step := float32(math.Pow(4, math.Ceil(math.Log2(float64(max(exposure, 1)))/2)))
	if step == sc.lampExposure || automatic && step == sc.lampExposure/4 {
		return
	}
	sc.lampExposure = step
	for i := len(sc.Lights) - 1; i >= 0; i-- {
		id := sc.nodes[sc.Lights[i].Node].id
		if l := sc.source.Light(id); l.Kind != scene.Directional && !(l.Range > 0) {
			sc.updateLight(id)
			sc.Changed = true
		}
	}
}

// LengthenLamps gives them their reach at the highest exposure, until restore.
func (sc *Scene) LengthenLamps() (restore func()) {
	exposure := sc.lampExposure
	sc.followExposure(spirv.MaxAutoExposure, false)
	return func() { sc.followExposure(exposure, false) }
}

// updateLights takes in again all those that shine.
func (sc *Scene) updateLights() {
	for i := len(sc.Lights) - 1; i >= 0; i-- {
		if id := sc.nodes[sc.Lights[i].Node].id; id != (scene.NodeID{}) {
			sc.updateLight(id)
		}
	}
}

func (sc *Scene) updateLight(id scene.NodeID) {
	source := lights.BeforeStrength(sc.source.Light(id), sc.strengths.lights)
	channel, channelRange := sc.followBakedLight(id, source)
	source = lights.ThroughAir(sc.source, id, source)
	source.Intensity *= sc.strengths.lights // Before a range is derived from it.
	sc.ShapedLights = sc.ShapedLights || lights.Shaped(source)
	if sc.source.Inherited(id).Hidden {
		source = scene.Light{}
	}
	light, shines := sc.placeLight(source, sc.World(id))
	light.Node, light.Channel, light.ChannelRange = id.Index(), channel, channelRange
	if shines {
		light.Pattern = sc.patterns.indexOf(light.pattern)
	}
	sc.setLight(light, shines)
}

// setLight adds, replaces or removes the light of its node.
func (sc *Scene) setLight(light Light, shines bool) {
	switch n := &sc.nodes[light.Node]; {
	case shines && n.light == 0:
		sc.Lights = append(sc.Lights, light)
		n.light = int32(len(sc.Lights))
	case shines:
		sc.Lights[n.light-1] = light
	case n.light != 0:
		last := sc.Lights[len(sc.Lights)-1]
		sc.Lights[n.light-1], sc.nodes[last.Node].light = last, n.light
		sc.Lights, n.light = sc.Lights[:len(sc.Lights)-1], 0
	}
}

// particleLights are the lights that particles carry, in this frame and in the last.
type particleLights struct{ now, before []fx.PointLight }

func (sc *Scene) followParticleLights(on bool) {
	s, room := &sc.particleLights, 0
	s.now, s.before = s.before[:0], s.now
	for node, player := range sc.source.Effects() {
		if room += fx.MaxLights; on && !sc.source.Inherited(node).Hidden {
			s.now = fxorigin.Lights(player, sc.Origin, slices.Grow(s.now, room-len(s.now)))
		}
	}
	sc.Changed = sc.Changed || !slices.Equal(s.now, s.before)
	sc.ParticleLights = slices.Grow(sc.ParticleLights[:0], room)
	for _, spark := range s.now {
		source := scene.Light{Kind: scene.Point, Color: spark.Candela, Intensity: sc.strengths.lights, Range: spark.Range, NoShadow: true}
		if light, shines := sc.placeLight(source, mgl32.Translate3D(spark.Position.Elem())); shines && spark.Candela != (mgl32.Vec3{}) {
			sc.ParticleLights = append(sc.ParticleLights, light)
		}
	}
}

// strengths are the settings that alter the light that a scene has.
type strengths struct {
	lights, environment, rotation float32
	baked                         bool
}

// adjust follows a change in those settings, and reports whether there was one.
func (sc *Scene) adjust(with *settings.Settings) bool {
	was := sc.strengths
	sc.strengths = strengths{with.LightStrength, with.EnvironmentStrength, with.EnvironmentRotation, with.BakedLighting && (sc.lighting != nil || sc.hasHadInserted)}
	if sc.strengths.lights != was.lights {
		for id := range sc.source.Nodes() {
			sc.updateLight(id)
		}
	}
	if sc.strengths != was {
		sc.LightingRevision++
	}
	return sc.strengths != was
}
