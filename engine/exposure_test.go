package engine

import (
	"math"
	"testing"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

func autoExposed() shot {
	s := shot{world: &scene.Scene{}, camera: fromFront, settings: plain("shadows=off"), frames: 8}
	s.settings.AutoExposure = true
	return s
}

func TestANearlyBlackBackdropLeavesTheSubjectExposed(t *testing.T) {
	pane := matte(grey(0.5))
	pane.AlphaMode = scene.AlphaBlend
	for name, c := range map[string]struct {
		subject  *scene.Material
		sky      float32
		backdrop *scene.Material
	}{
		"a dark sky":                      {matte(grey(0.5)), 0.001, nil},
		"a dark sky behind a blended one": {pane, 0.001, nil},
		"black cloth":                     {matte(grey(0.5)), 0, matte(grey(0.004))},
	} {
		s := autoExposed()
		s.world.Environment.Color = grey(c.sky)
		s.world.Add(scene.Sun(vec3{0, 0, -1}, 3))
		place(s.world, c.subject, card(1.5, 1.5), 0, 0, 0)
		if c.backdrop != nil {
			place(s.world, c.backdrop, card(9, 9), 0, 0, -1)
		}
		near(t, "before "+name+", the subject", s.at(s.draw(t), vec3{}), grey(0.26), 0.1)
	}
}

func TestABrightWindowDoesNotDarkenTheRoom(t *testing.T) {
	s := autoExposed()
	s.world.Add(scene.Sun(vec3{0, 0, -1}, 1))
	place(s.world, matte(grey(0.5)), card(9, 9), 0, 0, -1)
	place(s.world, glowing(grey(100)), card(1.2, 1.2), 2, 0, 0)
	near(t, "the wall", s.at(s.draw(t), vec3{}), grey(0.26), 0.35)
}

func TestStatsSayWhereTheExposureStands(t *testing.T) {
	s := autoExposed()
	s.world.Add(scene.Sun(vec3{0, 0, -1}, math.Pi/8))
	place(s.world, matte(grey(0.5)), card(9, 9), 0, 0, -1)
	near(t, "automatic, for 1/16 cd/m²", grey(float32(s.play(t).Exposure)), grey(0.26*16), 0.1)
	near(t, "fixed", grey(float32(s.using(plain("shadows=off exposure=-2")).play(t).Exposure)), grey(0.25), 0)
}

func TestALampWithNoRangeReachesAsFarAsTheExposureShows(t *testing.T) {
	for _, metres := range []float32{5, 25} {
		s := autoExposed()
		s.camera = fromAbove
		place(s.world, matte(grey(0.5)), meshgen.Floor(10), 0, 0, 0)
		s.world.Add(lamp(vec3{0, metres, 0}, 1))
		near(t, "at a fixed exposure, the floor", s.at(s.using(plain("shadows=off exposure=10")).draw(t), vec3{}), grey(1024*0.5/math.Pi/(metres*metres)), 0.02)
		if got := s.at(s.draw(t), vec3{})[0]; got < 0.23 || got > 0.33 {
			t.Errorf("%v m under the lamp, automatic exposure shows the floor at %v, want about 0.26", metres, got)
		}
	}
}
