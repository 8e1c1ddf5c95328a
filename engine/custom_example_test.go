package engine_test

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
)

// One pass finds edges at half size, and another draws them, with the last frame's as a trail.
func ExampleRenderer_SetPasses() {
	r, err := engine.New(engine.Config{Width: 1920, Height: 1080})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	find, _ := os.ReadFile("find.comp.spv")
	draw, _ := os.ReadFile("draw.comp.spv")

	edges := &engine.PassImage{Name: "Edges", Format: engine.R8, Size: engine.SizeOfScene(2)}
	style := &struct{ Ink mgl32.Vec4 }{}
	err = r.SetPasses(engine.CustomPass{
		Name: "find-edges", At: engine.AfterGBuffer, SPIRV: find, Async: true,
		Bindings: []engine.PassBinding{engine.Depth.Sample(), engine.GBufferA.Sample(), edges.Write()},
	}, engine.CustomPass{
		Name: "draw-edges", At: engine.AfterLighting, SPIRV: draw, Constants: style,
		Bindings: []engine.PassBinding{edges.Sample(), edges.Previous(), engine.SceneColor.Modify()},
	})
	if err != nil {
		fmt.Println(err)
	}
	style.Ink = mgl32.Vec4{1, 0, 0, 1} // The next Render uses it.
}

func ExampleUIList() {
	var ui engine.UIList // Pass it to Renderer.SetUI.
	ui.Fill(image.Rect(8, 8, 200, 48), color.NRGBA{0, 0, 0, 160})
	bounds := ui.Text(image.Pt(16, 12), 2, "Score 120", color.NRGBA{255, 255, 255, 255})
	fmt.Println(bounds, len(ui.Commands))
	// Output: (16,12)-(160,44) 1
}

func ExampleTextSize() {
	const words = "GAME OVER\nDrücke Ende"
	var ui engine.UIList
	middle, size := image.Pt(640, 360), engine.TextSize(2, words)
	fmt.Println(size, ui.CenteredText(middle.Sub(image.Pt(0, size.Y/2)), 2, words, color.NRGBA{255, 255, 255, 255}))
	fmt.Println("The G is at", ui.Vertices[0].X)
	// Output:
	// (176,64) (552,328)-(728,392)
	// The G is at 568
}
