// Command jellies draws three balls with one mesh and one material, which moves their vertices by each
// node's own parameters. It writes jellies.png in the current folder, and prints the pixels that each
// ball has there, which a pass of its own counts by their object IDs.
//
// It compiles the material as it starts, which takes glslc.
package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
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

//go:embed wobble.glsl
var files embed.FS

//go:generate go run github.com/keel/keel/cmd/keelglsl -O -Werror count.comp -o count.comp.spv
//go:embed count.comp.spv
var countShader []byte

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func addJellies(world *scene.Scene) (jellies []scene.NodeID, err error) {
	jelly := scene.NewMaterial()
	jelly.Metallic, jelly.Roughness, jelly.ShaderReach = 0, 0.25, 0.1
	jelly.Shader, err = shader.Options{FS: files}.Load("wobble.glsl")
	ball := shape.Sphere(jelly, 0.8)
	for i, appearance := range []scene.Appearance{
		{Tint: mgl32.Vec4{0.8, 0.1, 0.1, 1}},
		{Tint: mgl32.Vec4{0.9, 0.6, 0.05, 1}, Parameters: mgl32.Vec4{0.1, 6}},
		{Tint: mgl32.Vec4{0.1, 0.6, 0.2, 1}, Parameters: mgl32.Vec4{0.05, 14}},
	} {
		jellies = append(jellies, world.Add(scene.Node{Mesh: ball, Appearance: appearance, Transform: mgl32.Translate3D(float32(2*i-2), 0.9, 0)}))
	}
	return jellies, err
}

func run() error {
	floor := scene.NewMaterial()
	floor.BaseColor, floor.Metallic = mgl32.Vec4{0.6, 0.57, 0.5, 1}, 0
	world := &scene.Scene{Environment: scene.Environment{Color: mgl32.Vec3{0.2, 0.24, 0.32}}}
	world.Add(scene.Sun(mgl32.Vec3{-1, -0.8, -0.5}, 2.5))
	world.Add(scene.Node{Mesh: shape.Floor(floor, 40)})
	jellies, err := addJellies(world)
	if err != nil {
		return err
	}
	r, err := engine.New(engine.Config{Width: 640, Height: 360, Settings: settings.Neutral()})
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()

	var pixels [16]uint32
	counts := &engine.PassBuffer{Name: "Counts", Upload: new([16]uint32), ReadBack: &pixels}
	if err := r.SetPasses(engine.CustomPass{
		Name: "count", At: engine.AfterGBuffer, SPIRV: countShader, Threads: engine.SizeOfScene(1),
		Bindings: []engine.PassBinding{engine.ObjectID.Sample(), counts.Modify()},
	}); err != nil {
		return err
	}
	if _, err := r.Preload(context.Background(), world, engine.PreloadOptions{}); err != nil {
		return err
	}
	camera := scene.Camera{Eye: mgl32.Vec3{0, 2.6, 7}, Target: mgl32.Vec3{0, 0.7, 0}, FieldOfView: 34}
	for range 16 {
		world.Advance(time.Second / 60)
		if _, err := r.Render(world, camera, time.Second/60); err != nil {
			return err
		}
	}
	_, errFinish := r.Finish()
	picture, err := r.SDR()
	if err := errors.Join(errFinish, err); err != nil {
		return err
	}
	for i, jelly := range jellies {
		fmt.Printf("jelly %d has %d pixels\n", i+1, pixels[jelly.Index()])
	}
	var file bytes.Buffer
	if err := hdr.EncodeSRGBPNG(&file, picture); err != nil {
		return err
	}
	return os.WriteFile("jellies.png", file.Bytes(), 0o666)
}
