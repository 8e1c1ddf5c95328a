package scene_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func Example() {
	var world scene.Scene
	world.Add(scene.Sun(mgl32.Vec3{-0.3, -1, -0.1}, 8))
	cart := world.Add(scene.Node{Name: "cart"})
	lamp, err := world.AddChild(cart, scene.Node{
		Transform: mgl32.Translate3D(0, 2, 0),
		Light:     scene.Light{Kind: scene.Point, Intensity: 20, Range: 8},
	})
	if err != nil {
		log.Fatal(err)
	}

	_ = world.Move(cart, mgl32.Translate3D(5, 0, 0))
	fmt.Println(world.World(lamp).Col(3).Vec3())
	_ = world.Remove(cart)
	fmt.Println(world.SetHidden(lamp, true))
	// Output:
	// [5 2 0]
	// scene: no such node
}

func ExampleScene_Changes() {
	var world scene.Scene
	world.Add(scene.Node{Name: "wall"})
	ball := world.Add(scene.Node{Name: "ball"})
	_, seen := world.Changes(nil, 0)

	_ = world.Move(ball, mgl32.Translate3D(1, 0, 0))
	changed, _ := world.Changes(nil, seen)
	for _, id := range changed {
		node, _ := world.Node(id)
		fmt.Println(node.Name, world.OnlyMoved(id, seen))
	}
	// Output: ball true
}

func ExampleAnimator() {
	// A model is usually loaded from a file. This one's clip lifts its door by 2 m in 1 s.
	var model, world scene.Scene
	model.Animations = []scene.Animation{{Name: "open", Tracks: []scene.Track{{
		Node:        model.Add(scene.Node{Name: "door"}),
		Translation: scene.Curve{Seconds: []float32{0, 1}, Values: []float32{0, 0, 0, 0, 2, 0}},
	}}}}

	gate := world.Insert(&model, scene.Node{})
	door, _ := world.Find(gate, "door")
	if err := world.Animator(gate).Play("open", scene.Playback{Hold: true}); err != nil {
		log.Fatal(err)
	}
	for range 3 {
		world.Advance(time.Second / 2)
		state, _ := world.Animator(gate).State("open")
		fmt.Println(world.World(door).Col(3).Y(), state.Ended)
	}
	// Output:
	// 1 false
	// 2 true
	// 2 true
}

func ExampleScene_AdjustPose() {
	var model, world scene.Scene
	model.Animations = []scene.Animation{{Name: "step", Tracks: []scene.Track{{
		Node:        model.Add(scene.Node{Name: "foot"}),
		Translation: scene.Curve{Seconds: []float32{0, 1}, Values: []float32{0, 0, 0, 4, 0, 0}},
	}}}}
	foot, _ := world.Find(world.Insert(&model, scene.Node{}), "foot")

	for range 3 {
		world.Advance(time.Second / 4)
		// The clip is for level ground. Lift the foot onto a slope of one in two.
		ground := world.Pose(foot).Translation.X() / 2
		_ = world.AdjustPose(foot, mgl32.Translate3D(0, ground, 0))
		fmt.Println(world.World(foot).Col(3).Vec3())
	}
	// Output:
	// [1 0.5 0]
	// [2 1 0]
	// [3 1.5 0]
}

func ExamplePlayback_inPhase() {
	var model, world scene.Scene
	foot := model.Add(scene.Node{})
	stride := func(name string, seconds float32) scene.Animation {
		lift := scene.Curve{Seconds: []float32{0, seconds / 2, seconds}, Values: []float32{0, 0, 0, 0, 0.2, 0, 0, 0, 0}}
		return scene.Animation{Name: name, Tracks: []scene.Track{{Node: foot, Translation: lift}}}
	}
	model.Animations = []scene.Animation{stride("walk", 1), stride("run", 0.5)}

	animator := world.Animator(world.Insert(&model, scene.Node{}))
	_ = animator.Blend("walk", 0.5, scene.Playback{InPhase: true})
	_ = animator.Blend("run", 0.5, scene.Playback{InPhase: true})
	world.Advance(time.Second / 2)
	for _, clip := range animator.Clips() {
		state, _ := animator.State(clip)
		fmt.Println(clip, state.Seconds/state.Duration)
	}
	// Output:
	// walk 0.75
	// run 0.75
}

func ExampleScene_SetLight() {
	var world scene.Scene
	chandelier := world.Add(scene.Node{})
	for _, x := range []float32{-1, 1} {
		_, _ = world.AddChild(chandelier, scene.Node{Transform: mgl32.Translate3D(x, 0, 0), Light: scene.Light{Kind: scene.Point, Intensity: 20}})
	}

	for candle := range world.Children(chandelier) {
		node, _ := world.Node(candle)
		node.Light.Intensity /= 2
		_ = world.SetLight(candle, node.Light)
		fmt.Println(world.Position(candle), world.Light(candle).Intensity)
	}
	// Output:
	// [-1 0 0] 10
	// [1 0 0] 10
}

func ExampleCamera_Ray() {
	camera, screen := scene.Camera{Eye: mgl32.Vec3{0, 5, 5}}, image.Rect(0, 0, 1280, 720)
	start, direction := camera.Ray(image.Pt(900, 500), screen)
	ground := start.Sub(direction.Mul(start.Y() / direction.Y()))
	fmt.Printf("%.1f, %.1f\n", ground.X(), ground.Z())
	fmt.Println(camera.Pixel(ground, screen))
	// Output:
	// 2.4, 1.8
	// (900,500) true
}

// A clip makes a material pulse, by the strength of its emission.
func ExamplePropertyTrack() {
	var world scene.Scene
	ember := scene.NewMaterial()
	world.Animations = []scene.Animation{{Name: "pulse", Properties: []scene.PropertyTrack{{
		Material: ember, Property: "Emissive", Rest: []float32{1, 0.5, 0, 1},
		FirstComponent: 3, Curve: scene.Curve{Seconds: []float32{0, 1, 2}, Values: []float32{0, 40, 0}},
	}}}}
	world.SetTime(0.5)
	fmt.Println(ember.Emissive)
	// Output: [20 10 0]
}
