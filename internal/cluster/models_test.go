package cluster

import (
	"testing"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/assettest"
	"github.com/keel/keel/scene"
)

func load(tb testing.TB, path string) (meshes []Mesh) {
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
				meshes = append(meshes, Mesh{p.Indices, p.Positions, p.Normals, p.UV[0]})
			}
		}
	}
	return meshes
}

func benchmark(b *testing.B, meshes []Mesh, levels int) {
	b.ReportAllocs()
	triangles := 0
	for b.Loop() {
		for _, m := range meshes {
			Build(m, levels)
			triangles += len(m.Indices) / 3
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(triangles), "ns/triangle")
}

func BenchmarkSponza(b *testing.B) {
	meshes := load(b, "scene/Sponza.gltf")
	b.Run("clusters", func(b *testing.B) { benchmark(b, meshes, 1) })
	b.Run("levels", func(b *testing.B) { benchmark(b, meshes, MaxLevels) })
}

func BenchmarkTorus(b *testing.B) {
	b.Run("10k", func(b *testing.B) { benchmark(b, []Mesh{torus(100, 50)}, MaxLevels) })
	b.Run("1M", func(b *testing.B) { benchmark(b, []Mesh{torus(1000, 500)}, MaxLevels) })
}
