package fluid_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/fluid"
)

func Example() {
	f, err := fluid.New(fluid.Options{Size: mgl32.Vec2{3, 3}})
	if err != nil {
		log.Fatal(err)
	}
	for _, body := range []fluid.Body{
		{Kind: fluid.Lava, Shape: fluid.Shape{Size: mgl32.Vec2{6, 1}}},
		{Kind: fluid.Water, Shape: fluid.Shape{Center: mgl32.Vec2{1.5, 2}, Radius: 0.5}},
	} {
		if _, err := f.Add(body); err != nil {
			log.Fatal(err)
		}
	}
	f.RunTo(0) // In a scene, Scene.AddFluid and Scene.Advance do this.
	f.RunTo(1)
	found := f.Query(fluid.Shape{Radius: 5}).Particles
	fmt.Println(found[fluid.Steam] > 0, found[fluid.Rock] > 0)
	// Output: true true
}
