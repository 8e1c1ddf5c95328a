// Command material draws a ball with a surface function of its own, which burns it away. It writes
// material.png in the current folder.
//
// It compiles the GLSL as it starts, which takes glslc. A game would run `cook shader`, and embed
// ember.kshader instead.
package main

import (
	"bytes"
	"context"
	"embed"
	"log"
	"os"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shape"
)

//go:embed ember.glsl
var files embed.FS

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func burningBall() (_ *scene.Scene, err error) {
	burning, floor := scene.NewMaterial(), scene.NewMaterial()
	burning.BaseColor, burning.Metallic, burning.Roughness = mgl32.Vec4{0.1, 0.45, 0.5, 1}, 0, 0.3
	burning.AlphaMode, burning.DoubleSided = scene.AlphaMask, true
	burning.ShaderParameters = [4]mgl32.Vec4{{8, 1.6, 0.2, 0.15}, {0.25}}
	burning.Shader, err = shader.Options{FS: files}.Load("ember.glsl")
	floor.BaseColor, floor.Metallic = mgl32.Vec4{0.6, 0.57, 0.5, 1}, 0

	world := &scene.Scene{Environment: scene.Environment{Color: mgl32.Vec3{0.2, 0.24, 0.32}}}
	world.Add(scene.Sun(mgl32.Vec3{-1, -0.8, 0.1}, 2.5))
	world.Add(scene.Node{Mesh: shape.Floor(floor, 40)})
	world.Add(scene.Node{Mesh: shape.Sphere(burning, 1), Transform: mgl32.Translate3D(0.8, 1, 0)})
	return world, err
}

func run() error {
	world, err := burningBall()
	if err != nil {
		return err
	}
	r, err := engine.New(engine.Config{Width: 960, Height: 540, Settings: settings.Neutral()})
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	// Without this, the ball would be whole until its pipelines are compiled.
	if _, err := r.Preload(context.Background(), world, engine.PreloadOptions{}); err != nil {
		return err
	}
	world.SetTime(2)
	camera := scene.Camera{Eye: mgl32.Vec3{0, 3.2, 5}, Target: mgl32.Vec3{0, 0.6, 0}, FieldOfView: 34}
	for range 16 {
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
	return os.WriteFile("material.png", file.Bytes(), 0o666)
}
