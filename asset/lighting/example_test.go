package lighting_test

import (
	"context"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

func ExampleOptions_Bake() {
	world := &scene.Scene{}
	world.Add(scene.Sun(mgl32.Vec3{1, -2, 0}, 8))
	world.Add(scene.Node{Name: "floor", Mesh: shape.Floor(nil, 2)})
	world.Add(scene.Node{Name: "ball", Mesh: shape.Sphere(nil, 0.2), Movable: true})

	baked, report, err := lighting.Options{Samples: 16}.Bake(context.Background(), world)
	if err != nil {
		log.Fatal(err)
	}
	if err := baked.Apply(world); err != nil {
		log.Fatal(err)
	}
	for _, n := range report.Nodes {
		fmt.Printf("%s: %g m² at %g texels a metre\n", n.Name, n.Area, report.Density)
	}
	// Output: floor: 4 m² at 16 texels a metre
}
