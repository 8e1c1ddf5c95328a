package engine_test

import (
	"context"
	"fmt"
	"image"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

func small() engine.Config {
	return engine.OnTheTestsDevice(engine.Config{Width: 16, Height: 16, View: "base-color"})
}

// camera sees 4 m each way.
var camera = scene.Camera{Eye: mgl32.Vec3{0, 0, 5}, OrthoHeight: 4}

func ExampleRenderer_Preload() {
	r, err := engine.New(small())
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	menu, level := &scene.Scene{}, &scene.Scene{}
	level.Add(scene.Node{Mesh: shape.Sphere(nil, 1)})

	var held *engine.Preloaded
	loaded := make(chan error, 1)
	go func() {
		var err error
		held, err = r.Preload(context.Background(), level, engine.PreloadOptions{})
		loaded <- err
	}()
	for len(loaded) == 0 { // The menu goes on.
		if _, err := r.Render(menu, camera, time.Second/60); err != nil {
			panic(err)
		}
	}
	if err := <-loaded; err != nil {
		panic(err)
	}
	defer held.Release()
	_, err = r.Render(level, camera, time.Second/60) // It has nothing to load.
	fmt.Println(err)
	// Output: <nil>
}

func ExampleRenderer_Pick() {
	r, err := engine.New(small())
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	world := &scene.Scene{}
	world.Add(scene.Node{Name: "crate", Mesh: shape.Box(nil, mgl32.Vec3{2, 2, 2})})

	r.Pick(image.Pt(8, 8))
	for range 3 { // The answer comes with the frame's statistics, two calls later.
		stats, err := r.Render(world, camera, time.Second/60)
		if err != nil {
			panic(err)
		}
		if node, ok := world.Node(stats.Pick.Node); ok {
			fmt.Printf("Frame %d shows the %s, %.1f m away.\n", stats.Frame, node.Name, stats.Pick.Distance)
		}
	}
	// Output: Frame 1 shows the crate, 4.0 m away.
}

func ExampleRenderer_UpdateMesh() {
	r, err := engine.New(small())
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	world, mesh := &scene.Scene{}, shape.Box(nil, mgl32.Vec3{1, 1, 1})
	world.Add(scene.Node{Mesh: mesh})

	for range 2 {
		if _, err := r.Render(world, camera, time.Second/60); err != nil {
			panic(err)
		}
		picture, err := r.SDR()
		if err != nil {
			panic(err)
		}
		fmt.Println(picture.At(12, 8))

		for i := range mesh.Primitives[0].Positions {
			mesh.Primitives[0].Positions[i][0] *= 3
		}
		if err := r.UpdateMesh(mesh); err != nil {
			panic(err)
		}
	}
	// Output:
	// {0 0 0 255}
	// {255 255 255 255}
}
