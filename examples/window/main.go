//go:build !nowindow

// Command window presents to a window that the program opened. Escape ends it.
package main

import (
	"errors"
	"log"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shape"
	"github.com/keel/keel/window"
)

func main() {
	if err := run(engine.Config{Settings: settings.Multiplayer()}); err != nil {
		log.Fatal(err)
	}
}

func run(config engine.Config) (err error) {
	w, err := window.Open(window.Options{Title: "Keel", Width: config.Width, Height: config.Height})
	if err != nil {
		return err
	}
	defer w.Close()

	// Keel needs only two things of a windowing library: the instance extensions that its surfaces
	// take, and a function that makes one. With SDL, they are SDL_Vulkan_GetInstanceExtensions
	// and SDL_Vulkan_CreateSurface. AwaitRefresh is optional, and keeps a hidden window from blocking on Wayland.
	surface := w.Surface()
	config.Window = &engine.Window{Extensions: surface.Extensions, NewSurface: surface.NewSurface, AwaitRefresh: surface.AwaitRefresh}
	config.Width, config.Height = w.Size()
	r, err := engine.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	world, angle := cone(), 0.0
	for last := time.Now(); err == nil; {
		for _, e := range w.Poll() {
			if e.Kind == window.Quit || e.Kind == window.Press && e.Name == "escape" {
				return nil
			}
		}
		if err := r.Resize(w.Size()); err != nil { // It costs nothing unless the size has changed.
			return err
		}
		dt := time.Since(last)
		last, angle = last.Add(dt), angle+0.3*dt.Seconds()
		eye := mgl32.Vec3{5 * float32(math.Sin(angle)), 2, 5 * float32(math.Cos(angle))}
		_, err = r.Render(world, scene.Camera{Eye: eye, Target: mgl32.Vec3{0, 0.5, 0}, FieldOfView: 45}, dt)
	}
	return err
}

// cone returns a red cone on a floor, under a sun and a blue sky.
func cone() *scene.Scene {
	floor, red := scene.NewMaterial(), scene.NewMaterial()
	floor.BaseColor, floor.Metallic = mgl32.Vec4{0.5, 0.5, 0.5, 1}, 0
	red.BaseColor, red.Metallic, red.Roughness = mgl32.Vec4{0.8, 0.1, 0.05, 1}, 0, 0.4

	world := &scene.Scene{Environment: scene.Environment{Color: mgl32.Vec3{0.3, 0.45, 0.8}}}
	world.Add(scene.Sun(mgl32.Vec3{1, -0.7, -0.2}, 3))
	world.Add(scene.Node{Mesh: shape.Floor(floor, 8)})
	world.Add(scene.Node{Mesh: shape.Lathe(red, 48, mgl32.Vec2{0, 1.5}, mgl32.Vec2{1, 0})})
	return world
}
