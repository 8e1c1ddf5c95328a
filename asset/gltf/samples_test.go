package gltf

import (
	"io/fs"
	"math"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
)

func sample(tb testing.TB, elem ...string) *scene.Scene {
	tb.Helper()
	s, err := Load(assettest.Path(tb, elem...))
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func primitives(s *scene.Scene) (all []scene.Primitive) {
	for _, n := range s.Nodes() {
		if n.Mesh != nil {
			all = append(all, n.Mesh.Primitives...)
		}
	}
	return all
}

func TestEverySampleLoads(t *testing.T) {
	count := 0
	err := filepath.WalkDir(assettest.Path(t, "."), func(path string, _ fs.DirEntry, err error) error {
		if extension := filepath.Ext(path); err != nil || extension != ".gltf" && extension != ".glb" {
			return err
		}
		count++
		t.Run(filepath.Base(path), func(t *testing.T) {
			s, err := Load(path)
			if err != nil {
				t.Fatal(err)
			}
			wantSound(t, s)
			if s.Bounds().Radius() == 0 {
				t.Error("there is nothing to see")
			}
			for _, warning := range s.Warnings {
				t.Error(warning)
			}
		})
		return nil
	})
	if err != nil || count < 41 {
		t.Errorf("found %d models, want at least 41; error: %v", count, err)
	}
}

func TestSponza(t *testing.T) {
	s := sample(t, "scene", "Sponza.gltf")
	wantSound(t, s)
	triangles, materials := 0, map[*scene.Material]bool{}
	for _, p := range primitives(s) {
		triangles += len(p.Indices) / 3
		materials[p.Material] = true
	}
	wantNear(t, "triangles and materials", [2]int{triangles, len(materials)}, [2]int{261_844, 25})
	wantNear(t, "warnings", s.Warnings, nil)
	if length := s.Bounds().Max.X() - s.Bounds().Min.X(); mgl32.Abs(length-29.7) > 0.1 {
		t.Errorf("it is %v m long, want 29.7", length)
	}
}

func TestFox(t *testing.T) {
	s := sample(t, "models", "Fox.glb")
	var clips []string
	for _, clip := range s.Animations {
		clips = append(clips, clip.Name)
		for _, track := range clip.Tracks {
			n, _ := s.Node(track.Node)
			wantNear(t, n.Name+" at rest", track.Rest.Matrix(), n.Transform)
		}
	}
	wantNear(t, "clips", clips, []string{"Survey", "Walk", "Run"})
	wantNear(t, "group", primitives(s)[0].Material.TextureGroup, scene.CharacterTextures)
}

func TestSamplesPlay(t *testing.T) {
	for name, playing := range map[string]int{"Fox.glb": 1, "InterpolationTest.glb": 9} {
		together, oneByOne := sample(t, "models", name), sample(t, "models", name)
		_, loaded := together.Changes(nil, 0)
		together.SetTime(0.7)
		for _, clip := range oneByOne.Animations[:playing] {
			oneByOne.Animations = []scene.Animation{clip}
			oneByOne.SetTime(0.7)
		}
		worlds := func(s *scene.Scene) (all []mgl32.Mat4) {
			for id := range s.Nodes() {
				all = append(all, s.World(id))
			}
			return all
		}
		wantNear(t, name, worlds(together), worlds(oneByOne))
		if moved, _ := together.Changes(nil, loaded); len(moved) < 9 {
			t.Errorf("%s: only %d nodes moved", name, len(moved))
		}
	}
}

func TestGeneratedTangentsMatchSuppliedOnes(t *testing.T) {
	for _, name := range []string{"WaterBottle", "NormalTangentMirrorTest"} {
		supplied := primitives(sample(t, "models", name, name+".gltf"))[0]
		generated := supplied
		generated.GenerateTangents(0)
		var worst float64
		for corner, vertex := range supplied.Indices {
			want, got := supplied.Tangents[vertex], generated.Tangents[generated.Indices[corner]]
			if got.W() != want.W() {
				t.Fatalf("%s: corner %d has tangent %v, want %v", name, corner, got, want)
			}
			face, uv := supplied.Indices[corner-corner%3:], supplied.UV[0]
			if mgl32.Mat2FromCols(uv[face[1]].Sub(uv[face[0]]), uv[face[2]].Sub(uv[face[0]])).Det() == 0 {
				continue // With no area in the texture, any direction is right.
			}
			worst = max(worst, math.Atan2(float64(got.Vec3().Cross(want.Vec3()).Len()), float64(got.Vec3().Dot(want.Vec3())))*180/math.Pi)
		}
		t.Logf("%s: tangents differ by up to %.4f°", name, worst)
		if worst > 0.2 {
			t.Error("want at most 0.2°")
		}
	}
}

func BenchmarkLoadSponza(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		sample(b, "scene", "Sponza.gltf")
	}
}

func BenchmarkGenerateSponza(b *testing.B) {
	all := primitives(sample(b, "scene", "Sponza.gltf"))
	for name, generate := range map[string]func(scene.Primitive){
		"normals":  func(p scene.Primitive) { p.GenerateNormals() },
		"tangents": func(p scene.Primitive) { p.GenerateTangents(0) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, p := range all {
					generate(p)
				}
			}
		})
	}
}
