// Command outline draws a scene with a pass of its own, which inks the edges that it finds in the
// G-buffer. It writes outline.png in the current folder.
package main

import (
	"bytes"
	_ "embed"
	"log"
	"os"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

//go:generate go run github.com/keel/keel/cmd/keelglsl -O -Werror outline.comp -o outline.comp.spv
//go:embed outline.comp.spv
var shader []byte

// style is the shader's push constants. Change it between frames, and the next one follows.
type style struct {
	Ink           mgl32.Vec3
	Width, Crease float32
}

func outline(s *style) engine.CustomPass {
	return engine.CustomPass{
		Name:      "outline",
		At:        engine.AfterLighting, // Glass goes over the lines, and TAA smooths them.
		SPIRV:     shader,
		Bindings:  []engine.PassBinding{engine.Depth.Sample(), engine.GBufferA.Sample(), engine.SceneColor.Modify()},
		Constants: s,
	}
}

var camera = scene.Camera{Eye: mgl32.Vec3{2, 3.4, 6.5}, Target: mgl32.Vec3{0, 0.2, 0}, FieldOfView: 38}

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
	if err := r.SetPasses(outline(&style{Ink: mgl32.Vec3{0.01, 0.01, 0.02}, Width: 2, Crease: 0.8})); err != nil {
		return err
	}
	world := stillLife()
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
	return os.WriteFile("outline.png", file.Bytes(), 0o666)
}
