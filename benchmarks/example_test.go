package benchmarks_test

import (
	"context"
	"log"
	"os"
	"time"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/benchmarks"
	"github.com/keel/keel/engine"
)

// A check for a build machine: it fails if over 1% of the frames miss their budget.
func ExampleRun() {
	world, err := gltf.Load("hall.glb")
	if err != nil {
		log.Fatal(err)
	}
	options := benchmarks.Options{
		Setup:    benchmarks.Setup{Config: engine.Config{Width: 1920, Height: 1080}},
		Duration: 20 * time.Second, MaxMissed: new(1.0),
	}
	if err := benchmarks.Run(context.Background(), world, "report", os.Stdout, options); err != nil {
		log.Fatal(err)
	}
}
