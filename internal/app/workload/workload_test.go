package workload

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
)

var someLoad = []Load{{Calm: 3, Peak: 40, Reach: DefaultReach}}

// hall is 20 by 10 by 6 metres around the origin, with a pillar to one side. Its walls face in.
func hall() *scene.Scene {
	walls := meshgen.Box(20, 10, 6)
	slices.Reverse(walls.Indices)
	world := &scene.Scene{}
	world.Add(scene.Node{Mesh: meshgen.Mesh(nil, walls)})
	world.Add(scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Box(1, 1, 1)), Transform: mgl32.Translate3D(4, 0, 2).Mul4(mgl32.Scale3D(1, 10, 1))})
	return world
}

func ball() *scene.Scene {
	world := &scene.Scene{}
	world.Add(scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Sphere(1, 12))})
	return world
}

func lightsOf(world *scene.Scene) (lights []scene.Node) {
	for _, n := range world.Nodes() {
		if n.Light.Intensity > 0 {
			lights = append(lights, n)
		}
	}
	return lights
}

func TestRaysByHand(t *testing.T) {
	solid := newObstacles(hall())
	for _, c := range []struct {
		origin, direction mgl32.Vec3
		want              hit
	}{
		{mgl32.Vec3{0, 1, 0}, mgl32.Vec3{-2, 0, 0}, hit{5, true}},
		{mgl32.Vec3{0, 3, 2}, mgl32.Vec3{1, 0, 0}, hit{3.5, true}},
		{mgl32.Vec3{4, 3, 2}, mgl32.Vec3{1, 0, 0}, hit{0.5, false}},
		{mgl32.Vec3{0, 1, 7}, mgl32.Vec3{0, 0, -1}, hit{4, false}},
		{mgl32.Vec3{0, 1, 7}, mgl32.Vec3{0, 0, 1}, miss},
	} {
		if got := solid.cast(c.origin, c.direction); got.front != c.want.front || !mgl32.FloatEqualThreshold(got.distance, c.want.distance, 1e-5) {
			t.Errorf("from %v along %v: got %v, want %v", c.origin, c.direction, got, c.want)
		}
	}
}

func TestAFrameDependsOnItsNumberAlone(t *testing.T) {
	const frames = 100
	forward, backward := New(hall(), nil, 1.5, frames, someLoad), New(hall(), nil, 1.5, frames, someLoad)
	var cameras []scene.Camera
	var lights [][]scene.Node
	for frame := range frames {
		cameras, lights = append(cameras, forward.Stage(forward.At(frame))), append(lights, lightsOf(forward.world))
	}
	for frame := frames - 1; frame >= 0; frame-- {
		if backward.Stage(backward.At(frame)) != cameras[frame] || !slices.EqualFunc(lightsOf(backward.world), lights[frame], func(a, b scene.Node) bool {
			return a.Light == b.Light && a.Transform == b.Transform
		}) {
			t.Fatalf("frame %d differs when the workload is played backwards", frame)
		}
	}
	if calm, peak := len(lights[0]), len(lights[forward.Peak(0)]); calm != 3 || peak != 40 {
		t.Errorf("%d lights when calm and %d at the peak, want 3 and 40", calm, peak)
	}
	if cameras[0].Eye == cameras[1].Eye || lights[0][0].Transform == lights[1][0].Transform {
		t.Error("the camera or the lights stand still")
	}
}

func TestStagingAllocatesNothingAfterThePeaks(t *testing.T) {
	f := New(hall(), nil, 1.5, 100, someLoad)
	for shot := range f.Shots() {
		f.Stage(f.At(f.Peak(shot)))
	}
	frame := 0
	if allocs := testing.AllocsPerRun(99, func() { f.Stage(f.At(frame)); frame++ }); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
	f.Close()
	if left := lightsOf(f.world); left != nil {
		t.Errorf("Close left %d lights", len(left))
	}
}

func TestABuildingIsFlownWithin(t *testing.T) {
	for _, start := range []*scene.Camera{nil, {Eye: mgl32.Vec3{8, 0, 2}, Target: mgl32.Vec3{-50, 0, 2}}} {
		f := New(hall(), start, 1.5, 100, someLoad)
		for frame := range f.Frames {
			if eye := f.Stage(f.At(frame)).Eye; !f.solid.enclose(eye) {
				t.Fatalf("from %v, frame %d is at %v: outside, or in the pillar", start, frame, eye)
			}
		}
	}
}

func TestAnObjectIsFlownAroundAndLit(t *testing.T) {
	f := New(ball(), nil, 1.5, 100, someLoad)
	var sum mgl32.Vec3
	for shot := range f.Shots() {
		eye := f.Stage(f.At(f.Peak(shot))).Eye
		if sum = sum.Add(eye.Normalize()); eye.Len() < 2 {
			t.Errorf("shot %d is at %v", shot, eye)
		}
		for _, n := range lightsOf(f.world) {
			if gap := n.Transform.Col(3).Vec3().Len() - 1; gap > n.Light.Range {
				t.Errorf("shot %d: a light is %v from the ball, and reaches %v", shot, gap, n.Light.Range)
			}
		}
	}
	if (mgl32.Vec2{sum.X(), sum.Z()}).Len() > 0.2 {
		t.Errorf("the shots lean towards %v", sum)
	}
}

func TestTheScenesCamerasAreShotInOrder(t *testing.T) {
	world := ball()
	world.Add(scene.Node{Name: "near", Camera: &scene.Camera{Eye: mgl32.Vec3{0, 0, 3}}})
	world.Add(scene.Node{Name: "plan", Camera: &scene.Camera{Eye: mgl32.Vec3{0, 5, 0}, OrthoHeight: 3}})
	const portrait = 0.5
	start := world.Cameras()[1].Fit(portrait)
	for first, want := range map[*scene.Camera][]string{nil: {"near", "plan", "near", "plan"}, &start: {"plan", "near", "plan", "near"}} {
		f := New(world, first, portrait, 100, someLoad)
		for shot, name := range want {
			frame, _ := f.Span(shot)
			if c := f.Stage(f.At(frame)); f.Name(shot) != name || name == "plan" && (c.OrthoHeight != 6 || c.Eye != start.Eye) {
				t.Errorf("shot %d is %+v, want %s fitted to the screen", shot, c, name)
			}
		}
		f.Close()
	}
}

func TestAnEmptySceneHasFiniteLights(t *testing.T) {
	f := New(&scene.Scene{}, nil, 1, 16, someLoad)
	f.Stage(f.At(f.Peak(1)))
	lights := lightsOf(f.world)
	if len(lights) != 40 || slices.ContainsFunc(lights, func(n scene.Node) bool { return !(n.Transform.Col(3).Len() < 10) }) {
		t.Errorf("got %+v", lights)
	}
}

func TestSponzaStartsNearItsStandardView(t *testing.T) {
	world, err := gltf.Load(assettest.Path(t, "scene", "Sponza.gltf"))
	if err != nil {
		t.Fatal(err)
	}
	c := New(world, nil, 16.0/9, 100, someLoad).Stage(Moment{})
	if c.Eye.Sub(mgl32.Vec3{9, 1.7, -0.3}).Len() > 1.5 || c.Target.Sub(c.Eye).Normalize().X() > -0.99 {
		t.Errorf("it looks from %v to %v", c.Eye, c.Target)
	}
}
