//go:build linux && !nowindow && !wayland

package main

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

func TestSplitScreenInAWindow(t *testing.T) {
	slow.Test(t)
	x, w := openWindow(t)
	left, err := engine.New(engine.Config{Width: 20, Height: 30, View: "base-color", Window: w.Surface(), Validate: true})
	check(t, err)
	defer func() { check(t, left.Close()) }()
	right, err := engine.New(engine.Config{Width: 20, Height: 30, View: "base-color", Share: left})
	check(t, err)
	defer func() { check(t, right.Close()) }()

	world := &scene.Scene{}
	for height, paint := range map[float32]mgl32.Vec4{0: {1, 0, 0, 1}, 2: {0, 1, 0, 1}} {
		m := scene.NewMaterial()
		m.BaseColor = paint
		world.Add(scene.Node{Mesh: shape.Floor(m, 100), Transform: mgl32.Translate3D(0, height, 0)})
	}
	show := func(what string, onTheRight func(color.RGBA) bool, renderers ...*engine.Renderer) {
		eventually(t, what, func() bool {
			for _, r := range renderers {
				height := map[*engine.Renderer]float32{left: 1, right: 3}[r]
				_, err := r.Render(world, scene.Camera{Eye: mgl32.Vec3{0, height, 0}}, 0)
				check(t, err)
			}
			w.Poll()
			return isRed(x.at(image.Pt(195, 150))) && onTheRight(x.at(image.Pt(205, 150)))
		})
	}
	if err := left.SetPanes(engine.Pane{Renderer: right}); err == nil || !strings.Contains(err.Error(), "no part of a window") {
		t.Errorf("a pane with no area: %v", err)
	}
	check(t, left.SetPanes(engine.Pane{Renderer: left, Area: image.Rect(0, 0, 200, 300)}, engine.Pane{Renderer: right, Area: image.Rect(200, 0, 400, 300)}))
	show("both views", isGreen, right, left)
	check(t, right.Close())
	show("black in place of the closed one", func(c color.RGBA) bool { return c == color.RGBA{A: 255} }, left)
	check(t, left.SetPanes())
	show("the whole window", isRed, left)
}
