// Package meshgen makes simple meshes, centred on the origin.
package meshgen

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// Patch returns a grid of quads over a surface, which gives a position and a normal for
// texture coordinates from 0 to 1. Seen from the front, u runs right and v runs down.
func Patch(columns, rows int, surface func(u, v float32) (position, normal mgl32.Vec3)) scene.Primitive {
	var p scene.Primitive
	for row := range rows + 1 {
		for column := range columns + 1 {
			uv := mgl32.Vec2{float32(column) / float32(columns), float32(row) / float32(rows)}
			position, normal := surface(uv.Elem())
			p.Positions, p.Normals, p.UV[0] = append(p.Positions, position), append(p.Normals, normal), append(p.UV[0], uv)
			if row > 0 && column > 0 {
				here := uint32(len(p.Positions) - 1)
				above := here - uint32(columns) - 1
				p.Indices = append(p.Indices, above-1, here-1, here, above-1, here, above)
			}
		}
	}
	return p
}

// Mesh returns a mesh of primitives that all have one material.
func Mesh(material *scene.Material, primitives ...scene.Primitive) *scene.Mesh {
	for i := range primitives {
		primitives[i].Material = material
	}
	return &scene.Mesh{Primitives: primitives}
}

// Quad returns the rectangle from center - right + up to center + right - up.
func Quad(center, right, up mgl32.Vec3) scene.Primitive {
	return Patch(1, 1, func(u, v float32) (mgl32.Vec3, mgl32.Vec3) {
		return center.Add(right.Mul(2*u - 1)).Add(up.Mul(1 - 2*v)), right.Cross(up).Normalize()
	})
}

// Floor returns a square that faces +Y.
func Floor(side float32) scene.Primitive {
	return Quad(mgl32.Vec3{}, mgl32.Vec3{side / 2, 0, 0}, mgl32.Vec3{0, 0, -side / 2})
}

// Box returns a box of the given size, with the whole of a texture on each face.
func Box(width, height, depth float32) (box scene.Primitive) {
	x, y, z := mgl32.Vec3{width / 2, 0, 0}, mgl32.Vec3{0, height / 2, 0}, mgl32.Vec3{0, 0, depth / 2}
	for _, axes := range [...][3]mgl32.Vec3{{z, x, y}, {x, z.Mul(-1), y}, {y, x, z.Mul(-1)}} {
		for _, side := range [...]float32{1, -1} {
			face := Quad(axes[0].Mul(side), axes[1].Mul(side), axes[2])
			for _, index := range face.Indices {
				box.Indices = append(box.Indices, index+uint32(len(box.Positions)))
			}
			box.Positions, box.Normals = append(box.Positions, face.Positions...), append(box.Normals, face.Normals...)
			box.UV[0] = append(box.UV[0], face.UV[0]...)
		}
	}
	return box
}

// Sphere returns a sphere with the given number of rings from pole to pole.
func Sphere(radius float32, rings int) scene.Primitive {
	return Patch(2*rings, rings, func(u, v float32) (mgl32.Vec3, mgl32.Vec3) {
		sinU, cosU := math.Sincos(2 * math.Pi * float64(u))
		sinV, cosV := math.Sincos(math.Pi * float64(v))
		normal := mgl32.Vec3{float32(-sinU * sinV), float32(cosV), float32(-cosU * sinV)}
		return normal.Mul(radius), normal
	})
}
