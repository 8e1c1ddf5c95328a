package shape_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

func Example() {
	clay := scene.NewMaterial()
	clay.BaseColor, clay.Metallic = mgl32.Vec4{0.6, 0.2, 0.1, 1}, 0

	var world scene.Scene
	world.Add(scene.Node{Mesh: shape.Floor(clay, 10)})
	world.Add(scene.Node{Mesh: shape.Sphere(clay, 1), Transform: mgl32.Translate3D(0, 1, 0)})
	fmt.Println(world.Bounds().Max)
	// Output: [5 2 5]
}

// A volume is right only if the mesh is closed, of the right size, and wound outward.
func TestSolidsHoldTheirVolume(t *testing.T) {
	size := mgl32.Vec3{2, 3, 4}
	for name, c := range map[string]struct {
		mesh *scene.Mesh
		want float64
	}{
		"box":            {shape.Box(nil, size), 24},
		"negative bevel": {shape.BevelBox(nil, size, -1), 24},
		"all bevel":      {shape.BevelBox(nil, mgl32.Vec3{2, 2, 2}, 9), 4.0 / 3}, // An octahedron.
		"sphere":         {shape.Sphere(nil, 1), 4 * math.Pi / 3},
		"pyramid":        {shape.Lathe(nil, 4, mgl32.Vec2{0, 3}, mgl32.Vec2{1, 0}, mgl32.Vec2{1, 0}, mgl32.Vec2{}), 2},
		"no profile":     {shape.Lathe(nil, 8), 0},
		"no sides":       {shape.Lathe(nil, -1, mgl32.Vec2{0, 1}, mgl32.Vec2{1, 0}), 0},
	} {
		var volume float64
		for _, p := range c.mesh.Primitives {
			if err := p.Validate(); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			for v := p.Indices; len(v) > 0; v = v[3:] {
				volume += float64(p.Positions[v[0]].Dot(p.Positions[v[1]].Cross(p.Positions[v[2]]))) / 6
			}
		}
		if !(math.Abs(volume-c.want) <= 0.02*c.want) {
			t.Errorf("%s holds %v, want %v", name, volume, c.want)
		}
	}
}
