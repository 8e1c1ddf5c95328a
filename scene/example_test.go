package scene_test

import (
	"fmt"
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
