// Command ribbon winds a glowing ribbon around a column, with a pass of its own that rasterises. It
// writes ribbon.png in the current folder, and prints how much of the ribbon was seen.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"log"
	"math"
	"os"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shape"
)

//go:generate go run github.com/keel/keel/cmd/keelglsl -O -Werror ribbon.vert -o ribbon.vert.spv
//go:embed ribbon.vert.spv
var vertexShader []byte

//go:generate go run github.com/keel/keel/cmd/keelglsl -O -Werror ribbon.frag -o ribbon.frag.spv
//go:embed ribbon.frag.spv
var fragmentShader []byte

// ribbon is a pass that draws a path, and counts its fragments. Change the points between frames,
// and the next one follows.
func ribbon(path []mgl32.Vec4, fragments *uint32) engine.CustomPass {
	points, seen := &engine.PassBuffer{Name: "Path", Upload: path}, &engine.PassBuffer{Name: "Seen", ReadBack: fragments}
	return engine.CustomPass{
		Name: "ribbon", At: engine.AfterTranslucency, SPIRV: fragmentShader, Constants: &mgl32.Vec3{3, 0.8, 0.1},
		Bindings: []engine.PassBinding{points.Read(), seen.Modify()},
		Draw:     &engine.PassDraw{SPIRV: vertexShader, Vertices: 6 * (len(path) - 1), Target: engine.SceneColor.Modify(), Blend: true},
	}
}

func helix(points int) (path []mgl32.Vec4) {
	for i := range points {
		share := float32(i) / float32(points-1)
		sin, cos := math.Sincos(8 * math.Pi * float64(share))
		path = append(path, mgl32.Vec4{0.8 * float32(cos), 0.2 + 2*share, 0.8 * float32(sin), 0.25 * share * (1 - share)})
	}
	return path
}

func column() *scene.Scene {
	stone := scene.NewMaterial()
	stone.BaseColor, stone.Metallic = mgl32.Vec4{0.3, 0.32, 0.36, 1}, 0
	world := &scene.Scene{Environment: scene.Environment{Color: mgl32.Vec3{0.05, 0.07, 0.12}}}
	world.Add(scene.Sun(mgl32.Vec3{-1, -0.8, -0.4}, 1.5))
	world.Add(scene.Node{Mesh: shape.Floor(stone, 40)})
	world.Add(scene.Node{Mesh: shape.BevelBox(stone, mgl32.Vec3{0.7, 2.4, 0.7}, 0.03), Transform: mgl32.Translate3D(0, 1.2, 0)})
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
	var fragments uint32
	if err := r.SetPasses(ribbon(helix(256), &fragments)); err != nil {
		return err
	}
	world, camera := column(), scene.Camera{Eye: mgl32.Vec3{2, 2.6, 4.5}, Target: mgl32.Vec3{0, 1.1, 0}, FieldOfView: 38}
	var stats engine.Stats
	for range 16 {
		if stats, err = r.Render(world, camera, time.Second/60); err != nil {
			return err
		}
	}
	fmt.Printf("Frame %d showed %d fragments of the ribbon.\n", stats.Frame, fragments)
	picture, err := r.SDR()
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := hdr.EncodeSRGBPNG(&file, picture); err != nil {
		return err
	}
	return os.WriteFile("ribbon.png", file.Bytes(), 0o666)
}
