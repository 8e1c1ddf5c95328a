package engine

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// eastLit is a panorama with one radiance in the half toward +X, and another in the rest.
func eastLit(east, west float32) *hdr.Image {
	m := hdr.NewImage(32, 16)
	for i := range 32 * 16 {
		m.Set(i%32, i/32, grey([]float32{west, east}[i%32/16]))
	}
	return m
}

func TestLightStrengthMultipliesLightsAndTheirReach(t *testing.T) {
	lit := func(factor float32) shot {
		s := shot{world: uniform(0.05), camera: fromAbove}
		place(s.world, matte(grey(0.8)), meshgen.Floor(12), 0, 0, 0)
		place(s.world, glowing(grey(0.5)), meshgen.Floor(0.5), 2, 0.1, 0)
		s.world.Add(scene.Sun(vec3{1, -1, 0}, factor/1024))
		s.world.Add(lamp(vec3{0, 2, 0}, factor/256)) // At a factor of 1, it ends before the floor.
		return s
	}
	s := lit(1)
	for _, c := range []struct {
		strength string
		factor   float32
	}{{"1024", 1024}, {"0", 0}, {"512", 512}} {
		want := lit(c.factor).draw(t)
		s.play(t)
		if _, largest := difference(s.using(plain("light-strength="+c.strength)).draw(t), want); largest != 0 {
			t.Errorf("light-strength=%s is %v from lights that are as strong themselves", c.strength, largest)
		}
	}
}

func TestTheEnvironmentTurnsAndBrightensAsOne(t *testing.T) {
	slow.Frames(t)
	for _, probe := range []bool{false, true} {
		s := shot{world: &scene.Scene{Environment: scene.Environment{Panorama: eastLit(1, 0)}}, camera: fromFront}
		place(s.world, matte(grey(1)), card(1, 1), -1, 0, 0)
		place(s.world, material(grey(1), 1, 0), card(1, 1), 1, 0, 0)
		s.world.Add(scene.Node{Probe: probe, Transform: mgl32.Translate3D(0, 0, 100).Mul4(mgl32.Scale3D(400, 400, 400))})
		// A quarter turn takes the lit half from +X to -Z, behind the cards.
		for _, c := range []struct {
			settings        string
			backdrop, cards float32
		}{
			{"environment-rotation=90", 1, 0},
			{"environment-rotation=-90", 0, 1},
			{"environment-rotation=-90 environment-strength=0.25", 0, 0.25},
			{"environment-rotation=90 environment-strength=0.25", 0.25, 0},
		} {
			m := s.using(plain(c.settings)).draw(t)
			for x, want := range map[float32]float32{-1: c.cards, 0: c.backdrop, 1: c.cards} {
				if got := s.at(m, vec3{x, 0, 0})[1]; mgl32.Abs(got-want) > 0.04 {
					t.Errorf("%s, probe %v: at x = %v there is %v, want %v", c.settings, probe, x, got, want)
				}
			}
		}
	}
}

// Blender's Standard exports were once drawn with light-strength=0.001464, which also dims the other lights.
func TestLightsAreNotDividedBy683Twice(t *testing.T) {
	lit := func(divided bool, lux float32, strength string) shot {
		s := shot{world: uniform(0.05), camera: fromAbove}
		place(s.world, matte(grey(0.8)), meshgen.Floor(12), 0, 0, 0)
		bulb := lamp(vec3{0, 2, 0}, 2)
		bulb.Light.DividedBy683 = divided
		s.world.Add(bulb)
		s.world.Add(scene.Sun(vec3{1, -1, 0}, lux))
		return s.using(plain("light-strength=" + strength))
	}
	for strength, lux := range map[string]float32{"0.001464": 683, "1": 1} {
		if _, largest := difference(lit(true, lux, strength).draw(t), lit(false, 1, "1").draw(t)); largest > 0.02 { // The lamp gives 0.13.
			t.Errorf("at light-strength=%s the picture is off by %v", strength, largest)
		}
	}
}
