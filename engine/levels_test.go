package engine

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// bakedRoom is a shut box of 3 m, whose walls reflect half and give a colour. All in it gets twice that.
func bakedRoom(t *testing.T, color vec3) *scene.Scene {
	room, walls := uniform(50), matte(grey(0.5))
	walls.Emissive, walls.DoubleSided = color, true
	place(room, walls, meshgen.Box(3, 3, 3), 0, 1.5, 0)
	bakeLight(t, room)
	return room
}

func standingAt(x, degrees float32) scene.Node {
	return scene.Node{Transform: mgl32.Translate3D(x, 0, 0).Mul4(mgl32.HomogRotate3DY(mgl32.DegToRad(degrees)))}
}

func TestBakedRoomsComeAndGoWhileFramesGoOn(t *testing.T) {
	slow.Test(t)
	red, blue := vec3{1, 0.25, 0}, vec3{0, 0.25, 1}
	redRoom, blueRoom := bakedRoom(t, red), bakedRoom(t, blue)
	s := shot{world: uniform(50), camera: scene.Camera{Eye: vec3{0, 2.5, 0}, OrthoHeight: 4.5}, settings: forBakes()}
	// Each ball is within the grids of both rooms, which stand wall to wall.
	leftBall, rightBall, leftFloor, rightFloor := vec3{-0.45, 0, 0.5}, vec3{0.45, 0, 0.5}, vec3{-2, 0, -1}, vec3{2, 0, -1}
	for _, p := range []vec3{leftBall, rightBall} {
		place(s.world, matte(grey(1)), meshgen.Sphere(0.2, 8), p[0], 1, p[2])
	}
	next := func(what string, left, right vec3) uint64 {
		t.Helper()
		must(shared.Render(s.world, s.camera, step))
		m := must(shared.Linear())
		// A ball that is out of doors takes the other room's probes, from which its wall hides a part of the sky.
		besideAWall := func(p, want, got vec3) bool {
			return left != right && p[2] > 0 && want == grey(50) && got[1] > 35 && got[1] < 50
		}
		for p, want := range map[vec3]vec3{leftBall: left, leftFloor: left, rightBall: right, rightFloor: right} {
			if got := s.at(m, p); got.Sub(want).Len() > 0.06*want.Len() && !besideAWall(p, want, got) {
				t.Errorf("%s, %v is %v; want %v", what, p, got, want)
			}
		}
		check(t, shared.device.WaitIdle())
		return shared.device.UsedBytes()
	}
	s.play(t)
	var emptied [3]uint64
	for lap := range emptied {
		held := must(shared.Preload(t.Context(), redRoom, PreloadOptions{}))
		compiled := shared.device.Compilations()
		first := s.world.Insert(redRoom, standingAt(-1.51, 0))
		next("with one room", red.Mul(2), grey(50))
		held.Release()
		second := s.world.Insert(blueRoom, standingAt(1.51, 90))
		next("with two", red.Mul(2), blue.Mul(2))
		check(t, s.world.SetHidden(second, true))
		next("with the second hidden", red.Mul(2), grey(50))
		check(t, s.world.SetHidden(second, false))
		check(t, s.world.Move(first, standingAt(1.51, 180).Transform))
		check(t, s.world.Move(second, standingAt(-1.51, 270).Transform))
		next("once they have changed places", blue.Mul(2), red.Mul(2))
		check(t, s.world.Remove(second))
		next("with the second removed", grey(50), red.Mul(2))
		check(t, s.world.Remove(first))
		next("with none", grey(50), grey(50))
		if emptied[lap] = next("a frame later", grey(50), grey(50)); shared.device.Compilations() != compiled {
			t.Error("a frame compiled what Preload had not")
		}
	}
	if emptied[2] != emptied[1] {
		t.Errorf("the device holds %d bytes after each lap", emptied)
	}
}

func TestALevelsLightTurnsAndScalesWithIt(t *testing.T) {
	slow.Test(t)
	level := &scene.Scene{}
	place(level, matte(grey(0.5)), meshgen.Floor(3), 0, 0, 0)
	place(level, glowing(grey(4)), meshgen.Quad(vec3{}, vec3{0, 0, -1.5}, vec3{0, 1, 0}), -1.5, 1, 0)
	bakeLight(t, level)
	place(level, matte(grey(1)), meshgen.Sphere(0.6, 8), 0.3, 0.7, 0)
	draw := func(toWorld mgl32.Mat4, size float32) shot {
		s := shot{world: &scene.Scene{}, settings: forBakes()}
		s.world.Insert(level, scene.Node{Transform: toWorld})
		s.camera = scene.Camera{Eye: toWorld.Mul4x1(mgl32.Vec4{0, 5, 0, 1}).Vec3(), Target: toWorld.Col(3).Vec3(), Up: toWorld.Col(2).Vec3(), OrthoHeight: 4.5 * size}
		return s
	}
	plain := draw(mgl32.Ident4(), 1)
	want := plain.draw(t)
	if lit, dark := plain.at(want, vec3{-0.15, 0, 0})[0], plain.at(want, vec3{0.8, 0, 0})[0]; !(lit > 0.2 && lit > 3*dark) {
		t.Fatalf("the ball's sides are %v and %v", lit, dark)
	}
	moved := mgl32.Translate3D(70, -9, 20).Mul4(mgl32.HomogRotate3D(2, vec3{0.6, 0, 0.8})).Mul4(mgl32.Scale3D(3, 3, 3))
	if db := psnr(draw(moved, 3).draw(t), want); db < 40 {
		t.Errorf("the moved level is at %.1f dB", db)
	}
}

// Both levels give their first channel of shadows to another light.
func TestALightHasOnlyTheBakedShadowsOfItsOwnLevels(t *testing.T) {
	slow.Test(t)
	shaded := func(light scene.Node) *scene.Scene {
		level, roof := &scene.Scene{}, matte(vec3{})
		roof.DoubleSided = true
		place(level, matte(grey(1)), meshgen.Floor(2), 0, 0, 0)
		place(level, roof, meshgen.Floor(1), 0, 1, 0)
		id := level.Add(light)
		bakeLightWith(t, lighting.Options{Density: 10, Samples: 8}, level)
		if light.Light.Kind == scene.Directional {
			check(t, level.Remove(id))
		}
		return level
	}
	sun := scene.Sun(vec3{0, -1, 0}, math.Pi)
	bySun, byLamp := shaded(sun), shaded(lamp(vec3{0, 40, 0}, 1600*math.Pi/4))
	s := shot{world: &scene.Scene{}, camera: scene.Camera{Eye: vec3{0, 0.9, 0}, OrthoHeight: 4.5}, settings: forBakes("shadows=off")}
	s.world.Add(sun)
	s.draw(t)
	s.world.Insert(bySun, standingAt(-2.5, 0))
	s.world.Insert(bySun, standingAt(0, 90))
	s.world.Insert(byLamp, standingAt(2.5, 0))
	m := s.draw(t)
	for x, under := range map[float32]float32{-2.5: 0.25, 0: 0.25, 2.5: 1} {
		near(t, fmt.Sprint("the floor under the roof at ", x), s.at(m, vec3{x, 0, 0}), grey(under), 0.03)
		near(t, fmt.Sprint("the open floor at ", x), s.at(m, vec3{x, 0, 0.85}), grey(1.25), 0.03)
	}
}

func TestOneLevelGoesStaleByItself(t *testing.T) {
	slow.Test(t)
	level, _ := porch(t, scene.Environment{Color: grey(1)}, 60)
	want := level.at(level.draw(t), vec3{})
	s := shot{world: uniform(1), camera: scene.Camera{Eye: vec3{0, 1.2, 0}, OrthoHeight: 9}, settings: forBakes()}
	s.world.Insert(level.world, standingAt(-4, 90))
	east := standingAt(4, 0)
	east.Name = "east"
	lamp, _ := s.world.Find(s.world.Insert(level.world, east), "lamp")
	check(t, s.world.Remove(lamp))
	warnings, m := s.play(t).Warnings, must(shared.Linear())
	near(t, "the level that is whole", s.at(m, vec3{-4, 0, 0}), want, 0.05)
	near(t, "the level without its lamp", s.at(m, vec3{4, 0, 0}), grey(0.8), 0.03)
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "east: the baked lighting is stale") {
		t.Errorf("the warnings are %q", warnings)
	}
}

// addBooth adds a white floor under a ceiling of some colour, which is all that its probe sees above it.
func addBooth(world *scene.Scene, x float32, color vec3) {
	place(world, matte(grey(1)), meshgen.Floor(0.6), x, 0, 0)
	place(world, glowing(color), meshgen.Quad(vec3{}, vec3{0.3, 0, 0}, vec3{0, 0, 0.3}), x, 0.02, 0)
	world.Add(scene.Node{Probe: true, Transform: mgl32.Translate3D(x, 0.01, 0).Mul4(mgl32.Scale3D(0.5, 0.1, 0.5))})
}

func TestMoreThanEightProbesEachLightTheirOwnBox(t *testing.T) {
	slow.Frames(t)
	const booths = 10
	s := shot{world: uniform(0), camera: scene.Camera{Eye: vec3{0, 0.015, 0}, Near: 0.001, OrthoHeight: 4.5}}
	x, color := func(i int) float32 { return 0.7*float32(i) - 3.5 }, func(i int) vec3 { return vec3{1 + float32(i), 11 - float32(i), 1} }
	for i := range booths {
		addBooth(s.world, x(i), color(i))
	}
	m := s.draw(t)
	for i := range booths {
		near(t, fmt.Sprint("booth ", i), s.at(m, vec3{x(i), 0, 0}), color(i), 0.04)
	}

	t.Run("with a time budget, a new one fades in", func(t *testing.T) {
		s.using(plain("budget-ms=1000 scale=1")).play(t)
		addBooth(s.world, x(booths), color(booths))
		var seen []float32
		for start := time.Now(); (seen == nil || seen[len(seen)-1] < 0.96) && time.Since(start) < time.Minute; {
			must(shared.Render(s.world, s.camera, step))
			seen = append(seen, s.at(must(shared.Linear()), vec3{x(booths), 0, 0})[2])
		}
		for i, now := range seen {
			if i < 6 && now != 0 || i > 0 && (now < seen[i-1] || now > seen[i-1]+0.14) || i == len(seen)-1 && now < 0.96 {
				t.Fatalf("its light goes %.2f", seen)
			}
		}
	})
}
