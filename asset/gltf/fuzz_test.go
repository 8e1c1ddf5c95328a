package gltf

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// goodFiles returns small models that between them use every feature.
func goodFiles() []*file {
	files := []*file{
		triangle().primitive(``, `,"mode":5`), sparse(`"bufferView":0,`, 0, 2), morphed(), skinned(), animated(0, 1), instanced(),
		cameras(), lit(`{"type":"spot","spot":{"outerConeAngle":1}}`), pictured(losslessWebP), pictured(lossyAlphaWebP),
		withDraco(dracoTriangle, dracoPrimitive),
		wardrobe(`[{"material":2,"variants":[1]}]`), morphed().point("/nodes/0/weights/0", "SCALAR", 0, 1),
		triangle().material(`{}`).point("/materials/0/emissiveFactor", "VEC3", 0, 0, 0, 1, 1, 1),
	}
	for json := range materials {
		files = append(files, triangle().material(json))
	}
	return files
}

// FuzzLoad takes the JSON and the buffer apart, so that a change to one need not fix any
// length. With no buffer, the first argument is the whole file.
func FuzzLoad(f *testing.F) {
	for _, seed := range goodFiles() {
		f.Add([]byte(seed.text("")), seed.bin)
	}
	for _, data := range badFiles() {
		f.Add(data, []byte{})
	}
	for name := range packings {
		data, _ := os.ReadFile(filepath.Join("testdata", name))
		text, bin, _ := unpack(data)
		f.Add(text, bin)
	}
	path := filepath.Join(f.TempDir(), "hall.glb")
	f.Fuzz(func(t *testing.T, data, bin []byte) {
		if len(bin) > 0 {
			data = packGLB(string(data), bin)
		}
		wantSoundOrRefused(t, path, data)
	})
}

// Most of a fuzzer's changes only break the JSON. These all get past the parser.
func TestEveryNumberMayBeWrong(t *testing.T) {
	path, number := filepath.Join(t.TempDir(), "hall.glb"), regexp.MustCompile(`[:,\[](-?[0-9.]+)`)
	for _, f := range goodFiles() {
		text := f.text("")
		for _, at := range number.FindAllStringSubmatchIndex(text, -1) {
			for _, wrong := range []string{"null", "0", "1", "2", "5", "5120", "5125", "4294967295", "-3e38"} {
				wantSoundOrRefused(t, path, packGLB(text[:at[2]]+wrong+text[at[3]:], f.bin))
			}
		}
	}
}

func wantSoundOrRefused(t *testing.T, path string, data []byte) {
	t.Helper()
	s, err := Options{}.decode(t.Context(), path, data)
	var lines []string
	if err != nil {
		lines = []string{err.Error()}
	} else {
		lines = s.Warnings
		wantSound(t, s)
	}
	for _, line := range lines {
		if !strings.Contains(line, filepath.Base(path)) || strings.ContainsAny(line, "\r\n") {
			t.Errorf("%q is not one line that names the file", line)
		}
	}
}

// wantSound checks what a renderer relies on in any loaded scene.
func wantSound(t *testing.T, s *scene.Scene) {
	t.Helper()
	for id, n := range s.Nodes() {
		if !allFinite(s.World(id)) {
			t.Fatalf("node %q is at %v", n.Name, s.World(id))
		}
		if n.Skin != nil && (len(n.Skin.Joints) != len(n.Skin.InverseBind) || slices.Contains(n.Skin.Joints, scene.NodeID{})) {
			t.Fatalf("node %q has skin %v", n.Name, n.Skin)
		}
		for i := 0; n.Mesh != nil && i < len(n.Mesh.Primitives); i++ {
			wantSoundPrimitive(t, &n.Mesh.Primitives[i])
		}
	}
}

func wantSoundPrimitive(t *testing.T, p *scene.Primitive) {
	t.Helper()
	if err := p.Validate(); err != nil {
		t.Fatal(err)
	}
	if p.Topology == scene.Triangles && (p.Normals == nil || p.Tangents == nil && p.Material != nil && p.Material.NormalMap.Image != nil) {
		t.Fatal("triangles lack normals or tangents")
	}
	unit := func(v mgl32.Vec3) bool { return mgl32.Abs(v.Len()-1) < 1e-4 }
	for i, position := range p.Positions {
		if !allFinite(position) || p.Normals != nil && !unit(p.Normals[i]) || p.Tangents != nil && !unit(p.Tangents[i].Vec3()) {
			t.Fatalf("vertex %d has a bad position, normal or tangent", i)
		}
	}
}
