package engine

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// atEachScale runs a test at full and at half width.
func atEachScale(t *testing.T, test func(t *testing.T, scale string)) {
	for _, scale := range []string{"scale=1", "scale=0.5"} {
		t.Run(scale, func(t *testing.T) { test(t, scale) })
	}
}

// roofed is a white floor under a sun at 45 degrees, with a 1 m square 2 m up, whose shadow is
// centred on the origin.
func roofed(roof *scene.Material) (shot, scene.NodeID) {
	world := &scene.Scene{}
	place(world, matte(grey(1)), meshgen.Floor(8), 0, 0, 0)
	world.Add(scene.Sun(vec3{1, -1, 0}, math.Pi*math.Sqrt2))
	return shot{world: world, camera: fromAbove}, place(world, roof, meshgen.Floor(1), -2, 2, 0)
}

func TestTheSunCastsShadows(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		s, _ := roofed(matte(grey(1)))
		m := s.using(plain(scale, "shadow-size=1024")).draw(t)
		for _, p := range []vec3{{}, {0.35, 0, 0.35}, {-0.35, 0, -0.35}} {
			near(t, "the shadow", s.at(m, p), vec3{}, 0)
		}
		for _, p := range []vec3{{0.7, 0, 0}, {-0.7, 0, 0}, {0, 0, 0.65}, {3, 0, 2}} {
			near(t, "the floor beside it", s.at(m, p), grey(1), 0.02)
		}
		near(t, "the floor with shadows off", s.at(s.using(plain(scale, "shadows=off")).draw(t), vec3{}), grey(1), 0.02)
	})
}

func TestACutOutCastsItsShape(t *testing.T) {
	roof := matte(grey(1))
	roof.AlphaMode = scene.AlphaMask
	roof.BaseColorMap.Image = painted(16, func(x, _ int) color.NRGBA { return color.NRGBA{A: uint8(x / 8 * 255)} })
	s, _ := roofed(roof)
	m := s.using(plain("shadow-size=1024")).draw(t)
	near(t, "the floor under the hole", s.at(m, vec3{-0.25, 0, 0}), grey(1), 0.02)
	near(t, "the floor under the rest", s.at(m, vec3{0.25, 0, 0}), vec3{}, 0)
}

func TestShadowEdgesStayPutAsTheCameraMoves(t *testing.T) {
	s, _ := roofed(matte(grey(1)))
	place(s.world, matte(grey(1)), meshgen.Floor(100), 0, -1, 0) // So that no one cascade holds the scene.
	s.camera.Eye[1] = 3
	first := s.draw(t)
	const pixels = 3 // Not a whole number of the map's texels.
	s.camera.Eye[0], s.camera.Target[0] = pixels/16.0, pixels/16.0
	second := s.draw(t)
	for x := 48; x < 80; x++ {
		near(t, "the same point of the floor", second.At(x-pixels, 36), first.At(x, 36), 0.02)
	}
}

func TestTheCacheRedrawsOnlyWhatChanged(t *testing.T) {
	s, roof := roofed(matte(grey(1)))
	s.frames = 3
	if n := s.play(t).ShadowMaps; n != 0 {
		t.Errorf("a still frame drew %d maps", n)
	}
	if n := s.using(plain("shadow-cache=off")).play(t).ShadowMaps; n == 0 {
		t.Error("no map was drawn without the cache")
	}
	s.before = func(frame int, _ *shot) { check(t, s.world.Move(roof, mgl32.Translate3D(-2, 2, 0.75*float32(frame)))) }
	cached := s.draw(t)
	near(t, "where the shadow was", s.at(cached, vec3{}), grey(1), 0.02)
	if !slices.Equal(cached.Pix, s.using(plain("shadow-cache=off")).draw(t).Pix) {
		t.Error("the cache changed the image")
	}
}

func TestTheBudgetOfLocalShadowsGoesToTheStrongest(t *testing.T) {
	world := &scene.Scene{}
	place(world, matte(grey(1)), meshgen.Floor(12), 0, 0, 0)
	blocker := matte(grey(1))
	blocker.DoubleSided = true
	for _, side := range []float32{-1, 1} { // Each lamp's shadow lies a metre nearer the middle than it.
		n := lamp(vec3{3 * side, 1, 0}, 2+side)
		n.Light.Range = 2.5
		world.Add(n)
		place(world, blocker, meshgen.Floor(0.3), 2.5*side, 0.5, 0)
	}
	s := shot{world: world, camera: fromAbove}
	for budget, want := range map[string][2]bool{"0": {}, "6": {false, true}, "12": {true, true}} {
		m := s.using(plain("shadow-size=1024 local-shadows=" + budget)).draw(t)
		if got := [2]bool{s.at(m, vec3{-2, 0, 0})[0] < 0.001, s.at(m, vec3{2, 0, 0})[0] < 0.001}; got != want {
			t.Errorf("with %s maps, the weak and the strong lamp have shadows: %v", budget, got)
		}
	}
}

func TestALampInARoomLightsEveryWallWithoutAcne(t *testing.T) {
	world := &scene.Scene{}
	walls := matte(grey(1))
	walls.DoubleSided = true
	place(world, walls, meshgen.Box(4, 4, 4), 0, 0, 0)
	world.Add(lamp(vec3{0.3, -0.2, 0.1}, 5))
	for _, target := range []vec3{{1, 1, 1}, {-1, -1, -1}} {
		s := shot{world: world, camera: scene.Camera{Target: target, FieldOfView: 100}}
		if _, largest := difference(s.draw(t), s.using(plain("shadows=off")).draw(t)); largest > 0.01 {
			t.Errorf("toward %v, shadows change a pixel by %v", target, largest)
		}
	}
}
