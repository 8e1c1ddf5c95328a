package water_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/water"
	"github.com/keel/keel/scene"
)

func Example() {
	var world scene.Scene
	harbour := water.Options{WaveHeight: 0.3, Wavelength: 8, Direction: mgl32.Vec2{0, 1}}.Mesh(40, 20)
	world.Add(scene.Node{Mesh: harbour, Transform: mgl32.Translate3D(0, -1, 0)})
	fmt.Println(world.Bounds(), len(harbour.Primitives[0].Positions))
	// Output: {[-20 -1 -10] [20 -1 10]} 3444
}

func TestOddOptionsGiveTheDefaults(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	odd := water.Options{WaveHeight: nan, Wavelength: -1, Direction: mgl32.Vec2{nan, 0}, Color: mgl32.Vec3{nan, 0, 0}, Clarity: inf}
	if got, want := odd.Material(), (water.Options{}).Material(); *got != *want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if n := len(odd.Mesh(1e6, 0).Primitives[0].Positions); n != 257*2 {
		t.Errorf("a mesh of 1,000 km by nothing has %d vertices", n)
	}
}
