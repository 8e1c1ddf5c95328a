package meshlet_test

import (
	"testing"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

var rigid = meshlet.Options{Simplify: true, Rigid: true}

func load(tb testing.TB, path string) (meshes []meshlet.Mesh) {
	s, err := gltf.Load(assettest.Path(tb, path))
	if err != nil {
		tb.Fatal(err)
	}
	for _, node := range s.Nodes() {
		if node.Mesh == nil {
			continue
		}
		for _, p := range node.Mesh.Primitives {
			if p.Topology == scene.Triangles {
				meshes = append(meshes, meshlet.Mesh{Indices: p.Indices, Positions: p.Positions, Normals: p.Normals, UV: p.UV})
			}
		}
	}
	return meshes
}

func TestRealModels(t *testing.T) {
	slow.Test(t)
	for _, path := range []string{"models/WaterBottle/WaterBottle.gltf", "scene/Sponza.gltf"} {
		t.Run(path, func(t *testing.T) {
			all, coarsest := 0, 0
			for _, m := range load(t, path) {
				all, coarsest = all+len(m.Indices), coarsest+meshlet.Check(t, m)
			}
			if 4*coarsest > all {
				t.Errorf("%d of %d triangles are left", coarsest/3, all/3)
			}
		})
	}
}

func benchmark(b *testing.B, meshes []meshlet.Mesh, o meshlet.Options) {
	b.ReportAllocs()
	triangles := 0
	for b.Loop() {
		for _, m := range meshes {
			meshlet.Build(m, o)
			triangles += len(m.Indices) / 3
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(triangles), "ns/triangle")
}

func BenchmarkSponza(b *testing.B) {
	meshes := load(b, "scene/Sponza.gltf")
	b.Run("clusters", func(b *testing.B) { benchmark(b, meshes, meshlet.Options{}) })
	b.Run("levels", func(b *testing.B) { benchmark(b, meshes, rigid) })
}

func BenchmarkTorus(b *testing.B) {
	b.Run("10k", func(b *testing.B) { benchmark(b, []meshlet.Mesh{meshlet.Torus(100, 50)}, rigid) })
	b.Run("1M", func(b *testing.B) { benchmark(b, []meshlet.Mesh{meshlet.Torus(1000, 500)}, rigid) })
}
