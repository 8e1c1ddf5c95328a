package engine

import (
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func TestAnimatedMaterialsShowInEachCopyAndAllocateNothing(t *testing.T) {
	slow.Test(t)
	sign, model := glowing(grey(1)), &scene.Scene{}
	sign.EmissiveMap = scene.Map{Sampler: scene.Sampler{NearestMag: true}, Image: painted(2, func(x, _ int) color.NRGBA {
		return color.NRGBA{R: uint8(255 * (1 - x)), G: uint8(255 * x), A: 255}
	})}
	place(model, sign, card(1, 1), 0, 0, 0)
	ramp := func(values ...float32) scene.Curve { return scene.Curve{Seconds: []float32{0, 4}, Values: values} }
	model.Animations = []scene.Animation{{Name: "scroll", Properties: []scene.PropertyTrack{
		{Material: sign, Property: "Emissive", Rest: []float32{1, 1, 1, 1}, FirstComponent: 3, Curve: ramp(1, 9)},
		{Material: sign, Property: "EmissiveMap.Transform", Rest: []float32{0, 0, 0, 1, 1}, Curve: ramp(0, 1)},
		{Node: model.Add(lamp(vec3{0, 0, -3}, 1)), Property: "Light.Intensity", Curve: ramp(1, 2)},
	}}}
	s := shot{world: uniform(0), camera: fromFront}
	s.world.Insert(model, scene.Node{})
	check(t, s.world.Animator(s.world.Insert(model, scene.Node{Transform: mgl32.Translate3D(2, 0, 0)})).Stop(0))
	for _, c := range []struct {
		seconds float64
		want    vec3
	}{{0, vec3{1, 0, 0}}, {0.5, vec3{2, 0, 0}}, {2, vec3{0, 5, 0}}} {
		s.world.SetTime(c.seconds)
		m := s.draw(t)
		near(t, "the copy that plays", s.at(m, vec3{-0.25, 0, 0}), c.want, 0.02)
		near(t, "the copy at rest", s.at(m, vec3{1.75, 0, 0}), vec3{1, 0, 0}, 0.02)
	}
	if n := testing.AllocsPerRun(2, func() {
		s.world.Advance(step)
		must(shared.Render(s.world, s.camera, step))
	}); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}
