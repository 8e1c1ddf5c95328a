package meshlet_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/meshlet"
)

func ExampleBuild() {
	square := meshlet.Mesh{
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
	}
	for _, c := range meshlet.Build(square, meshlet.Options{Simplify: true}).Clusters {
		fmt.Println(c.Triangles, "triangles from", c.Min, "to", c.Max, "facing", c.ConeAxis)
	}
	// Output: 2 triangles from [0 0 0] to [1 1 0] facing [0 0 1]
}
