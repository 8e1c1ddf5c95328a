package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// stillLife is a few solids on a plate, in the sun.
func stillLife() *scene.Scene {
	world := &scene.Scene{Environment: scene.Environment{Color: mgl32.Vec3{0.45, 0.52, 0.65}}}
	world.Add(scene.Sun(mgl32.Vec3{-1, -1.4, -0.4}, 2.5))
	add := func(color, at mgl32.Vec3, shape scene.Primitive) {
		shape.Material = scene.NewMaterial()
		shape.Material.BaseColor, shape.Material.Metallic, shape.Material.Roughness = color.Vec4(1), 0, 0.7
		world.Add(scene.Node{Mesh: &scene.Mesh{Primitives: []scene.Primitive{shape}}, Transform: mgl32.Translate3D(at.Elem())})
	}
	add(mgl32.Vec3{0.7, 0.66, 0.58}, mgl32.Vec3{0, -0.2, 0}, lathe(96, []mgl32.Vec2{{3, 0}, {3, 0.2}, {0, 0.2}}))
	add(mgl32.Vec3{0.8, 0.2, 0.1}, mgl32.Vec3{-1.5, 0, 0.6}, lathe(4, []mgl32.Vec2{{0.85, 0}, {0.85, 1.2}, {0, 1.2}}))
	add(mgl32.Vec3{0.9, 0.6, 0.1}, mgl32.Vec3{0.7, 0, 1.4}, lathe(6, []mgl32.Vec2{{0.7, 0}, {0.7, 0.3}, {0, 1.1}}))
	add(mgl32.Vec3{0.1, 0.45, 0.5}, mgl32.Vec3{0.8, 0, -0.9}, lathe(96, []mgl32.Vec2{
		{0.5, 0}, {0.9, 0.7}, {0.9, 1}, {0.35, 1.5}, {0.35, 1.8}, {0.5, 1.8}, {0.5, 1.95}, {0.25, 1.95}, {0.25, 1},
	}))
	return world
}

// lathe turns a profile of radii and heights about the Y axis. With no normals, it is shaded flat.
func lathe(sides int, profile []mgl32.Vec2) (p scene.Primitive) {
	for side := range sides + 1 {
		turn := mgl32.Rotate3DY(mgl32.DegToRad(360 * float32(side) / float32(sides)))
		for i, point := range profile {
			if at, row := uint32(len(p.Positions)), uint32(len(profile)); side > 0 && i > 0 {
				p.Indices = append(p.Indices, at-row-1, at-1, at, at-row-1, at, at-row)
			}
			p.Positions = append(p.Positions, turn.Mul3x1(point.Vec3(0)))
		}
	}
	return p
}
