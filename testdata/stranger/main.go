package main

import (
	"os"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	world := must(gltf.Load(os.Args[1]))
	r := must(engine.New(engine.Config{Width: 64, Height: 36, View: os.Args[2]}))
	defer r.Close()
	must(r.Render(world, scene.Camera{Eye: [3]float32{0, 0, 3}}, 0))
	must(0, hdr.EncodeSRGBPNG(os.Stdout, must(r.SDR())))
}
