package geocache_test

import (
	"fmt"
	"log"

	"github.com/keel/keel/asset/geocache"
	"github.com/keel/keel/scene"
)

func ExampleLoad() {
	mesh, err := geocache.Load("testdata/slide.kcache")
	if err != nil {
		log.Fatal(err)
	}
	var world scene.Scene
	brick := world.Add(scene.Node{Mesh: mesh, CacheTiming: scene.CacheTiming{StartSeconds: 10}})
	world.SetTime(11.5)
	fmt.Printf("%g of %g s, at x = %.2f\n", world.CacheTime(brick), mesh.Primitives[0].Cache.Seconds(), world.Bounds().Center().X())
	// Output: 1.5 of 2 s, at x = 1.25
}
