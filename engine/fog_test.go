package engine

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"

	"github.com/keel/keel/internal/test/slow"
)

// through is Beer and Lambert's law.
func through(opticalDepth float32) float32 { return float32(math.Exp(-float64(opticalDepth))) }

func TestUniformFogFollowsBeerLambert(t *testing.T) {
	for _, distance := range []float32{0.4, 3, 10, 70, 600} {
		for _, depth := range []float32{0.2, 1, 4} {
			s := shot{world: uniform(0), camera: scene.Camera{Target: vec3{0, 0, -1}, FieldOfView: 60}, settings: plain("fog=on")}
			place(s.world, glowing(vec3{64, 16, 0}), card(4*distance, 4*distance), 0, 0, -distance)
			s.world.Fog.Density = depth / distance
			m := s.draw(t)
			for _, pixel := range [][2]int{{64, 36}, {0, 0}, {100, 71}} {
				slope := vec3{float32(pixel[0]) - 63.5, float32(pixel[1]) - 35.5, 36 * float32(math.Sqrt(3))}
				near(t, fmt.Sprint("a wall at ", distance, " m, in pixel ", pixel), m.At(pixel[0], pixel[1]), vec3{64, 16, 0}.Mul(through(depth*slope.Len()/slope[2])), 0.02)
			}
		}
	}
}

func TestFogLiesOverEverythingAndKeepsEnergy(t *testing.T) {
	world, color := uniform(1), vec3{1, 0.5, 0.25}
	world.Fog = scene.Fog{Density: 0.1, Color: color, Anisotropy: 0.5}
	foggy := func(radiance vec3, distance float32) vec3 {
		return radiance.Mul(through(0.1 * distance)).Add(color.Mul(1 - through(0.1*distance)))
	}
	wall, veil := vec3{0, 2, 0}, glowing(vec3{4, 0, 0})
	veil.AlphaMode, veil.BaseColor[3] = scene.AlphaBlend, 0.5
	pane := glass(0)
	pane.Specular = 0
	place(world, glowing(wall), card(9, 2), 0, 0, 0)
	place(world, veil, card(1, 1), -3, 0, 5)
	place(world, pane, card(1, 1), -1.5, 0, 5)
	emit(world, lookingLike(puff(1, 1, vec3{1, 0, 0}, 0.5), fx.Look{Glow: 3}), 1.5, 0, 5)
	emit(world, lookingLike(puff(1, 1, vec3{1, 0, 0}, 1), fx.Look{Glow: 3, Additive: true}), 3, 0, 5)
	nan := float32(math.NaN())
	for _, changes := range []string{"", "scale=0.5"} {
		s := shot{world: world, camera: fromFront, settings: plain("fog=on", changes), debug: debug{Poison: &nan}}
		m, half := s.draw(t), foggy(wall, 10).Add(foggy(vec3{4, 0, 0}, 5)).Mul(0.5)
		near(t, "the wall", s.at(m, vec3{}), foggy(wall, 10), 0.02)
		near(t, "the sky", s.at(m, vec3{0, 2, 0}), color, 0.02)
		near(t, "a blended surface", s.at(m, vec3{-3, 0, 0}), half, 0.03)
		near(t, "the wall through glass", s.at(m, vec3{-1.5, 0, 0}), foggy(wall, 10), 0.03)
		near(t, "a particle", s.at(m, vec3{1.5, 0, 0}), half, 0.03)
		near(t, "one that adds", s.at(m, vec3{3, 0, 0}), foggy(wall, 10).Add(vec3{4 * through(0.5), 0, 0}), 0.03)
	}
}

func TestHeightFogAndVolumesHaveTheirOpticalDepths(t *testing.T) {
	s := shot{world: uniform(0), camera: fromAbove, settings: plain("fog=on"), width: 256, height: 144}
	place(s.world, glowing(vec3{1, 0, 0}), meshgen.Floor(20), 0, 0, 0)
	s.world.Fog = scene.Fog{Density: 0.2, Height: 1, Falloff: 2}
	air := 0.2 * (1 + 2*(1-through(4.5)))
	s.world.Add(scene.Node{Fog: scene.FogVolume{Density: 0.5}, Transform: mgl32.Translate3D(-3, 4, 0).Mul4(mgl32.Scale3D(2, 3, 2))})
	ball := s.world.Add(scene.Node{Fog: scene.FogVolume{Density: 0.3, Round: true}})
	s.frames, s.before = 2, func(frame int, _ *shot) {
		check(t, s.world.Move(ball, mgl32.Translate3D(2*float32(frame), 5, 0).Mul4(mgl32.Scale3D(4, 2, 8))))
	}
	m := s.draw(t)
	near(t, "the floor", s.at(m, vec3{-1, 0, 0}), vec3{through(air), 0, 0}, 0.02)
	near(t, "under the box", s.at(m, vec3{-3, 0, 0}), vec3{through(air + 1.5), 0, 0}, 0.02)
	near(t, "under the ball", s.at(m, vec3{2, 0, 0}), vec3{through(air + 0.3*2*2/3), 0, 0}, 0.02)

	s.before, s.world.Fog = nil, scene.Fog{Density: float32(math.NaN()), Falloff: -1}
	check(t, s.world.SetHidden(ball, true))
	near(t, "under a hidden ball, in air that is no number", s.at(s.draw(t), vec3{2, 0, 0}), vec3{1, 0, 0}, 0)
}

// shafts is a slab of fog 4 m deep, whose left half is under a black roof.
func shafts(light scene.Node) shot {
	s := shot{world: uniform(0), camera: fromFront, settings: plain("fog=on")}
	s.world.Add(light)
	s.world.Add(scene.Node{Fog: scene.FogVolume{Density: 0.1}, Transform: mgl32.Scale3D(20, 20, 4)})
	s.world.Fog.Anisotropy = 0.5
	place(s.world, matte(grey(0)), meshgen.Box(10, 0.1, 10), -5, 3, 0)
	return s
}

func henyeyGreenstein(g, cosine float64) float64 {
	return (1 - g*g) / (4 * math.Pi * math.Pow(1+g*g-2*g*cosine, 1.5))
}

func TestAShaftIsDarkWhereItIsShadowed(t *testing.T) {
	s := shafts(scene.Sun(vec3{0, -4, 3}, 100))
	check(t, s.world.Move(place(s.world, matte(grey(0)), card(10, 10), 0, 0, 0), mgl32.Translate3D(-5, 8, -4).Mul4(mgl32.HomogRotate3DX(-math.Pi/2))))
	m := s.draw(t)
	near(t, "the sunlit fog", s.at(m, vec3{2, 1, 0}), grey(100*float32(henyeyGreenstein(0.5, 0.6))*(1-through(0.4))), 0.02)
	near(t, "the fog in shadow", s.at(m, vec3{-2, 1, 0}), vec3{}, 0)

	s = shafts(lamp(vec3{0, 4, 0}, 1000))
	m = s.draw(t)
	var want float64
	for z := -1.995; z < 2; z += 0.01 {
		squared := 2*2 + 3*3 + z*z
		want += 1000 / squared * henyeyGreenstein(0.5, z/math.Sqrt(squared)) * math.Exp(-0.1*(2-z)) * 0.1 * 0.01
	}
	near(t, "the lamplit fog", s.at(m, vec3{2, 1, 0}), grey(float32(want)), 0.05)
	near(t, "the fog in the lamp's shadow", s.at(m, vec3{-2, 1, 0}), vec3{}, 0)
}

func TestShaftsAreSteadyWhileTheCameraAndTheScaleChange(t *testing.T) {
	slow.Test(t)
	s := shafts(scene.Sun(vec3{0, -1, 0}, 100))
	for z := float32(-2); z < 2; z += 0.7 { // Slats, which are finer than the slices.
		place(s.world, matte(grey(0)), meshgen.Box(10, 0.1, 0.35), 5, 3, z+0.2)
	}
	var seen []float32
	s.frames, s.before = 30, func(frame int, s *shot) {
		s.camera.Eye[2], s.settings = 10-0.07*float32(frame), neutral("fog=on", []string{"scale=1", "scale=0.6"}[frame/4%2])
	}
	s.settings, s.after = neutral("fog=on"), func(frame int) {
		if frame >= 12 {
			seen = append(seen, s.at(must(shared.Linear()), vec3{2, 0, 0})[1])
		}
	}
	s.play(t)
	open := 100 * float32(henyeyGreenstein(0.5, 0)) * (1 - through(0.4))
	t.Logf("from %.3f to %.3f of the open value", slices.Min(seen)/open, slices.Max(seen)/open)
	if slices.Min(seen) < 0.42*open || slices.Max(seen) > 0.58*open || slices.Max(seen) > 1.1*slices.Min(seen) {
		t.Error("want a steady half")
	}
}
