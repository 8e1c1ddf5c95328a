package scene_test

import (
	"fmt"
	"log"
	"time"

	"github.com/keel/keel/scene"
)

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
