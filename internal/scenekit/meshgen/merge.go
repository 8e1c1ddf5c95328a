package meshgen

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// Merge adds a moved and tinted copy of part to the mesh's primitive of the given material, so that
// a mesh of many parts takes one draw for each material. The part needs normals and texture
// coordinates, and the transform must not mirror it. Merge returns the primitive, which ends
// with the new vertices.
func Merge(mesh *scene.Mesh, material *scene.Material, part scene.Primitive, transform mgl32.Mat4, tint mgl32.Vec3) *scene.Primitive {
	slot := slices.IndexFunc(mesh.Primitives, func(p scene.Primitive) bool { return p.Material == material })
	if slot < 0 {
		slot, mesh.Primitives = len(mesh.Primitives), append(mesh.Primitives, scene.Primitive{Material: material})
	}
	p := &mesh.Primitives[slot]
	for _, index := range part.Indices {
		p.Indices = append(p.Indices, index+uint32(len(p.Positions)))
	}
	turn := transform.Mat3().Inv().Transpose()
	for i, position := range part.Positions {
		color := tint.Vec4(1)
		if part.Colors != nil {
			color = mgl32.Diag4(color).Mul4x1(part.Colors[i])
		}
		p.Positions = append(p.Positions, transform.Mul4x1(position.Vec4(1)).Vec3())
		p.Normals, p.Colors = append(p.Normals, unit(turn.Mul3x1(part.Normals[i]))), append(p.Colors, color)
	}
	p.UV[0] = append(p.UV[0], part.UV[0]...)
	return p
}

// Colored returns p with the vertex colours that color gives for each position and texture coordinate.
func Colored(p scene.Primitive, color func(position mgl32.Vec3, uv mgl32.Vec2) mgl32.Vec3) scene.Primitive {
	p.Colors = make([]mgl32.Vec4, len(p.Positions))
	for i, position := range p.Positions {
		p.Colors[i] = color(position, p.UV[0][i]).Vec4(1)
	}
	return p
}
