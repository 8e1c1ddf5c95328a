package engine_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shape"
)

// redBall returns a world with a ball that glows at 8 cd/m².
func redBall(at mgl32.Vec3) *scene.Scene {
	world, red := &scene.Scene{}, scene.NewMaterial()
	red.BaseColor, red.Emissive = mgl32.Vec4{3: 1}, mgl32.Vec3{8, 0, 0}
	world.Add(scene.Node{Mesh: shape.Sphere(red, 0.5), Transform: mgl32.Translate3D(at.Elem())})
	return world
}

// printRed draws a frame of 96×54 pixels, and prints the red light in some of them.
func printRed(draw func(*engine.Renderer) error, pixels ...image.Point) {
	s := settings.Neutral()
	s.GI, s.TracedShadows, s.TAA, s.SSAO, s.SSR, s.ShadowSize = false, false, false, false, false, 256
	r, err := engine.New(engine.Config{Width: 96, Height: 54, Settings: s, Outputs: engine.Linear})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	if err := draw(r); err != nil {
		panic(err)
	}
	picture, err := r.Linear()
	if err != nil {
		panic(err)
	}
	for _, p := range pixels {
		fmt.Printf("%.0f\n", picture.At(p.X, p.Y)[0])
	}
}

func ExampleRenderer_RenderViews() {
	world, dt := redBall(mgl32.Vec3{}), time.Second/60
	first, second := scene.Camera{Eye: mgl32.Vec3{0, 0, 3}}, scene.Camera{Eye: mgl32.Vec3{3, 0, 0}}
	printRed(func(r *engine.Renderer) error {
		width, height := r.Size()
		_, err := r.RenderViews(world, dt,
			engine.Viewport{Camera: first, Area: image.Rect(0, 0, width/2, height)},
			engine.Viewport{Camera: second, Area: image.Rect(width/2, 0, width, height)})
		return err
	}, image.Pt(24, 27), image.Pt(48, 27), image.Pt(72, 27))
	// Output:
	// 8
	// 0
	// 8
}

func ExampleViewport_mirror() {
	world, dt := redBall(mgl32.Vec3{0, 2, -2}), time.Second/60
	camera := scene.Camera{Eye: mgl32.Vec3{0, 2, 2}, FieldOfView: 30} // It looks down, and does not see the ball.
	printRed(func(r *engine.Renderer) error {
		silver := scene.NewMaterial()
		silver.Roughness = 0
		mirror := world.Add(scene.Node{Mesh: shape.Floor(silver, 2)})

		_, err := r.RenderViews(world, dt, engine.Viewport{Camera: camera}, engine.Viewport{Mirror: mirror})
		return err
	}, image.Pt(48, 27))
	// Output: 8
}

func ExampleViewport_portal() {
	world, dt := redBall(mgl32.Vec3{100, -2, 0}), time.Second/60
	camera := scene.Camera{Eye: mgl32.Vec3{0, 3, 0}}
	printRed(func(r *engine.Renderer) error {
		screen := scene.NewMaterial()
		screen.BaseColor, screen.Emissive = mgl32.Vec4{3: 1}, mgl32.Vec3{1, 1, 1}
		screen.EmissiveMap.Image = image.NewNRGBA(image.Rect(0, 0, 60, 60))
		world.Add(scene.Node{Mesh: shape.Floor(screen, 1)}) // A hole that leads 100 m along X.

		exit, beyond := mgl32.Vec3{100, 0, 0}, camera
		beyond.Eye = beyond.Eye.Add(exit)
		beyond = beyond.Through(exit, mgl32.Vec3{0.5, 0, 0}, mgl32.Vec3{0, 0, -0.5})
		_, err := r.RenderViews(world, dt, engine.Viewport{Camera: camera}, engine.Viewport{Camera: beyond, Texture: screen.EmissiveMap.Image})
		return err
	}, image.Pt(48, 27))
	// Output: 8
}
