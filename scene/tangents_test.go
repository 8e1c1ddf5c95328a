package scene_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/keel/keel/scene"
)

func TestTangentsSplitAtAMirror(t *testing.T) {
	original := butterfly()
	p := original
	p.GenerateTangents(0)
	wantCarried(t, p)
	wantNear(t, "indices", p.Indices, []uint32{0, 2, 1, 4, 5, 3})
	// On both sides cross(normal, tangent) × w is +Y, which is up in the image.
	right, left := mgl32.Vec4{1, 0, 0, 1}, mgl32.Vec4{-1, 0, 0, -1}
	wantNear(t, "tangents", p.Tangents, []mgl32.Vec4{right, right, right, left, left, left})
	wantNear(t, "morphed normals", p.Targets[0].Normals, []mgl32.Vec3{{0}, {1}, {2}, {3}, {0}, {1}})
	wantNear(t, "the original", original, butterfly())
}

func TestTangentsFollowTheChosenSet(t *testing.T) {
	p := scene.Primitive{
		Indices:   []uint32{0, 1, 2},
		Positions: []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}},
		UV:        [2][]mgl32.Vec2{{{0, 1}, {1, 1}, {0, 0}}, {{0, 0}, {0, 1}, {1, 0}}},
	}
	p.GenerateTangents(1)
	wantNear(t, "normal", p.Normals[0], mgl32.Vec3{0, 0, 1})
	wantNear(t, "tangent", p.Tangents[0], mgl32.Vec4{0, 1, 0, 1})
}

// Two faces meet at the origin: one of 90° whose U runs along +X, and a far larger one of
// 45° whose U runs along +Y. The tangent there is (2, 1), however the faces are indexed.
func TestTangentsAreWeightedByAngle(t *testing.T) {
	minusZero := float32(math.Copysign(0, -1))
	for name, origin := range map[string]uint32{"shared": 0, "duplicated": 5} {
		p := scene.Primitive{
			Indices:   []uint32{0, 1, 2, origin, 3, 4},
			Positions: []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}, {-9, 9, 0}, {-9, 0, 0}, {minusZero, 0, 0}},
			Normals:   slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 6),
			UV:        [2][]mgl32.Vec2{{{}, {1, 0}, {0, -1}, {1, -1}, {0, -1}, {}}},
		}
		p.GenerateTangents(0)
		wantNear(t, name, p.Tangents[origin], mgl32.Vec4{0.894427, 0.447214, 0, 1})
	}
}

func TestTangentsAreAlwaysAFrame(t *testing.T) {
	// So few values make degenerate faces, mirrors and welds common.
	value := rapid.SampledFrom([]float32{0, 1, -1, 1e-30, 3e38})
	normal := rapid.SampledFrom([]mgl32.Vec3{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0.6, 0.8, 0}})
	rapid.Check(t, func(t *rapid.T) {
		var p scene.Primitive
		for range 6 {
			v := rapid.SliceOfN(value, 5, 5).Draw(t, "vertex")
			p.Positions, p.UV[0] = append(p.Positions, mgl32.Vec3(v)), append(p.UV[0], mgl32.Vec2(v[3:]))
			p.Normals = append(p.Normals, normal.Draw(t, "normal"))
		}
		p.Indices = rapid.SliceOfN(rapid.Uint32Max(5), 18, 18).Draw(t, "indices")
		p.GenerateTangents(rapid.IntRange(0, 2).Draw(t, "set"))
		if err := p.Validate(); err != nil {
			t.Fatal(err)
		}
		for i, n := range p.Normals {
			tangent, w := p.Tangents[i].Vec3(), p.Tangents[i].W()
			if ok := mgl32.Abs(tangent.Len()-1) < 1e-5 && mgl32.Abs(tangent.Dot(n)) < 1e-5 && w*w == 1; !ok {
				t.Fatalf("vertex %d has normal %v and tangent %v", i, n, p.Tangents[i])
			}
		}
	})
}
