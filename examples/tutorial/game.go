package main

import (
	"fmt"
	"image"
	"image/color"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

type game struct {
	world scene.Scene
	ball  scene.NodeID
	x     float32
	ui    engine.UIList
}

func paint(r, g, b float32) *scene.Material {
	m := scene.NewMaterial()
	m.BaseColor, m.Metallic, m.Roughness = mgl32.Vec4{r, g, b, 1}, 0, 0.5
	return m
}

func newGame() *game {
	g := new(game)
	g.world.Environment.Sky.Sun = g.world.Add(scene.Sun(mgl32.Vec3{-1, -0.6, -0.4}, 8))
	g.world.Add(scene.Node{Mesh: shape.Floor(paint(0.4, 0.4, 0.4), 500)})
	pillar := shape.Box(paint(0.1, 0.3, 0.7), mgl32.Vec3{0.5, 2, 0.5})
	for x := float32(-8); x <= 8; x += 2 {
		g.world.Add(scene.Node{Mesh: pillar, Transform: mgl32.Translate3D(x, 1, -2)})
	}
	g.ball = g.world.Add(scene.Node{Mesh: shape.Sphere(paint(0.8, 0.1, 0.05), 0.5)})
	return g
}

// frame moves the ball at a speed in m/s, and draws.
func (g *game) frame(r *engine.Renderer, speed float32, dt time.Duration) error {
	g.x += speed * float32(dt.Seconds())
	if err := g.world.Move(g.ball, mgl32.Translate3D(g.x, 0.5, 0)); err != nil {
		return err
	}
	g.ui.Reset()
	g.ui.Text(image.Pt(8, 8), 1, fmt.Sprintf("%.1f m", g.x), color.NRGBA{0, 0, 0, 255})
	if err := r.SetUI(g.ui); err != nil {
		return err
	}
	_, err := r.Render(&g.world, scene.Camera{Eye: mgl32.Vec3{g.x, 1.5, 4}, Target: mgl32.Vec3{g.x, 0.5, 0}}, dt)
	return err
}
