package scene_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// butterfly returns two triangles that face +Z, with every attribute. They share the edge
// from vertex 0 to 1, about which the texture is mirrored. Vertex i has i in its other values.
func butterfly() scene.Primitive {
	p := scene.Primitive{
		Indices:    []uint32{0, 2, 1, 0, 1, 3},
		Positions:  []mgl32.Vec3{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}},
		Normals:    slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 4),
		Tangents:   slices.Repeat([]mgl32.Vec4{{0, 1, 0, 1}}, 4),
		UV:         [2][]mgl32.Vec2{{{0, 1}, {0, 0}, {1, 1}, {1, 1}}},
		Influences: make([][]scene.Influence, 2),
		Targets:    make([]scene.MorphTarget, 1),
	}
	for i := range 4 {
		x, target := float32(i), &p.Targets[0]
		p.UV[1] = append(p.UV[1], mgl32.Vec2{x})
		p.Colors = append(p.Colors, mgl32.Vec4{x})
		p.Influences[0] = append(p.Influences[0], scene.Influence{Joints: [4]uint16{uint16(i)}})
		p.Influences[1] = append(p.Influences[1], scene.Influence{Weights: [4]float32{x}})
		target.Positions = append(target.Positions, mgl32.Vec3{x})
		target.Normals = append(target.Normals, mgl32.Vec3{x})
		target.Tangents = append(target.Tangents, mgl32.Vec3{x})
	}
	return p
}

// wantCarried checks that each corner of a changed butterfly has the values that it had.
func wantCarried(t *testing.T, p scene.Primitive) {
	t.Helper()
	if err := p.Validate(); err != nil {
		t.Fatal(err)
	}
	corner := func(p scene.Primitive, i int) []any {
		v := p.Indices[i]
		return []any{p.Positions[v], p.UV[0][v], p.UV[1][v], p.Colors[v], p.Influences[0][v], p.Influences[1][v], p.Targets[0].Positions[v]}
	}
	for i := range 6 {
		wantNear(t, "a corner", corner(p, i), corner(butterfly(), i))
	}
	if p.Targets[0].Tangents != nil {
		t.Error("the morph target kept offsets for the old tangents")
	}
}

func TestGenerateNormalsCarriesEverything(t *testing.T) {
	original := butterfly()
	p := original
	p.GenerateNormals()
	wantCarried(t, p)
	wantNear(t, "indices", p.Indices, []uint32{0, 1, 2, 3, 4, 5})
	wantNear(t, "tangents", p.Tangents, nil)
	wantNear(t, "the original", original, butterfly())
}

func TestGenerateNormalsAtAnyScale(t *testing.T) {
	for _, s := range []float32{1e-30, 1, 1e30} {
		p := scene.Primitive{
			Indices:   []uint32{0, 1, 2, 1, 2, 3, 0, 1, 1},
			Positions: []mgl32.Vec3{{}, {s, 0, 0}, {0, s, 0}, {0, 0, s}},
		}
		p.GenerateNormals()
		for i, want := range []mgl32.Vec3{{0, 0, 1}, {0.57735, 0.57735, 0.57735}, {0, 1, 0}} {
			wantNear(t, "a face's normals", p.Normals[3*i:][:3], []mgl32.Vec3{want, want, want})
		}
	}
}

func TestMorphedFacesStayFlat(t *testing.T) {
	p := scene.Primitive{
		Indices:   []uint32{0, 1, 2},
		Positions: []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}},
		Targets:   []scene.MorphTarget{{Positions: []mgl32.Vec3{{}, {}, {0, -1, -1}}}}, // Lays it on its back.
	}
	p.GenerateNormals()
	wantNear(t, "offsets", p.Targets[0].Normals, slices.Repeat([]mgl32.Vec3{{0, 1, -1}}, 3))
}

func TestLinesGetNoNormalsOrTangents(t *testing.T) {
	p := meshBetween(mgl32.Vec3{}, mgl32.Vec3{1, 0, 0}).Primitives[0]
	want := p
	p.GenerateNormals()
	p.GenerateTangents(0)
	wantNear(t, "the line", p, want)
}
