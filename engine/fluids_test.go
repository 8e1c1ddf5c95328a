package engine

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
)

var everyMix = flag.Bool("every-mix", false, "compare the shaders of all 31 mixes of fluids, which a CPU is slow to compile")

// tank is a fluid that fills the view of fromFront, with its corner at -4, -2.25.
func tank(world *scene.Scene, z float32, bodies ...fluid.Body) (*fluid.Fluid, scene.NodeID) {
	node := world.Add(scene.Node{Transform: mgl32.Translate3D(-4, -2.25, z)})
	f := must(world.AddFluid(node, fluid.Options{Size: mgl32.Vec2{8, 4.5}}))
	for _, b := range bodies {
		must(f.Add(b))
	}
	return f, node
}

// blob is a disc at a place in the world.
func blob(kind fluid.Kind, x, y, radius float32) fluid.Body {
	return fluid.Body{Kind: kind, Shape: fluid.Shape{Center: mgl32.Vec2{x + 4, y + 2.25}, Radius: radius}}
}

// specialised draws a shot once each mix has its own shader.
func (s shot) specialised(t *testing.T) *hdr.Image {
	for s.play(t).AwaitingShaders > 0 && t.Context().Err() == nil {
		continue
	}
	return s.draw(t)
}

func TestEachMixOfFluidsIsDrawnAsByTheShaderForAll(t *testing.T) {
	// The first of each leaves a trail.
	scenes := [][]fluid.Kind{{fluid.Water, fluid.Ice}, {fluid.Lava, fluid.Steam}}
	if *everyMix || effort(0, 1) == 1 {
		scenes = [][]fluid.Kind{{fluid.Steam, fluid.Water, fluid.Lava, fluid.Rock, fluid.Ice}}
	}
	for _, kinds := range scenes {
		world := uniform(0.5)
		place(world, matte(grey(0.3)), card(9, 4), 0, -1.25, -1)
		gone := blob(kinds[0], 3.5, -1.75, 0.3)
		f, _ := tank(world, 0, gone)
		for set := 1; set < 1<<len(kinds); set++ { // A tile for each mix.
			x, y := float32((set-1)%8)-3.5, 1.75-float32((set-1)/8)
			for i, kind := range kinds {
				if sin, cos := math.Sincos(1.26 * float64(i)); set>>i&1 != 0 {
					must(f.Add(blob(kind, x+0.11*float32(cos), y+0.11*float32(sin), 0.09)))
				}
			}
		}
		world.Advance(step)
		f.Remove(gone.Shape)
		world.Advance(3 * step)
		s := shot{world: world, camera: fromFront}
		m := s.specialised(t)
		if _, largest := difference(m, s.using(plain("tile-classes=off")).draw(t)); largest > 0 {
			t.Errorf("%v differ by up to %g", kinds, largest)
		}
		wall := s.at(m, vec3{-3.8, -2.2, 0})
		if trail := s.at(m, vec3{3.5, -1.75, 0}); trail.Sub(wall).Len() < 0.01 {
			t.Errorf("%v left no trail: %v on %v", kinds[0], trail, wall)
		}
		f.Remove(fluid.Shape{Radius: 99})
		world.Advance(31 * step)
		if _, largest := difference(s.draw(t), s.withoutFluids(t)); largest > 0 {
			t.Errorf("the trails of %v never fade", kinds)
		}
	}
}

// withoutFluids draws a shot with its fluids hidden.
func (s shot) withoutFluids(t *testing.T) *hdr.Image {
	for node := range s.world.Fluids() {
		check(t, s.world.SetHidden(node, true))
	}
	return s.draw(t)
}

func TestTheTilesViewShowsMixesAndTheirTrails(t *testing.T) {
	world := uniform(0)
	f, _ := tank(world, 0, blob(fluid.Ice, -2.5, 0.75, 0.1), blob(fluid.Ice, 0.5, 0.75, 0.1), blob(fluid.Water, 0.5, 0.75, 0.2))
	s := shot{world: world, camera: fromFront, view: "tiles"}
	f.Remove(fluid.Shape{Radius: 99}, fluid.Water)
	for _, mixed := range []float32{1<<fluid.Ice | 1<<fluid.Water, 1 << fluid.Ice} {
		m := s.draw(t)
		for x, want := range map[float32]float32{-2.5: 1 << fluid.Ice, 0.5: mixed, 2.5: 0} {
			if got := float32(int(s.at(m, vec3{x, 0.75, 0})[0]) / 4); got != want {
				t.Errorf("the mix at %g is %g, want %g", x, got, want)
			}
		}
		world.Advance(31 * step)
	}
}

func TestFluidsStandInTheGBuffer(t *testing.T) {
	world := uniform(0)
	place(world, glowing(vec3{0, 1, 0}), card(0.5, 0.5), -2, 0, 2)
	place(world, glowing(vec3{0, 0, 1}), card(9, 9), 0, 0, -2)
	tank(world, 1, blob(fluid.Lava, -2, 0, 1.2))
	tank(world, -1, blob(fluid.Rock, -1, 0, 1.2), blob(fluid.Rock, 2, 0, 1))
	nan := float32(math.NaN())
	for _, changes := range []string{"geometry=raster scale=1", "geometry=raster scale=0.5", "geometry=compute scale=0.5"} {
		for _, camera := range []scene.Camera{fromFront, {Eye: vec3{1, 1, 8}, FieldOfView: 35}} {
			s := shot{world: world, camera: camera, settings: plain(changes, "tile-classes=off"), view: "depth", debug: debug{Poison: &nan}}
			m := s.draw(t)
			for what, p := range map[string]vec3{"a card in front": {-2, 0, 2}, "lava before rock": {-1.2, 0, 1}, "rock": {2, 0, -1}, "the wall": {0.6, 1.6, -2}} {
				near(t, changes+": the depth of "+what, s.at(m, p), grey(-camera.View().Mul4x1(p.Vec4(1)).Z()), 0.003)
			}
		}
	}

	s := shot{world: world, camera: fromFront, settings: plain("tile-classes=off")}
	dark := s.draw(t)
	if lava := s.at(dark, vec3{-2.6, 0, 0}); lava[0] < 0.5 || lava[0] > 5 || lava[1] > lava[0]/4 || s.at(dark, vec3{2, 0, 0}) != (vec3{}) {
		t.Errorf("in the dark, lava is %v and rock %v", lava, s.at(dark, vec3{2, 0, 0}))
	}
	world.Add(scene.Sun(vec3{-1, 0, -0.3}, 10))
	lit := s.draw(t)
	if toward, away := s.at(lit, vec3{2.95, 0, 0})[0], s.at(lit, vec3{1.05, 0, 0})[0]; toward < 0.1 || away > toward/3 {
		t.Errorf("rock's edge is %g toward the sun, and %g away from it", toward, away)
	}
	near(t, "lava with fluids=off", s.at(s.using(plain("fluids=off")).draw(t), vec3{-2.6, 0, 0}), vec3{0, 0, 1}, 0.01)
}

func TestFluidsHaveVelocitiesAndUnsettleTAA(t *testing.T) {
	world, drop := uniform(1), blob(fluid.Water, 0, 0, 1)
	drop.Velocity = mgl32.Vec2{7.5, 0}
	f, node := tank(world, 0, drop)
	s := shot{world: world, camera: fromFront, settings: plain("tile-classes=off"), view: "velocity", frames: 2}
	s.before = func(frame int, _ *shot) {
		world.Advance(step)
		check(t, world.Move(node, mgl32.Translate3D(-4, -2.25+0.25*float32(frame), 0)))
	}
	// At 16 pixels a metre, it flows 2 to the right, and is carried 4 up.
	near(t, "the velocity", s.at(s.draw(t), vec3{0.2, 0.2, 0}), vec3{2, -3.9, 0}, 0.04)

	s = shot{world: world, camera: fromFront, settings: neutral("tile-classes=off"), frames: 9}
	s.before = func(frame int, _ *shot) {
		if frame == 7 {
			f.Remove(fluid.Shape{Radius: 99})
			f.RunTo(9)
		}
	}
	if m := s.draw(t); slices.Min(m.Pix) < 0.98 {
		t.Errorf("water that has gone still darkens the sky to %g", slices.Min(m.Pix))
	}
}
