// Command water draws a shore with Keel's water, which is a custom material that moves its vertices.
// It writes water.png in the current folder.
package main

import (
	"bytes"
	"context"
	"log"
	"os"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/water"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shape"
)

func paint(r, g, b float32) *scene.Material {
	m := scene.NewMaterial()
	m.BaseColor, m.Metallic = mgl32.Vec4{r, g, b, 1}, 0
	return m
}

func shore() *scene.Scene {
	world := &scene.Scene{}
	world.Environment.Sky = scene.Sky{Sun: world.Add(scene.Sun(mgl32.Vec3{0.55, -0.55, 0.6}, 8)), Clouds: 0.3, Ground: mgl32.Vec3{0.02, 0.04, 0.06}}
	world.Add(scene.Node{Mesh: water.Options{Direction: mgl32.Vec2{0.4, 1}}.Mesh(60, 60), Transform: mgl32.Translate3D(0, 0, -22)})

	// The beach slopes down under the water, with a jetty and some stones on it.
	world.Add(scene.Node{Mesh: shape.Floor(paint(0.36, 0.29, 0.19), 70), Transform: mgl32.HomogRotate3DX(-0.17).Mul4(mgl32.Translate3D(0, -0.25, -25))})
	wood := paint(0.25, 0.14, 0.07)
	post, stone := shape.BevelBox(wood, mgl32.Vec3{0.2, 4, 0.2}, 0.02), shape.Sphere(paint(0.3, 0.3, 0.28), 1)
	world.Add(scene.Node{Mesh: shape.BevelBox(wood, mgl32.Vec3{1.5, 0.1, 10}, 0.02), Transform: mgl32.Translate3D(2.6, 0.6, -3)})
	for i := range 10 {
		step := float32(i)
		world.Add(scene.Node{Mesh: post, Transform: mgl32.Translate3D(1.9+1.4*float32(i%2), -1.1, 1-2.2*float32(i/2))})
		size, z := 0.2+0.06*float32(i*7%6), 0.5-0.7*step
		world.Add(scene.Node{Mesh: stone, Transform: mgl32.Translate3D(0.9*float32(i*3%5)-3, 0.17*z-0.25+0.6*size, z).Mul4(mgl32.Scale3D(1.4*size, size, size))})
	}
	return world
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	r, err := engine.New(engine.Config{Width: 960, Height: 540, Settings: settings.Neutral()})
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	world, camera := shore(), scene.Camera{Eye: mgl32.Vec3{-0.5, 2, 5}, Target: mgl32.Vec3{0.3, 0, -3}, FieldOfView: 45}
	// Without this, the water would be flat until its pipelines are compiled.
	if _, err := r.Preload(context.Background(), world, engine.PreloadOptions{}); err != nil {
		return err
	}
	for range 16 {
		world.Advance(time.Second / 60)
		if _, err := r.Render(world, camera, time.Second/60); err != nil {
			return err
		}
	}
	picture, err := r.SDR()
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := hdr.EncodeSRGBPNG(&file, picture); err != nil {
		return err
	}
	return os.WriteFile("water.png", file.Bytes(), 0o666)
}
