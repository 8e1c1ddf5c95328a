package engine_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shape"
)

func ExampleNew_errors() {
	_, err := engine.New(engine.Config{Width: 1280, Height: 720, Device: "a card that is not installed"})
	fmt.Println(errors.Is(err, engine.ErrNoDevice))
	// Output: true
}

func ExampleRenderer_Capture() {
	r, err := engine.New(engine.Config{Width: 64, Height: 36, View: "base-color"})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	world := &scene.Scene{}
	world.Add(scene.Node{Mesh: shape.Sphere(nil, 1)})

	captures, done := make(chan *engine.Capture, 4), make(chan struct{})
	go func() { // Only this goroutine waits for the GPU.
		defer close(done)
		for c := range captures {
			if picture, err := c.SDR(); err == nil {
				fmt.Println(c.Frame, picture.At(32, 18))
			}
			c.Close()
		}
	}()
	for range 2 {
		if _, err := r.Render(world, scene.Camera{Eye: mgl32.Vec3{0, 0, 3}}, time.Second/60); err != nil {
			panic(err)
		}
		c, err := r.Capture()
		if err != nil {
			panic(err)
		}
		captures <- c
	}
	close(captures)
	<-done
	// Output:
	// 1 {255 255 255 255}
	// 2 {255 255 255 255}
}

func ExampleRenderer_Prepare() {
	r, err := engine.New(engine.Config{Width: 1920, Height: 1080, Settings: settings.Multiplayer()})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	world, next, ready := &scene.Scene{}, settings.Campaign(), make(chan error, 1)
	go func() { ready <- r.Prepare(context.Background(), next) }()
	for err == nil {
		select {
		case err = <-ready:
			if err == nil {
				err = r.SetSettings(next)
			}
		default:
			_, err = r.Render(world, scene.Camera{}, time.Second/60)
		}
	}
}
