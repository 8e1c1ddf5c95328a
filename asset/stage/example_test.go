package stage_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/keel/keel/asset/stage"
)

func ExampleOptions_Load() {
	files := fstest.MapFS{"yard.toml": {Data: []byte(`
[[light]]
type = "point"
position = [0, 3, 0]
candela = 40
`)}}
	world, err := stage.Options{FS: files}.Load("yard.toml")
	if err != nil {
		log.Fatal(err)
	}
	for id, node := range world.Nodes() {
		fmt.Println(node.Light.Intensity, "cd at", world.World(id).Col(3).Vec3())
	}
	// Output: 40 cd at [0 3 0]
}
