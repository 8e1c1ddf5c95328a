package engine

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// An edited mesh has floats throughout. Unused vertices take one past 16-bit indices.
func TestPackedVerticesDrawAsFloatsDo(t *testing.T) {
	eachGeometry(t, func(t *testing.T, geometry string) {
		world := uniform(1)
		var meshes []*scene.Mesh
		for i := range 4 {
			mesh := boulder(24)
			p := &mesh.Primitives[0]
			p.Material = matte(grey(1))
			p.Material.BaseColorMap = scene.Map{Image: checkerboard(16, 2), UVSet: i / 2}
			for _, uv := range p.UV[0] {
				if i >= 2 {
					p.UV[1], p.Colors = append(p.UV[1], uv.Mul(float32(i-1))), append(p.Colors, mgl32.Vec4{uv[0], uv[1], 1, 1})
				}
			}
			if i == 1 {
				const unused = 1 << 16
				p.Positions, p.Normals = slices.Concat(make([]vec3, unused), p.Positions), slices.Concat(make([]vec3, unused), p.Normals)
				p.UV[0], p.Tangents = slices.Concat(make([]mgl32.Vec2, unused), p.UV[0]), nil
				for k := range p.Indices {
					p.Indices[k] += unused
				}
			}
			meshes = append(meshes, mesh)
			world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Translate3D(2*float32(i)-3, 0, 0)})
		}
		s := shot{world: world, camera: fromFront, settings: plain(geometry)}
		packed := s.draw(t)
		for _, mesh := range meshes {
			check(t, shared.UpdateMesh(mesh))
		}
		if rms, largest := difference(packed, s.draw(t)); !(rms < 0.0005 && largest < 0.01) {
			t.Errorf("they differ by %g, and at most by %g", rms, largest)
		}
		for x := 34; x < 62; x++ {
			near(t, "a mesh with long indices", packed.At(x, 40), packed.At(x-32, 40), 0.02)
		}
	})
}
