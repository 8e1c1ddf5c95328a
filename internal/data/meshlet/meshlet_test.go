package meshlet

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/keel/keel/internal/base/vecmath"
)

func (l Levels) indices(level int) []uint32 {
	clusters := l.Clusters[l.Levels[level].FirstCluster:][:l.Levels[level].Clusters]
	if len(clusters) == 0 {
		return nil
	}
	last := clusters[len(clusters)-1]
	return l.Indices[clusters[0].FirstIndex : last.FirstIndex+3*last.Triangles]
}

func wide(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func anyShape(t *rapid.T) Mesh {
	a, b := rapid.IntRange(3, 28).Draw(t, "columns"), rapid.IntRange(3, 28).Draw(t, "rows")
	m := []Mesh{sphere(a, b), torus(a, b), terrain(a, 0.01, uint64(b)), plane(a)}[rapid.IntRange(0, 3).Draw(t, "shape")]
	if rapid.Bool().Draw(t, "bare") {
		m.Normals, m.UV = nil, nil
	}
	scale := rapid.SampledFrom([]float32{1, 1e-30, 1e-3, 1e30}).Draw(t, "scale")
	for i := range m.Positions {
		m.Positions[i] = m.Positions[i].Mul(scale)
	}
	return m
}

// anyDamagedShape has holes, fins, doubled and flipped faces, and values that are no numbers.
func anyDamagedShape(t *rapid.T) Mesh {
	m := anyShape(t)
	vertex := rapid.Uint32Range(0, uint32(len(m.Positions)-1))
	odd := rapid.SampledFrom([]float32{0, float32(math.NaN()), float32(math.Inf(1)), -math.MaxFloat32, math.MaxFloat32, 1e-45})
	for range rapid.IntRange(0, 12).Draw(t, "faults") {
		at, v := 3*rapid.IntRange(0, len(m.Indices)/3-1).Draw(t, "triangle"), vertex.Draw(t, "vertex")
		a, b, c := m.Indices[at], m.Indices[at+1], m.Indices[at+2]
		switch rapid.IntRange(0, 7).Draw(t, "fault") {
		case 0:
			m.Indices = slices.Delete(m.Indices, at, at+3)
		case 1:
			m.Indices = append(m.Indices, a, b, v)
		case 2:
			m.Indices = append(m.Indices, a, b, c)
		case 3:
			m.Indices = append(m.Indices, c, b, a)
		case 4:
			m.Indices[at] = b
		case 5:
			m.Positions[a] = m.Positions[v]
		case 6:
			m.Positions[v][at%2] = odd.Draw(t, "position")
		case 7:
			if m.Normals != nil {
				m.Normals[v][0], m.UV[a][1] = odd.Draw(t, "normal"), odd.Draw(t, "uv")
			}
		}
	}
	return m
}

func checkLayout(t rapid.TB, m Mesh, l Levels) {
	sorted := func(indices []uint32) [][]uint32 {
		return slices.SortedFunc(slices.Chunk(indices, 3), slices.Compare)
	}
	if !reflect.DeepEqual(sorted(l.indices(0)), sorted(m.Indices)) || l.Levels[0].Error != 0 {
		t.Fatal("level 0 is not the mesh")
	}
	index, cluster := 0, 0
	for i, level := range l.Levels {
		triangles := len(l.indices(i)) / 3
		if level.FirstCluster != cluster || level.Clusters != (triangles+MaxTriangles-1)/MaxTriangles {
			t.Fatalf("level %d of %d triangles is %+v, after %d clusters", i, triangles, level, cluster)
		}
		cluster += level.Clusters
		if i > 0 && (triangles == 0 || 4*triangles > len(l.indices(i-1)) || !(level.Error > l.Levels[i-1].Error && level.Error <= math.MaxFloat32)) {
			t.Fatalf("level %d has %d triangles after %d; levels are %+v", i, triangles, len(l.indices(i-1))/3, l.Levels)
		}
	}
	for _, c := range l.Clusters {
		if c.FirstIndex != index || c.Triangles < 1 || c.Triangles > MaxTriangles {
			t.Fatalf("after index %d comes %+v", index, c)
		}
		index += 3 * c.Triangles
	}
	if index != len(l.Indices) || cluster != len(l.Clusters) {
		t.Fatal("indices or clusters are left over")
	}
}

func checkBounds(t rapid.TB, l Levels, positions []mgl32.Vec3) {
	for _, c := range l.Clusters {
		var coordinates [3][]float32
		for triangle := range slices.Chunk(l.Indices[c.FirstIndex:][:3*c.Triangles], 3) {
			for _, i := range triangle {
				for axis := range 3 {
					if wide(positions[i]).Len() < math.Inf(1) {
						coordinates[axis] = append(coordinates[axis], positions[i][axis])
					}
				}
			}
			a := wide(positions[triangle[0]])
			n := wide(positions[triangle[1]]).Sub(a).Cross(wide(positions[triangle[2]]).Sub(a))
			if cos := n.Dot(wide(c.ConeAxis)) / n.Len(); cos < float64(c.ConeCos) && c.ConeCos > 0 {
				t.Fatalf("a normal at cosine %v is outside the cone of %+v", cos, c)
			}
		}
		for axis, values := range coordinates {
			if values != nil && (c.Min[axis] != slices.Min(values) || c.Max[axis] != slices.Max(values)) {
				t.Fatalf("the box of %+v is not tight", c)
			}
		}
	}
}

func TestAnyMeshGivesSoundClusters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, limit := anyDamagedShape(t), MaxLevels+1-rapid.IntRange(0, MaxLevels+1).Draw(t, "fewer levels")
		l := Build(m, limit)
		if len(l.Levels) > max(1, min(limit, MaxLevels)) {
			t.Fatalf("%d levels with a limit of %d", len(l.Levels), limit)
		}
		checkLayout(t, m, l)
		checkBounds(t, l, m.Positions)
		if !reflect.DeepEqual(l, Build(m, limit)) {
			t.Fatal("two builds differ")
		}
		for i, p := range m.Positions {
			m.Positions[i] = mgl32.Vec3{p[2], p[1] + p[0], 2 * p[0]}
		}
		Refit(l.Clusters, l.Indices, m.Positions)
		checkBounds(t, l, m.Positions)
	})
}

func TestAnEmptyMeshHasOneEmptyLevel(t *testing.T) {
	if l := Build(Mesh{}, MaxLevels); !slices.Equal(l.Levels, []Level{{}}) || len(l.Clusters) != 0 {
		t.Errorf("got %+v", l)
	}
}

func TestAGridIsCutIntoSquares(t *testing.T) {
	l := Build(plane(64), 1)
	for i, c := range l.Clusters {
		if size := c.Max.Sub(c.Min); size != (mgl32.Vec3{0.125, 0.125, 0}) || c.ConeAxis[2] != 1 || c.ConeCos < 0.9999 {
			t.Fatalf("cluster %d is %+v", i, c)
		}
	}
	for run := range slices.Chunk(l.Clusters, 8) {
		bounds := vecmath.EmptyAABB
		for _, c := range run {
			bounds.AddPoint(c.Min)
			bounds.AddPoint(c.Max)
		}
		if size := bounds.Size(); size[0]+size[1] != 0.75 {
			t.Errorf("a run spans %v, want a half by a quarter", size)
		}
	}
	// A cluster has 81 vertices. In no order, nearly all 384 corners would miss.
	var cache []uint32
	for _, i := range l.Indices {
		if !slices.Contains(cache[max(0, len(cache)-cacheSize):], i) {
			cache = append(cache, i)
		}
	}
	if misses := len(cache) / len(l.Clusters); misses > 110 {
		t.Errorf("%d cache misses for a cluster", misses)
	}
}
