package meshlet

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/keel/keel/internal/base/vecmath"
)

var (
	deformed = Options{Simplify: true}
	rigid    = Options{Simplify: true, Rigid: true}
	leafy    = Options{Simplify: true, Rigid: true, Foliage: true}
)

// built is a hierarchy, and its mesh with the added vertices.
type built struct {
	*Hierarchy
	whole Mesh
}

func build(m Mesh, o Options) built {
	b := built{Build(m, o), m}
	b.whole.Positions, b.whole.UV[0], b.whole.Colors = slices.Clone(m.Positions), slices.Clone(m.UV[0]), slices.Clone(m.Colors)
	for _, v := range b.Added {
		b.whole.Positions = append(b.whole.Positions, v.Position)
		b.whole.UV[0], b.whole.Colors = appendFrom(b.whole.UV[0], m.UV[0], v.Source), appendFrom(b.whole.Colors, m.Colors, v.Source)
	}
	return b
}

// cut returns the triangles that are drawn when each box is allowed some error.
func (b built) cut(allowed func(vecmath.AABB) float32) (indices []uint32) {
	for i := range b.Clusters {
		if c := &b.Clusters[i]; c.Own.Error <= allowed(c.Own.AABB) && (c.Parent.Error == NoParent || c.Parent.Error > allowed(c.Parent.AABB)) {
			indices = append(indices, b.IndicesOf(c)...)
		}
	}
	return indices
}

func (b built) at(allowed float32) []uint32 {
	return b.cut(func(vecmath.AABB) float32 { return allowed })
}

// errors returns those at which the triangles have fallen by another third, and the largest.
func (b built) errors() (rising []float32) {
	last, children := b.Triangles(0), b.Clusters[b.Roots():]
	for i, c := range slices.Backward(children) {
		if now := b.Triangles(c.Parent.Error); 3*now <= 2*last || i == 0 && now < last {
			rising, last = append(rising, c.Parent.Error), now
		}
	}
	return rising
}

func (b built) coarsest() []uint32 { return b.at(math.Nextafter32(NoParent, 0)) }

func wide(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func anyShape(t *rapid.T) Mesh {
	a, b := rapid.IntRange(3, 56).Draw(t, "columns"), rapid.IntRange(3, 56).Draw(t, "rows")
	m := []Mesh{sphere(a, b), torus(a, b), terrain(a, 0.01, uint64(b)), plane(a)}[rapid.IntRange(0, 3).Draw(t, "shape")]
	if rapid.Bool().Draw(t, "bare") {
		m.Normals, m.UV[0] = nil, nil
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
				m.Normals[v][0], m.UV[0][a][1] = odd.Draw(t, "normal"), odd.Draw(t, "uv")
			}
		}
	}
	return m
}

func checkLayout(t rapid.TB, m Mesh, b built) {
	sorted := func(indices []uint32) [][]uint32 {
		return slices.SortedFunc(slices.Chunk(indices, 3), slices.Compare)
	}
	if !slices.Equal(b.at(0), b.Indices[:len(m.Indices)]) || !reflect.DeepEqual(sorted(b.at(0)), sorted(m.Indices)) {
		t.Fatal("the finest level is not the mesh")
	}
	indices := 0
	for i, c := range b.Clusters {
		holds := c.Parent.AABB
		holds.Add(&c.Own.AABB)
		if c.Triangles < 1 || c.Triangles > MaxTriangles || !(c.Own.Error < c.Parent.Error) || c.Parent.Error != NoParent && holds != c.Parent.AABB {
			t.Fatalf("cluster %d is %+v", i, c)
		}
		if indices += 3 * int(c.Triangles); c.Parent.Error > b.Clusters[max(i-1, 0)].Parent.Error {
			t.Fatalf("cluster %d is out of order", i)
		}
	}
	if indices != len(b.Indices) {
		t.Fatal("indices are left over")
	}
}

func checkBounds(t rapid.TB, l built) {
	positions := l.whole.Positions
	for _, c := range l.Clusters {
		var coordinates [3][]float32
		for triangle := range slices.Chunk(l.IndicesOf(&c), 3) {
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
		m, o := anyDamagedShape(t), rapid.SampledFrom([]Options{{}, deformed, rigid, leafy}).Draw(t, "options")
		b := build(m, o)
		checkLayout(t, m, b)
		checkBounds(t, b)
		if !o.Simplify && b.Roots() != len(b.Clusters) || !o.Rigid && len(b.Added) > 0 {
			t.Fatalf("with %+v, %d of %d clusters are roots, and %d vertices are added", o, b.Roots(), len(b.Clusters), len(b.Added))
		}
	})
}

func TestTheResultDoesNotDependOnTheCores(t *testing.T) {
	m := faceted(torus(130, 70))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := Build(m, rigid)
	if runtime.GOMAXPROCS(5); !reflect.DeepEqual(alone, Build(m, rigid)) || len(alone.Added) == 0 {
		t.Error("two builds differ, or add no vertices")
	}
}

func TestAnEmptyMeshHasNoClusters(t *testing.T) {
	if h := Build(Mesh{}, leafy); len(h.Clusters) != 0 {
		t.Errorf("got %+v", h)
	}
}

func TestAGridIsCutIntoSquares(t *testing.T) {
	l := Build(plane(64), Options{})
	for i, c := range l.Clusters {
		if size := c.Max.Sub(c.Min); size != (mgl32.Vec3{0.125, 0.125, 0}) || c.ConeAxis[2] != 1 || c.ConeCos < 0.9999 {
			t.Fatalf("cluster %d is %+v", i, c)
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
