package engine

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// traced returns a shot of the path tracer's, with so many samples for each pixel.
func traced(world *scene.Scene, camera scene.Camera, samples int, changes ...string) shot {
	return shot{world: world, camera: camera, reference: true, width: 16, height: 16, frames: samples, settings: neutral(changes...)}
}

func meanColor(m *hdr.Image) (sum vec3) {
	for i, x := range m.Pix {
		sum[i%3] += x / float32(m.Width*m.Height)
	}
	return sum
}

// closeUp sees only the 2 cm of a floor that are around the origin.
func closeUp() scene.Camera {
	return scene.Camera{Eye: vec3{0, 0.1, 1e-4}, Target: vec3{}, OrthoHeight: 0.02, Near: 0.01, Far: 1}
}

func TestAWhiteFurnaceStaysWhiteForThePathTracer(t *testing.T) {
	slow.Frames(t)
	coated, solid, frosted := material(grey(1), 0, 0.6), glass(0.5), glass(0.5)
	coated.ClearCoat, solid.Roughness, frosted.Roughness = 1, 0, 0.4
	for name, m := range map[string]*scene.Material{
		"matte": matte(grey(1)), "plastic": material(grey(1), 0, 0.3), "a mirror": material(grey(1), 1, 0), "rough metal": material(grey(1), 1, 0.8),
		"a coat": coated, "glass": solid, "frosted glass": frosted, "a bubble": glass(0),
	} {
		world := uniform(1)
		for _, at := range []vec3{{-0.5, -0.3, 0}, {0.5, -0.3, 0}, {0, 0.55, 0}, {0, 0, -0.85}} { // They light each other.
			place(world, m, meshgen.Sphere(0.49, 12), at.X(), at.Y(), at.Z())
		}
		near(t, name, meanColor(traced(world, scene.Camera{Eye: vec3{0, 0, 3}, FieldOfView: 20}, 32).draw(t)), grey(1), 0.02)
	}
}

// Where every wall gives off 1 and reflects a share r, the radiance is 1 + r + r² + … everywhere.
func TestEveryBounceOfEmittedLightIsCountedOnce(t *testing.T) {
	slow.Frames(t)
	wall, world := matte(vec3{0.2, 0.5, 0.8}), new(scene.Scene)
	wall.Emissive, wall.DoubleSided = grey(1), true
	world.Add(scene.Node{Mesh: meshgen.Mesh(wall, meshgen.Box(1, 1, 1)), Transform: mgl32.Scale3D(2, 5, -3)})
	world.Add(scene.Node{Mesh: meshgen.Mesh(wall, meshgen.Sphere(0.3, 6)), Transform: mgl32.Translate3D(0.3, 0, -0.8)})
	world.Add(skinned(meshgen.Box(0.2, 1, 0.2), world.Add(scene.Node{Transform: mgl32.Translate3D(-0.4, 0, -1)})))
	for _, n := range world.Nodes() {
		if n.Mesh != nil {
			n.Mesh.Primitives[0].Material = wall
		}
	}
	near(t, "the room", meanColor(traced(world, scene.Camera{Target: vec3{0, 0, -1}}, 64).draw(t)), vec3{1.25, 2, 5}, 0.02)
}

func TestThePathTracersLightsAndShadows(t *testing.T) {
	slow.Test(t)
	overhead := func(change func(*scene.Material)) *scene.Material {
		m := matte(vec3{})
		m.DoubleSided = true
		change(m)
		return m
	}
	clear := painted(2, func(int, int) color.NRGBA { return color.NRGBA{} })
	for name, c := range map[string]struct {
		between *scene.Material
		passes  vec3
	}{
		"nothing":         {nil, grey(1)},
		"a board":         {overhead(func(*scene.Material) {}), vec3{}},
		"a hole":          {overhead(func(m *scene.Material) { m.AlphaMode, m.BaseColorMap.Image = scene.AlphaMask, clear }), grey(1)},
		"a blended sheet": {overhead(func(m *scene.Material) { m.AlphaMode, m.BaseColor[3] = scene.AlphaBlend, 0.25 }), grey(0.75)},
		"a tinted pane":   {overhead(func(m *scene.Material) { m.Transmission, m.BaseColor = 1, mgl32.Vec4{0.9, 0.5, 0.1, 1} }), vec3{0.9, 0.5, 0.1}},
	} {
		world := new(scene.Scene)
		place(world, matte(grey(0.5)), meshgen.Floor(1), 0, 0, 0)
		for i := range 6 { // More than it samples at once, and 2 lux in all.
			world.Add(scene.Sun(vec3{0, -1, 0}, 2*float32(i+1)/21))
		}
		if c.between != nil {
			place(world, c.between, meshgen.Floor(1), 0, 1, 0)
		}
		for range 100 { // More than it weighs at once.
			world.Add(lamp(vec3{0, 2, 0}, 0.16))
		}
		near(t, name, meanColor(traced(world, closeUp(), 32).draw(t)), c.passes.Mul(0.5/math.Pi*(2+16.0/4)), 0.02)
	}
}

func TestThePathTracerFindsASunInAPanoramaThatIsTurned(t *testing.T) {
	slow.Test(t)
	const width, height, row, radiance = 128, 64, 16, 5000
	world, polar := new(scene.Scene), math.Pi*(row+0.5)/height
	world.Environment.Panorama = hdr.NewImage(width, height)
	world.Environment.Panorama.Set(3*width/4, row, [3]float32{radiance, radiance, radiance}) // Toward +X.
	place(world, matte(grey(1)), meshgen.Floor(8), 0, 0, 0)
	place(world, matte(vec3{}), meshgen.Box(0.1, 3, 1), 1, 1.5, 0)
	lit := float32(radiance * (2 * math.Pi / width) * (math.Pi / height) * math.Sin(polar) * math.Cos(polar) / math.Pi)
	near(t, "behind the wall", meanColor(traced(world, closeUp(), 4).draw(t)), vec3{}, 0)
	near(t, "with the sun turned away", meanColor(traced(world, closeUp(), 32, "environment-rotation=90").draw(t)), grey(lit), 0.02)
}

func TestThePathTracerStartsAgainWhenLightChangesAndRepeats(t *testing.T) {
	world := new(scene.Scene)
	place(world, matte(grey(1)), meshgen.Floor(1), 0, 0, 0)
	bulb := world.Add(lamp(vec3{0, 1, 0}, 100))
	s := traced(world, closeUp(), 4)
	s.before = func(frame int, _ *shot) {
		if frame == 3 {
			setLight(world, bulb, grey(1), math.Pi)
		}
	}
	near(t, "a dimmed lamp", meanColor(s.draw(t)), grey(1), 0.01)

	s = traced(yard().world, yard().camera, 3)
	if first := s.draw(t); !slices.Equal(first.Pix, s.draw(t).Pix) {
		t.Error("two runs differ")
	}
}

func TestThePathTracerShowsUnlitColoursAndSkyDomes(t *testing.T) {
	dome, world := matte(vec3{0.1, 0.2, 0.4}), uniform(1)
	dome.Unlit, dome.DoubleSided = true, true
	place(world, dome, meshgen.Sphere(20, 8), 0, 0, 0)
	place(world, matte(grey(0.5)), meshgen.Floor(1), 0, 0, 0)
	near(t, "the dome", meanColor(traced(world, scene.Camera{Eye: vec3{0, 1, 0}, Target: vec3{0, 2, 1}}, 1, "exposure=2").draw(t)), vec3{0.1, 0.2, 0.4}, 0.002)
	near(t, "the floor, which the sky still lights", meanColor(traced(world, closeUp(), 4, "exposure=2").draw(t)), grey(2), 0.01)
}

func TestThePathTracerSaysWhatItCannotDraw(t *testing.T) {
	world := uniform(1)
	world.Fog.Density = 0.1
	if warnings := traced(world, fromAbove, 1).play(t).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "leaves out fog") {
		t.Errorf("the warnings are %q", warnings)
	}
	if err := shared.SetView("normal"); !strings.Contains(fmt.Sprint(err), `the path tracer has no view "normal"`) {
		t.Errorf("got %v", err)
	}
	shot{world: world, camera: fromAbove}.play(t)
}
