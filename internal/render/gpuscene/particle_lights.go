package gpuscene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/scene"
)

// particleLights are the lights that particles carry, in this frame and in the last.
type particleLights struct{ now, before []fx.PointLight }

func (sc *Scene) followParticleLights(on bool) {
	s, room := &sc.particleLights, 0
	s.now, s.before = s.before[:0], s.now
	for node, player := range sc.source.Effects() {
		if room += fx.MaxLights; on && !sc.source.Inherited(node).Hidden {
			s.now = player.Lights(slices.Grow(s.now, room-len(s.now)))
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
