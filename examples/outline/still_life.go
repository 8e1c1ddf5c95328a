package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

// stillLife is a few solids on a plate, in the sun.
func stillLife() *scene.Scene {
	world := &scene.Scene{Environment: scene.Environment{Color: mgl32.Vec3{0.45, 0.52, 0.65}}}
	world.Add(scene.Sun(mgl32.Vec3{-1, -1.4, -0.4}, 2.5))
	add := func(mesh *scene.Mesh, x, y, z float32) {
		world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Translate3D(x, y, z).Mul4(mgl32.HomogRotate3DY(0.9))})
	}
	add(shape.Lathe(paint(0.7, 0.66, 0.58), 96, []mgl32.Vec2{{0, 0}, {2.8, 0}, {2.8, 0}, {2.8, -0.2}}...), 0, 0, 0)
	add(shape.Box(paint(0.8, 0.2, 0.1), mgl32.Vec3{1.2, 1.2, 1.2}), -1.4, 0.6, 0.5)
	add(shape.Sphere(paint(0.9, 0.6, 0.1), 0.55), 0.4, 0.55, 1.2)
	add(shape.Lathe(paint(0.1, 0.45, 0.5), 64, []mgl32.Vec2{
		{0, 1.95}, {0.5, 1.95}, {0.5, 1.95}, {0.5, 1.8}, {0.5, 1.8}, {0.3, 1.8}, {0.3, 1.8}, {0.3, 1.5}, {0.3, 1.5},
		{0.9, 1}, {0.9, 1}, {0.9, 0.8}, {0.9, 0.8}, {0.4, 0},
	}...), 0.9, 0, -0.9)
	return world
}

func paint(red, green, blue float32) *scene.Material {
	m := scene.NewMaterial()
	m.BaseColor, m.Metallic, m.Roughness = mgl32.Vec4{red, green, blue, 1}, 0, 0.7
	return m
}
