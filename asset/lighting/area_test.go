package lighting

import (
	"errors"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// A sphere that reflects half sends round as much as it takes in, so its walls get a lamp's lumens over their area.
func TestEveryKindOfLampBouncesItsLumens(t *testing.T) {
	slow.Test(t)
	leftHalf := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	leftHalf.Pix = []byte{255, 255, 255, 255, 255, 255, 255, 0}
	for name, c := range map[string]struct {
		light  scene.Light
		lumens float64 // For each candela.
	}{
		"rectangle": {scene.Light{Kind: scene.Rectangle, Width: 1.2, Height: 0.5}, math.Pi},
		"disc":      {scene.Light{Kind: scene.Disc, Radius: 0.7}, math.Pi},
		"sphere":    {scene.Light{Kind: scene.Sphere, Radius: 0.6}, 4 * math.Pi},
		"tube":      {scene.Light{Kind: scene.Tube, Length: 1, Radius: 0.25}, math.Pi * (2*math.Pi*0.25 + 4*math.Pi*0.0625) / (0.5 + math.Pi*0.0625)},
		"cookie":    {scene.Light{Kind: scene.Spot, InnerAngle: 60, OuterAngle: 60, Cookie: leftHalf}, math.Pi / 2},
		"profile":   {scene.Light{Kind: scene.Spot, Profile: scene.NewProfile(func(v, _ float32) float32 { return 180 - v })}, 2 * math.Pi},
	} {
		world := &scene.Scene{}
		walls := place(world, matte(grey(0.5), vec3{}), inward(meshgen.Sphere(1, 16)), vec3{})
		c.light.Intensity = float32(4 * math.Pi * math.Pi / c.lumens)
		world.Add(scene.Node{Light: c.light, Transform: mgl32.HomogRotate3DX(0.4)})
		bake(t, Options{Density: 4, Samples: 64, ProbeSpacing: 4}, world)
		var mean vec3
		for _, p := range []vec3{{0.6, 0.7, 0.3}, {-0.9, 0.1, -0.4}, {0.1, -0.9, 0.4}, {0.3, 0.2, -0.9}} {
			mean = mean.Add(read(world, walls, p, false).light.Mul(0.25))
		}
		near(t, "the bounce of a "+name, mean, grey(1), 0.05)
	}
}

func TestABakedShadowIsAsSoftAsItsLampIsWide(t *testing.T) {
	world := &scene.Scene{}
	floor := place(world, matte(vec3{}, vec3{}), meshgen.Floor(1), vec3{})
	place(world, matte(vec3{}, vec3{}), meshgen.Box(1, 0.01, 1), vec3{-0.5, 2, 0})
	panel := scene.Node{Light: scene.Light{Kind: scene.Rectangle, Width: 0.8, Height: 0.2, Intensity: 1}, Transform: scene.Camera{Eye: vec3{0, 4, 0}}.View().Inv()}
	id := world.Add(panel)
	baked, _ := bake(t, Options{Density: 10, Samples: 4, ProbeSpacing: 4}, world)
	for _, x := range []float32{-0.25, 0, 0.25} {
		got := read(world, floor, vec3{x, 0, 0}, false).shadows[channelOf(world, id)-1]
		if want := 0.5 + x/0.8; mgl32.Abs(got-want) > 0.06 {
			t.Errorf("the shadow at %g is %g, want %g", x, got, want)
		}
	}
	panel.Light.Width = 0.9
	if err := errors.Join(world.Set(id, panel), baked.Apply(world)); !strings.Contains(fmt.Sprint(err), "has another shape") {
		t.Errorf("a wider lamp gives %v", err)
	}
}
