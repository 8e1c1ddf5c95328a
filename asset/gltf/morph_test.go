package gltf

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestMorphedColoursAndTextureCoordinates(t *testing.T) {
	s := triangle().material(`{"emissiveTexture":{"index":0,"texCoord":2}}`).
		floats("VEC2", 1, 2, 3, 4, 5, 6).floats("VEC3", -1, 0, 0, 0, 0.5, 0, 0, 0, 1).accessor("SCALAR", 5121, false, []uint8{2, 1, 0}).
		primitive(`,"TEXCOORD_2":1,"COLOR_0":0`, `,"material":0,"indices":4,"targets":[{"TEXCOORD_2":2,"COLOR_0":3}]`).load(t)
	wantNear(t, "warnings", s.Warnings, nil)
	p := first(s) // Its flat normals have put the vertices in the order of the indices.
	wantNear(t, "texture coordinates", p.Targets[0].UV[p.Material.EmissiveMap.UVSet], []mgl32.Vec2{{5, 6}, {3, 4}, {1, 2}})
	wantNear(t, "colours", p.Targets[0].Colors, []mgl32.Vec4{{0, 0, 1, 0}, {0, 0.5, 0, 0}, {-1, 0, 0, 0}})
}
