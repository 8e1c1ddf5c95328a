// Command first draws a glTF model, and writes the picture to standard output.
//
//	go run ./examples/first model.glb > model.png
package main

import (
	"log"
	"os"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
)

func main() {
	world := must(gltf.Load(os.Args[1]))
	world.Add(scene.Sun(mgl32.Vec3{-0.3, -1, -0.5}, 8))
	world.Environment.Color = mgl32.Vec3{0.5, 0.6, 0.8}
	camera := world.Overview(16.0 / 9)
	r := must(engine.New(engine.Config{Width: 1280, Height: 720}))
	defer r.Close()
	for range 16 { // Anti-aliasing builds up over frames.
		must(r.Render(world, camera, time.Second/60))
	}
	must(0, hdr.EncodeSRGBPNG(os.Stdout, must(r.SDR())))
}

func init() {
	if len(os.Args) != 2 {
		log.Fatal("usage: first MODEL.glb > PICTURE.png")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
