package engine

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// porch is a baked floor under a roof, with a lamp that lights only the roof, and a movable ball.
// All that the camera sees of the lamp's light has bounced.
func porch(t *testing.T, sky scene.Environment, candela float32) (shot, scene.NodeID) {
	world, roof := &scene.Scene{Environment: sky}, matte(grey(0.8))
	roof.DoubleSided = true
	place(world, matte(grey(0.8)), meshgen.Floor(4), 0, 0, 0)
	place(world, roof, meshgen.Floor(4), 0, 1.5, 0)
	lamp := world.Add(scene.Node{
		Name: "lamp", Transform: mgl32.Translate3D(0, 0.5, 0).Mul4(mgl32.HomogRotate3DX(1.5708)),
		Light: scene.Light{Kind: scene.Spot, Intensity: candela, Range: 20, InnerAngle: 50, OuterAngle: 60},
	})
	bakeLight(t, world)
	place(world, matte(grey(0.8)), meshgen.Sphere(0.3, 8), porchBall[0], 0.3, 0)
	return shot{world: world, camera: scene.Camera{Eye: vec3{0, 1.2, 0}, OrthoHeight: 4.5}, settings: forBakes()}, lamp
}

var porchBall = vec3{1, 0, 0}

func setLight(world *scene.Scene, id scene.NodeID, color vec3, intensity float32) {
	n, _ := world.Node(id)
	n.Light.Color, n.Light.Intensity = color, intensity
	_ = world.Set(id, n)
}

// scaledBy fails unless the porch's lightmap and probes give a multiple of what they gave.
func (s shot) scaledBy(t *testing.T, what string, before *hdr.Image, factor vec3) {
	t.Helper()
	m := s.draw(t)
	for name, p := range map[string]vec3{"the floor": {}, "the ball": porchBall} {
		was := s.at(before, p)
		if was[0] < 0.05 {
			t.Fatalf("%s had only %v", name, was)
		}
		near(t, name+" with "+what, s.at(m, p), vec3{was[0] * factor[0], was[1] * factor[1], was[2] * factor[2]}, 0.04)
	}
}

// isLive reports whether a shot looks as it does without its bake.
func (s shot) isLive(t *testing.T) bool {
	t.Helper()
	m := s.draw(t)
	s.settings.BakedLighting = false
	_, largest := difference(m, s.draw(t))
	return largest == 0
}

func TestABakeIsScaledWithItsSources(t *testing.T) {
	slow.Test(t)
	s, lamp := porch(t, scene.Environment{}, 20)
	before := s.draw(t)
	s.using(forBakes("light-strength=0.125")).scaledBy(t, "light-strength", before, grey(0.125))
	s.using(forBakes("environment-strength=9")).scaledBy(t, "more of no environment", before, grey(1))
	setLight(s.world, lamp, vec3{1, 0.5, 0}, 40)
	s.scaledBy(t, "another lamp", before, vec3{2, 1, 0})
	check(t, s.world.SetHidden(lamp, true))
	s.scaledBy(t, "the lamp hidden", before, vec3{})

	s, _ = porch(t, scene.Environment{Color: grey(2)}, 0)
	before = s.draw(t)
	s.using(forBakes("environment-strength=3 environment-rotation=70")).scaledBy(t, "the environment's settings", before, grey(3))
	s.world.Environment.Color = vec3{1, 2, 0.5}
	s.scaledBy(t, "another environment", before, vec3{0.5, 1, 0.25})

	s, _ = porch(t, scene.Environment{Color: grey(2)}, 20)
	s.using(forBakes("environment-strength=0.25 light-strength=0.25")).scaledBy(t, "both strengths", s.draw(t), grey(0.25))
}

func TestAStaleBakeGivesWayToLiveLight(t *testing.T) {
	slow.Test(t)
	s, lamp := porch(t, scene.Environment{Color: grey(1)}, 60)
	before := s.draw(t)
	for _, change := range []string{"light-strength=0.01", "environment-strength=0.01", "environment-strength=2"} {
		if !s.using(forBakes(change)).isLive(t) {
			t.Errorf("the bake is in use with %s", change)
		}
		s.scaledBy(t, change+" taken back", before, grey(1))
	}
	n, _ := s.world.Node(lamp)
	if check(t, s.world.Remove(lamp)); !s.isLive(t) {
		t.Error("the bake is in use without its lamp")
	}
	s.world.Add(n)
	s.scaledBy(t, "such a lamp put back", before, grey(1))

	s, lamp = porch(t, scene.Environment{}, 20)
	if s.world.Environment.Color = grey(1); !s.isLive(t) {
		t.Error("a bake of the night is in use by day")
	}
	s.world.Environment.Color = vec3{}
	if check(t, s.world.Move(lamp, mgl32.Translate3D(0, 0.5, 0))); !s.isLive(t) {
		t.Error("the bake is in use with its lamp turned away")
	}
}

// That is how a stage takes a bake that was cooked with --sun.
func TestALightThatIsAddedAfterApplyTakesItsPlaceInTheBake(t *testing.T) {
	slow.Test(t)
	s, lamp := porch(t, scene.Environment{}, 20)
	for id, n := range s.world.Nodes() {
		n.Movable = s.world.World(id).At(0, 3) == porchBall[0]
		check(t, s.world.Set(id, n))
	}
	baked, _, err := lighting.Options{Density: 6, Samples: 24}.Bake(t.Context(), s.world)
	check(t, cmp.Or(err, baked.Apply(s.world)))
	before := s.draw(t)
	n, _ := s.world.Node(lamp)
	check(t, cmp.Or(s.world.Remove(lamp), baked.Apply(s.world)))
	s.scaledBy(t, "no lamp", before, vec3{})
	s.world.Add(n)
	s.scaledBy(t, "the lamp", before, grey(1))
}

func TestABakeKnowsWhereItsPanoramaIsBright(t *testing.T) {
	slow.Test(t)
	// Its two bright sides are opposite, so its mean direction says nothing.
	sides := func(first int, radiance float32) scene.Environment {
		m := hdr.NewImage(16, 8)
		for y := range m.Height {
			m.Set(first, y, grey(radiance))
			m.Set(first+8, y, grey(radiance))
		}
		return scene.Environment{Panorama: m}
	}
	s, _ := porch(t, sides(1, 20), 0)
	before := s.draw(t)
	if !s.using(forBakes("environment-rotation=90")).isLive(t) {
		t.Error("the bake is in use under a panorama that has turned")
	}
	if s.world.Environment = sides(3, 10); !s.isLive(t) {
		t.Error("the bake is in use under another panorama")
	}
	s.using(forBakes("environment-rotation=45")).scaledBy(t, "that one turned to fit", before, grey(0.5))
}

func TestAFlickeringLampDoesNotSwitchTheBakeBackAndForth(t *testing.T) {
	slow.Test(t)
	floors := func(candela float32, flicker ...float32) (seen []vec3) {
		s, lamp := porch(t, scene.Environment{Color: grey(1)}, candela)
		for _, share := range flicker {
			setLight(s.world, lamp, grey(1), share*candela)
			seen = append(seen, s.at(s.draw(t), vec3{}))
		}
		return seen
	}
	weak := floors(1, 1, 0, 2, 0)
	for i, got := range weak {
		near(t, fmt.Sprint("the floor beside a weak lamp, in frame ", i), got, weak[0], 0)
	}
	// A strong one makes the bake stale. From the second time on, the picture stays live.
	for i, got := range floors(60, 1, 0, 1, 0, 1, 0, 1)[3:] {
		near(t, fmt.Sprint("the floor beside a strong lamp, in frame ", 3+i), got, grey(0.8), 0.03)
	}
}

func TestABakeDoesNotShortenALampWithNoRange(t *testing.T) {
	slow.Test(t)
	world := &scene.Scene{}
	place(world, matte(grey(1)), meshgen.Floor(4), 0, 0, 0)
	lamp := world.Add(scene.Node{Transform: mgl32.Translate3D(0, 1, 0), Light: scene.Light{Kind: scene.Point, Intensity: 0.001}})
	bakeLight(t, world)
	setLight(world, lamp, grey(1), 3.1416)
	s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0.9, 0}, OrthoHeight: 4.5}, settings: forBakes()}
	near(t, "the floor", s.at(s.draw(t), vec3{}), grey(1), 0.03)
}
