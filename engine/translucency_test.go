package engine

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func glass(thickness float32) *scene.Material {
	m := material(grey(1), 0, 0)
	m.Transmission, m.Thickness = 1, thickness
	return m
}

func TestBlendedSurfacesAreLitAndSorted(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		s := shot{world: &scene.Scene{}, camera: fromFront, settings: plain(scale, "shadows=off")}
		for _, layer := range []struct {
			color vec3
			z     float32
		}{{vec3{0, 1, 0}, 1}, {vec3{1, 0, 0}, 2}, {vec3{0, 0, 1}, 0}, {grey(1), -2}} { // The last is behind the wall.
			m := matte(layer.color)
			m.AlphaMode, m.BaseColor[3] = scene.AlphaBlend, 0.5
			place(s.world, m, card(2, 2), 0, 0, layer.z)
		}
		place(s.world, matte(vec3{}), card(9, 9), 0, 0, -1)
		s.world.Add(scene.Sun(vec3{0, 0, -1}, math.Pi))
		near(t, "the stack", s.at(s.draw(t), vec3{}), vec3{0.5, 0.25, 0.125}, 0.04)
	})
}

func TestALampLightsABlendedSurfaceFarFromAnyOpaqueOne(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: scene.Camera{Eye: vec3{0, 0, 4}}, width: 129, height: 73}
	m := matte(grey(1))
	m.AlphaMode = scene.AlphaBlend
	place(s.world, m, card(2, 2), 0, 0, 0)
	place(s.world, matte(vec3{}), card(99, 99), 0, 0, -20)
	n := lamp(vec3{0, 0, 1}, math.Pi)
	n.Light.Range = 4
	s.world.Add(n)
	near(t, "the card", s.at(s.draw(t), vec3{}), grey(1), 0.03)
}

func TestGlassBendsAndTintsWhatIsBehindIt(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		// At 45 degrees into an IOR of 1.5, a ray turns by 16.9 degrees, and over 3 m moves 0.87 m aside.
		s := shot{world: &scene.Scene{}, camera: fromFront, settings: plain(scale)}
		m := glass(3)
		m.AttenuationColor, m.AttenuationDistance = vec3{1, 0.5, 0.25}, 1.5
		place(s.world, m, meshgen.Quad(vec3{}, vec3{2, 0, -2}, vec3{0, 2, 0}), 0, 0, 0)
		place(s.world, glowing(grey(1)), card(0.5, 9), -0.87, 0, -5)
		through := vec3{1, 0.25, 0.0625}.Mul(1 - 0.042) // Less Schlick's reflection.
		bent := s.draw(t)
		near(t, "the stripe, moved", s.at(bent, vec3{}), through, 0.04)
		near(t, "where it really is", s.at(bent, vec3{-0.87, 0, 0}), vec3{}, 0)

		straight := s.using(plain(scale, "refraction=off")).draw(t)
		near(t, "where it would have moved to", s.at(straight, vec3{}), vec3{}, 0)
		near(t, "it, unmoved", s.at(straight, vec3{-0.87, 0, 0}), through, 0.04)
	})
}

func TestLinesAndPointsAreDrawnInTheirColour(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: fromFront}
	const y = 1.0 / 32 // The middle of a row.
	place(s.world, matte(vec3{1, 0, 0}), scene.Primitive{Topology: scene.Lines, Positions: []vec3{{-3, y, 0}, {3, y, 0}}, Indices: []uint32{0, 1}}, 0, 0, 0)
	place(s.world, nil, scene.Primitive{
		Topology: scene.Points, Positions: []vec3{{y, 1 + y, 0}}, Colors: []mgl32.Vec4{{0, 0, 1, 1}}, Indices: []uint32{0},
	}, 0, 0, 0)
	place(s.world, matte(vec3{}), card(1, 1), 2, 0, 1)
	m := s.draw(t)
	near(t, "the line", s.at(m, vec3{-1, y, 0}), vec3{1, 0, 0}, 0.01)
	near(t, "the line behind a card", s.at(m, vec3{2, y, 0}), vec3{}, 0)
	near(t, "the point", s.at(m, vec3{y, 1 + y, 0}), vec3{0, 0, 1}, 0.01)
}

func TestLinesAndPointsCoverTheSamePixelsAtAnyScale(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: scene.Camera{Target: vec3{0, 0, -1}, FieldOfView: 90}, width: 64, height: 64}
	ends := []uint32{0, 1}
	place(s.world, matte(vec3{1, 0, 0}), scene.Primitive{Topology: scene.Lines, Positions: []vec3{{-0.7, -0.75, -1}, {-0.47, 0.75, -1}}, Indices: ends}, 0, 0, 0)
	// This one goes on behind the camera, so it shows from 8 pixels right of the middle to the edge.
	place(s.world, matte(vec3{0, 1, 0}), scene.Primitive{Topology: scene.Lines, Positions: []vec3{{1, 0.01, -4}, {1, 0.01, 4}}, Indices: ends}, 0, 0, 0)
	place(s.world, matte(vec3{0, 0, 1}), scene.Primitive{Topology: scene.Points, Positions: []vec3{{0.31, 0.52, -1}}, Indices: ends[:1]}, 0, 0, 0)
	for _, size := range []string{"scale=1", "scale=0.5", "upscale=2", "supersample=2"} {
		m := s.using(plain(size)).draw(t)
		var covered vec3
		for i := range s.width * s.height {
			covered = covered.Add(m.At(i%s.width, i/s.width))
		}
		for channel, want := range []float32{32 * mgl32.Vec2{0.23, 1.5}.Len(), 24, 4} {
			near(t, size+": the pixels covered", grey(covered[channel]), grey(want), 0.05)
		}
	}
}

func TestBlendedSurfacesShowBehindAndBeforeGlass(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: fromFront}
	for z, color := range map[float32]vec3{-1: {1, 0, 0}, 1: {0, 1, 0}} {
		m := glowing(color)
		m.AlphaMode, m.BaseColor[3] = scene.AlphaBlend, 0.5
		place(s.world, m, card(2, 2), 0, 0, z)
	}
	place(s.world, glass(0), card(2, 2), 0, 0, 0)
	near(t, "the stack", s.at(s.draw(t), vec3{}), vec3{0.5 * 0.96 * 0.5, 0.5, 0}, 0.04)
}

func TestGlassShowsGlassBehindIt(t *testing.T) {
	s := shot{world: uniform(0), camera: fromFront}
	place(s.world, glowing(grey(1)), card(9, 9), 0, 0, -5)
	wine, frosted := glass(1), glass(0)
	wine.BaseColor, frosted.Roughness = mgl32.Vec4{1, 0.1, 0.1, 1}, 0.6
	place(s.world, glass(0.01), meshgen.Sphere(1.5, 32), -2, 0, 0)
	place(s.world, wine, meshgen.Sphere(0.7, 32), -2, 0, 0)
	place(s.world, frosted, card(3, 3), 2, 0, 1)
	place(s.world, wine, card(1, 3), 2.5, 0, 0)
	m, wanted := s.draw(t), vec3{1, 0.1, 0.1}.Mul(0.96*0.96)
	near(t, "wine in a glass", s.at(m, vec3{-2, 0, 0}), wanted, 0.03)
	near(t, "wine behind frosted glass", s.at(m, vec3{2.5, 0, 0}), wanted, 0.03)
	if edge := s.at(m, vec3{2.03, 0, 0}); edge[1] < 0.25 || edge[1] > 0.7 {
		t.Errorf("its edge is %v, which is not blurred", edge)
	}
}

func TestGlassAndBlendsShowParticlesBehindThem(t *testing.T) {
	s := shot{world: uniform(0), camera: fromFront}
	solid := glass(0.1)
	solid.BaseColor = mgl32.Vec4{1, 0.5, 0.25, 1}
	place(s.world, solid, card(2, 4), -2, 0, 0)
	place(s.world, film(vec3{0, 0, 1}, 0.5), card(2, 4), 2, 0, 0)
	for _, p := range []vec3{{-2, 1, -1}, {-2, -1, 1}, {2, 1, -1}, {2, -1, 1}} {
		emit(s.world, lookingLike(puff(1, 1, vec3{1, 1, 0}, 0.5), fx.Look{Glow: 1}), p[0], p[1], p[2])
	}
	m := s.draw(t)
	near(t, "one behind the glass", s.at(m, vec3{-2, 1, 0}), vec3{0.5, 0.25, 0}.Mul(0.96), 0.02)
	near(t, "one before it", s.at(m, vec3{-2, -1, 0}), vec3{0.5, 0.5, 0}, 0.02)
	near(t, "one behind the blend", s.at(m, vec3{2, 1, 0}), vec3{0.25, 0.25, 0.5}, 0.02)
	near(t, "one before it", s.at(m, vec3{2, -1, 0}), vec3{0.5, 0.5, 0.25}, 0.02)
}

func TestABallOfGlassIsALens(t *testing.T) {
	slow.Test(t)
	s := shot{world: uniform(0), camera: scene.Camera{Eye: vec3{0, 0, 4}, OrthoHeight: 1.2}, settings: withRays("gi=on"), width: 96, height: 54, frames: 2}
	ball := glass(0.1) // Rays find its true thickness.
	ball.AttenuationColor, ball.AttenuationDistance = grey(0.25), 1
	place(s.world, ball, meshgen.Sphere(0.5, 48), 0, 0, 0)
	for x, color := range map[float32]vec3{1: {0, 1, 0}, -1: {1, 0, 0}, -3: {0, 0, 1}} {
		place(s.world, glowing(color), card(2, 2), x, 0, -4)
	}
	m := s.draw(t)
	// A ray that enters at an angle i goes 2R cos r inside, and turns by 2(i - r). The second lands off the screen.
	for x, color := range map[float32]vec3{0.1: {1, 0, 0}, 0.367: {0, 0, 1}, -0.1: {0, 1, 0}} {
		inside := math.Cos(math.Asin(float64(x) / 0.5 / 1.5))
		near(t, fmt.Sprint("the ball at ", x), s.at(m, vec3{x, 0.01, 0}), color.Mul(0.96*float32(math.Pow(0.25, inside))), 0.05)
	}
}
