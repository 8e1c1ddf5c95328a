package meshgen

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// BevelBox returns a box with chamfered edges that shade as if they were round. Texture
// coordinates are in metres, and u runs along each face's longer side.
func BevelBox(size mgl32.Vec3, bevel float32) (p scene.Primitive) {
	// A corner's bits are its signs. It has one vertex on each of its three faces.
	for corner := range 8 {
		for axis := range 3 {
			var position, normal mgl32.Vec3
			for i := range 3 {
				sign := float32(corner>>i&1*2 - 1)
				if position[i] = sign * (size[i]/2 - bevel); i == axis {
					position[i], normal[i] = sign*size[i]/2, sign
				}
			}
			u, v := (axis+1)%3, (axis+2)%3
			if size[v] > size[u] {
				u, v = v, u
			}
			p.Positions, p.Normals = append(p.Positions, position), append(p.Normals, normal)
			p.UV[0] = append(p.UV[0], mgl32.Vec2{position[u], position[v]})
		}
	}
	polygon := func(vertices ...int) {
		for i := 2; i < len(vertices); i++ {
			a, b, c := vertices[0], vertices[i-1], vertices[i]
			if p.Positions[b].Cross(p.Positions[c]).Dot(p.Positions[a]) < 0 {
				b, c = c, b
			}
			p.Indices = append(p.Indices, uint32(a), uint32(b), uint32(c))
		}
	}
	for corner := range 8 {
		polygon(3*corner, 3*corner+1, 3*corner+2)
		for axis := range 3 {
			u, v := (axis+1)%3, (axis+2)%3
			if corner&(1<<u|1<<v) == 0 {
				polygon(3*corner+axis, 3*(corner|1<<u)+axis, 3*(corner|1<<u|1<<v)+axis, 3*(corner|1<<v)+axis)
			}
			if far := corner | 1<<axis; far != corner {
				polygon(3*corner+u, 3*corner+v, 3*far+v, 3*far+u)
			}
		}
	}
	return p
}
