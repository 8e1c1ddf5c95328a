package gltf

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

var nan, infinity = float32(math.NaN()), float32(math.Inf(1))

func TestAbsentIndicesAreNotZero(t *testing.T) {
	s := triangle().set("materials", `[{"name":"Not mine"}]`).set("cameras", `[{"type":"perspective"}]`).
		set("skins", `[{"joints":[0]}]`).set("extensions", `{"KHR_lights_punctual":{"lights":[{"type":"point"}]}}`).
		set("nodes", `[{"mesh":0,"camera":null},{}]`).load(t)
	mesh := &scene.Mesh{Name: "Door", Primitives: []scene.Primitive{{
		Indices:   []uint32{0, 1, 2},
		Positions: []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}},
		Normals:   slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 3),
	}}}
	wantNear(t, "nodes", nodes(s), []scene.Node{{Transform: mgl32.Ident4(), Mesh: mesh}, {Transform: mgl32.Ident4()}})
	wantNear(t, "warnings", s.Warnings, nil)
	wantNear(t, "name", s.Name, "hall.glb")
}

func TestModesBecomeLists(t *testing.T) {
	for mode, want := range []scene.Primitive{
		{Topology: scene.Points, Indices: []uint32{0, 1, 2, 3, 4}},
		{Topology: scene.Lines, Indices: []uint32{0, 1, 2, 3}},
		{Topology: scene.Lines, Indices: []uint32{0, 1, 1, 2, 2, 3, 3, 4, 4, 0}},
		{Topology: scene.Lines, Indices: []uint32{0, 1, 1, 2, 2, 3, 3, 4}},
		{Indices: []uint32{0, 1, 2}},
		{Indices: []uint32{0, 1, 2, 1, 3, 2, 2, 3, 4}},
		{Indices: []uint32{1, 2, 0, 2, 3, 0, 3, 4, 0}},
	} {
		f := triangle().floats("VEC3", slices.Repeat([]float32{0, 0, 1}, 5)...).
			set("meshes", `[{"primitives":[{"attributes":{"POSITION":1,"NORMAL":1},"mode":%d}]}]`, mode)
		got := first(f.load(t))
		wantNear(t, fmt.Sprint("mode ", mode), scene.Primitive{Topology: got.Topology, Indices: got.Indices}, want)
	}
	_, joined, _ := toList(modeTriangleStrip, []uint32{0, 1, 2, 2, 3, 3, 4, 5})
	wantNear(t, "two strips joined", joined, []uint32{0, 1, 2, 3, 5, 4})
}

func TestNothingToDraw(t *testing.T) {
	s := triangle().floats("VEC3", 1, 2, 3).set("meshes", `[{"primitives":[{},{"attributes":{"POSITION":1}}]}]`).load(t)
	wantNear(t, "primitives", nodes(s)[0].Mesh.Primitives, nil)
	wantNear(t, "warnings", s.Warnings, []string{
		"hall.glb: mesh 0: skipped a primitive that has no positions",
		"hall.glb: mesh 0: skipped a primitive that has too few vertices to draw",
	})
}

func TestColours(t *testing.T) {
	f := triangle().accessor("VEC3", unsignedByte, true, []uint8{255, 0, 0, 0, 51, 0, 0, 0, 255}).primitive(`,"COLOR_0":1`, ``)
	wantNear(t, "RGB", first(f.load(t)).Colors, []mgl32.Vec4{{1, 0, 0, 1}, {0, 0.2, 0, 1}, {0, 0, 1, 1}})
	f = triangle().floats("VEC3", 2, -1, 0.5, 0, 0, 0, 1, 1, 1).primitive(`,"COLOR_0":1`, ``)
	wantNear(t, "clamped", first(f.load(t)).Colors[0], mgl32.Vec4{1, 0, 0.5, 1})
}

func TestTangentsAreGeneratedOnlyForANormalMap(t *testing.T) {
	wantNear(t, "without", first(triangle().material(`{}`).load(t)).Tangents, nil)
	// Tangents that come without normals are void.
	f := triangle().material(`{"normalTexture":{"index":0}}`).floats("VEC4", slices.Repeat([]float32{0, 1, 0, -1}, 3)...).
		primitive(`,"TEXCOORD_0":1,"TANGENT":2`, `,"material":0`)
	wantNear(t, "with", first(f.load(t)).Tangents, slices.Repeat([]mgl32.Vec4{{1, 0, 0, 1}}, 3))
}

func TestRepairs(t *testing.T) {
	for _, broken := range []float32{0, nan, infinity} {
		s := triangle().material(`{"normalTexture":{"index":0}}`).
			floats("VEC3", broken, 0, 0, 0, 3, 4, 0, 0, 1e-30).
			floats("VEC4", 0, broken, 0, 1, -2, 0, 0, -0.5, 0, 0, 1, 1).
			floats("VEC2", 1, nan, 2, 3, infinity, 4).
			primitive(`,"TEXCOORD_0":1,"NORMAL":2,"TANGENT":3,"TEXCOORD_1":4`, `,"material":0`).load(t)
		p := first(s)
		wantNear(t, "normals", p.Normals, []mgl32.Vec3{{0, 0, 1}, {0, 0.6, 0.8}, {0, 0, 1}})
		wantNear(t, "tangents", p.Tangents, []mgl32.Vec4{{1, 0, 0, 1}, {-1, 0, 0, -1}, {1, 0, 0, 1}})
		wantNear(t, "UV", p.UV[1], []mgl32.Vec2{{}, {2, 3}, {}})
		wantNear(t, "warnings", len(s.Warnings), 3)
	}
}

func TestMeshesShareTheirGeometry(t *testing.T) {
	list := nodes(triangle().set("materials", `[{"name":"Red"},{"name":"Blue"}]`).set("nodes", `[{"mesh":0},{"mesh":1},{"mesh":0}]`).
		set("meshes", `[{"primitives":[{"attributes":{"POSITION":0},"material":0}]},{"primitives":[{"attributes":{"POSITION":0},"material":1}]}]`).load(t))
	red, blue := list[0].Mesh.Primitives[0], list[1].Mesh.Primitives[0]
	if list[0].Mesh != list[2].Mesh || &red.Positions[0] != &blue.Positions[0] {
		t.Error("the same data was read twice")
	}
	wantNear(t, "materials", red.Material.Name+blue.Material.Name, "RedBlue")
}

// morphed returns a triangle with two morph targets, the second of them empty.
func morphed() *file {
	return triangle().floats("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1).set("materials", `[{}]`).set("meshes",
		`[{"weights":[0.5],"primitives":[{"material":0,"attributes":{"POSITION":0,"NORMAL":1},"targets":[{"POSITION":1,"NORMAL":0},{}]}]}]`)
}

func TestMorphTargets(t *testing.T) {
	s := morphed().set("nodes", `[{"mesh":0,"weights":[0.1,0.2]},{"mesh":0,"weights":[1]}]`).load(t)
	p, list := first(s), nodes(s)
	wantNear(t, "targets", p.Targets, []scene.MorphTarget{{Positions: p.Normals, Normals: p.Positions}, {}})
	wantNear(t, "weights", [][]float32{list[0].Mesh.Weights, list[0].Weights, list[1].Weights}, [][]float32{{0.5, 0}, {0.1, 0.2}, nil})
	wantNear(t, "warnings", s.Warnings, []string{"hall.glb: node 1: ignored its 1 weights for 2 morph targets"})
	wantNear(t, "group", p.Material.TextureGroup, scene.CharacterTextures)
}

func TestGeneratedTangentsFollowMorphTargets(t *testing.T) {
	// The target turns the triangle by a right angle about its normal, which takes +X to +Y.
	f := triangle().material(`{"normalTexture":{"index":0}}`).floats("VEC3", 0, 0, 0, -1, 1, 0, -1, -1, 0)
	p := first(f.primitive(`,"TEXCOORD_0":1`, `,"material":0,"targets":[{"POSITION":2},{}]`).load(t))
	wantNear(t, "offsets", [][]mgl32.Vec3{p.Targets[0].Tangents, p.Targets[1].Tangents}, [][]mgl32.Vec3{{{-1, 1, 0}, {-1, 1, 0}, {-1, 1, 0}}, nil})
}

func TestPrimitivesPayOnlyForTheirOwnRunOfVertices(t *testing.T) {
	f := triangle().push("accessors", `{"type":"VEC3","componentType":5126,"count":1e8}`).accessor("SCALAR", unsignedInt, false, []uint32{9e7, 9e7 + 1, 9e7 + 2})
	wantNear(t, "vertices", len(first(f.set("meshes", `[{"primitives":[{"attributes":{"POSITION":1},"indices":2}]}]`).load(t)).Positions), 3)
}

func TestMinVersionDecides(t *testing.T) {
	wantNear(t, "vertices", len(first(triangle().set("asset", `{"version":"3.0","minVersion":"2.0"}`).load(t)).Positions), 3)
}
