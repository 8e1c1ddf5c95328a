package gltf_test

import (
	"context"
	"embed"
	"fmt"
	"log"

	"github.com/keel/keel/asset/gltf"
)

//go:embed testdata/ring-ext.glb
var assets embed.FS

func ExampleOptions_LoadContext() {
	var done float64
	options := gltf.Options{FS: assets, Progress: func(share float64) { done = share }}
	model, err := options.LoadContext(context.Background(), "testdata/ring-ext.glb")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Name, done)
	// Output: ring-ext.glb 1
}
