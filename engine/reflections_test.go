package engine

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"

	"github.com/keel/keel/internal/test/slow"
)

func TestAMirrorFloorReflectsTheScreenAndThenTheSky(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		for _, camera := range []scene.Camera{{Eye: vec3{0, 1, 4}}, {Eye: vec3{0, 2, 4}, OrthoHeight: 4.5}} {
			s := shot{world: uniform(0.2), camera: camera, settings: plain(scale, "ssr=on"), frames: 2}
			place(s.world, material(grey(1), 1, 0), meshgen.Floor(20), 0, 0, 0)
			place(s.world, glowing(vec3{1, 0, 0}), card(1.6, 0.6), 0, 0.3, 0)
			place(s.world, glowing(vec3{0, 1, 0}), card(1.6, 0.6), 0, 0.9, 0)
			m := s.draw(t)
			near(t, "the image of the lower card", s.at(m, vec3{0.3, -0.3, 0}), vec3{1, 0, 0}, 0.03)
			near(t, "the image of the upper card", s.at(m, vec3{-0.3, -0.9, 0}), vec3{0, 1, 0}, 0.03)
			near(t, "the floor beside them", s.at(m, vec3{1.3, -0.5, 0}), grey(0.2), 0.03)
			near(t, "the floor beyond them", s.at(m, vec3{0, -1.5, 0}), grey(0.2), 0.03)
			near(t, "the floor without it", s.at(s.using(plain(scale)).draw(t), vec3{0.3, -0.3, 0}), grey(0.2), 0.03)
		}
	})
}

func TestAProbeReflectsItsBoxWithParallax(t *testing.T) {
	slow.Frames(t)
	atEachScale(t, func(t *testing.T, scale string) {
		// A ceiling, green past x = 1, over a mirror that is seen from just under it. Straight up
		// from the probe's centre, all would be red.
		s := shot{world: uniform(0.2), camera: scene.Camera{Eye: vec3{0, 1.9, 0}, OrthoHeight: 9}, settings: plain(scale)}
		place(s.world, material(grey(1), 1, 0), meshgen.Floor(20), 0, 0, 0)
		place(s.world, glowing(vec3{1, 0, 0}), meshgen.Quad(vec3{}, vec3{2.5, 0, 0}, vec3{0, 0, 4}), -1.5, 2, 0)
		place(s.world, glowing(vec3{0, 1, 0}), meshgen.Quad(vec3{}, vec3{1.5, 0, 0}, vec3{0, 0, 4}), 2.5, 2, 0)
		s.world.Add(scene.Node{Probe: true, Transform: mgl32.Translate3D(0, 1, 0).Mul4(mgl32.Scale3D(8, 2, 8))})
		m := s.draw(t)
		near(t, "the floor under the red", s.at(m, vec3{0.5, 0, 1}), vec3{1, 0, 0}, 0.03)
		near(t, "the floor under the green", s.at(m, vec3{1.6, 0, -1}), vec3{0, 1, 0}, 0.03)
		near(t, "the floor outside the box", s.at(m, vec3{5, 0, 0}), grey(0.2), 0.03)
		near(t, "the floor without it", s.at(s.using(plain(scale, "probes=off")).draw(t), vec3{0.5, 0, 1}), grey(0.2), 0.03)
	})
}

func TestAProbeLightsARoomWithItsOwnWalls(t *testing.T) {
	slow.Test(t)
	s := shot{world: uniform(5), camera: scene.Camera{Eye: vec3{0, 0, 1.5}, Target: vec3{0, 0, -1}}}
	walls := glowing(vec3{0.2, 0.4, 0.8})
	walls.DoubleSided = true
	place(s.world, walls, meshgen.Box(4, 4, 4), 0, 0, 0)
	place(s.world, matte(grey(0.5)), card(0.2, 0.2), 0, 0, -1)
	s.world.Add(scene.Node{Probe: true, Transform: mgl32.Scale3D(4, 4, 4)})
	near(t, "the card", s.at(s.draw(t), vec3{0, 0, -1}), walls.Emissive.Mul(0.5), 0.03)
}
