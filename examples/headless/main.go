// Command headless draws without a window, and reads every frame back without stalling the GPU.
// It writes the last to headless.png.
package main

import (
	"bytes"
	"errors"
	"image"
	"log"
	"os"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shape"
)

func main() {
	if err := run(engine.Config{Width: 640, Height: 360, Settings: settings.Neutral()}); err != nil {
		log.Fatal(err)
	}
}

func run(config engine.Config) (err error) {
	r, err := engine.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	const frames = 8
	world, camera := cone(), scene.Camera{Eye: mgl32.Vec3{2, 2, 4}, Target: mgl32.Vec3{0, 0.5, 0}, FieldOfView: 45}
	var waiting []*engine.Capture
	var picture *image.RGBA
	for frame := 1; frame <= frames; frame++ {
		if _, err := r.Render(world, camera, time.Second/60); err != nil {
			return err
		}
		capture, err := r.Capture()
		if err != nil {
			return err
		}
		// Take the frames that have arrived, as a video encoder would. Wait only at the end.
		for waiting = append(waiting, capture); len(waiting) > 0 && (waiting[0].Ready() || frame == frames); waiting = waiting[1:] {
			if picture, err = waiting[0].SDR(); err != nil {
				return err
			}
			waiting[0].Close()
		}
	}

	var file bytes.Buffer
	if err := hdr.EncodeSRGBPNG(&file, picture); err != nil {
		return err
	}
	return os.WriteFile("headless.png", file.Bytes(), 0o666)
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
