package engine_test

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

func Example_appearance() {
	r, err := engine.New(small())
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	world, blue := &scene.Scene{}, scene.NewMaterial()
	blue.BaseColor = mgl32.Vec4{0, 0, 1, 1}
	crate := world.Add(scene.Node{Mesh: shape.Box(nil, mgl32.Vec3{2, 2, 2})})

	const level, mapOnly scene.LayerMask = 1, 2
	view := camera
	view.Layers = level
	for _, appearance := range []scene.Appearance{
		{Tint: mgl32.Vec4{1, 0, 0, 1}},
		{Material: blue},
		{Outline: color.NRGBA{0, 255, 0, 255}},
		{Layers: mapOnly, NoShadow: true, Unshadowed: true},
	} {
		if err := world.SetAppearance(crate, appearance); err != nil {
			panic(err)
		}
		if _, err := r.Render(world, view, time.Second/60); err != nil {
			panic(err)
		}
		picture, err := r.SDR()
		if err != nil {
			panic(err)
		}
		fmt.Println("on it:", picture.At(8, 8), "beside it:", picture.At(12, 8))
	}
	// Output:
	// on it: {255 0 0 255} beside it: {0 0 0 255}
	// on it: {0 0 255 255} beside it: {0 0 0 255}
	// on it: {255 255 255 255} beside it: {0 255 0 255}
	// on it: {0 0 0 255} beside it: {0 0 0 255}
}

func ExampleRenderer_PickNearest() {
	r, err := engine.New(small())
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	world, vitrine, glass := &scene.Scene{}, &scene.Scene{}, scene.NewMaterial()
	glass.Transmission = 1
	vitrine.Add(scene.Node{Name: "pane", Mesh: shape.Box(glass, mgl32.Vec3{2, 2, 2})})
	world.Insert(vitrine, scene.Node{Name: "vitrine"})
	world.Add(scene.Node{Name: "gem", Mesh: shape.Box(nil, mgl32.Vec3{1, 1, 1})})

	r.PickNearest(image.Pt(8, 8))
	r.Pick(image.Pt(8, 8))
	for range 3 {
		stats, err := r.Render(world, camera, time.Second/60)
		if err != nil {
			panic(err)
		}
		for _, pick := range stats.Picks {
			model, _ := world.Node(world.ModelRoot(pick.Node))
			fmt.Printf("The %s is %.1f m away.\n", model.Name, pick.Distance)
		}
	}
	// Output:
	// The vitrine is 4.0 m away.
	// The gem is 4.5 m away.
}
