package meshlet

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/test/slow"
)

// openEdges counts, by position, how often each edge is used more in one direction than in the other.
// Positions are rounded to the step at which vertices are welded.
func openEdges(indices []uint32, positions []mgl32.Vec3, step float32) map[[2][3]uint32]int {
	bits := func(p mgl32.Vec3) (key [3]uint32) {
		for i, x := range p {
			if x := float32(math.Floor(float64(x)/float64(step)+0.5) * float64(step)); x != 0 {
				key[i] = math.Float32bits(x)
			}
		}
		return key
	}
	edges := map[[2][3]uint32]int{}
	for t := range slices.Chunk(indices, 3) {
		for k := range 3 {
			a, b := bits(positions[t[k]]), bits(positions[t[(k+1)%3]])
			edges[[2][3]uint32{a, b}]++
			edges[[2][3]uint32{b, a}]--
		}
	}
	maps.DeleteFunc(edges, func(_ [2][3]uint32, n int) bool { return n <= 0 })
	return edges
}

// checkBorders looks from a corner of the mesh, so that clusters of different levels meet.
func checkBorders(t rapid.TB, m Mesh, b built) {
	step := weldStep(&m)
	want, first := openEdges(m.Indices, m.Positions, step), &b.Clusters[len(b.Clusters)-1]
	eye, size := vecmath.Widen(&first.Min), wide(first.Max).Sub(wide(first.Min)).Len()
	for _, allowed := range b.errors() {
		for _, reach := range []float64{1e-9, 1, 4} {
			cut := b.cut(func(box vecmath.AABB) float32 {
				distance := eye.Max(vecmath.Widen(&box.Min)).Min(vecmath.Widen(&box.Max)).Sub(eye).Len()
				return float32(min(float64(allowed)*(distance+1e-8*size)/max(reach*size, 1e-300), 3e38))
			})
			if got := openEdges(cut, b.whole.Positions, step); !maps.Equal(got, want) {
				t.Fatalf("at an error of %g, %d open edges are not the mesh's %d", allowed, len(got), len(want))
			}
		}
	}
}

func TestBordersStayAndNoCracksOpen(t *testing.T) {
	slow.Test(t)
	rapid.Check(t, func(t *rapid.T) {
		m := anyDamagedShape(t)
		if rapid.Bool().Draw(t, "faceted") {
			m = faceted(m)
		}
		checkBorders(t, m, build(m, rapid.SampledFrom([]Options{deformed, rigid}).Draw(t, "options")))
	})
}

func corners(positions []mgl32.Vec3, t []uint32) [3]mgl64.Vec3 {
	return [3]mgl64.Vec3{wide(positions[t[0]]), wide(positions[t[1]]), wide(positions[t[2]])}
}

func distanceToTriangle(p mgl64.Vec3, t [3]mgl64.Vec3) float64 {
	n := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
	inside, nearest := n.Len() > 0, math.Inf(1)
	for k := range 3 {
		edge, to := t[(k+1)%3].Sub(t[k]), p.Sub(t[k])
		inside = inside && edge.Cross(to).Dot(n) >= 0
		if edge.Len() > 0 {
			nearest = min(nearest, to.Sub(edge.Mul(mgl64.Clamp(to.Dot(edge)/edge.Dot(edge), 0, 1))).Len())
		}
	}
	if inside {
		return math.Abs(p.Sub(t[0]).Dot(n)) / n.Len()
	}
	return nearest
}

// farthest is how far one surface gets from another, sampled at its corners and along and between its edges.
func farthest(positions []mgl32.Vec3, from, to []uint32) float64 {
	random := rand.New(rand.NewPCG(1, 1))
	boxes := make([]vecmath.AABB, len(to)/3)
	for i, v := range to {
		if i%3 == 0 {
			boxes[i/3] = vecmath.EmptyAABB
		}
		boxes[i/3].AddPoint(positions[v])
	}
	var worst float64
	last := 0 // the triangle that was near the last sample
	for t := range slices.Chunk(from, 3) {
		c := corners(positions, t)
		if c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Len() == 0 {
			continue
		}
		for k := range 3 {
			onEdge := c[k].Add(c[(k+1)%3].Sub(c[k]).Mul(0.25 + random.Float64()/2))
			for _, p := range []mgl64.Vec3{c[k], onEdge, onEdge.Add(c[(k+2)%3].Sub(onEdge).Mul(random.Float64()))} {
				nearest := math.Inf(1)
				for step, start := 0, last; step < len(to) && nearest > worst; step += 3 {
					at := (start + (step+3)/6*3*(step%2*2-1) + len(to)) % len(to) // outward from start, both ways
					if b := &boxes[at/3]; p[0]+nearest < float64(b.Min[0]) || p[0]-nearest > float64(b.Max[0]) || p[1]+nearest < float64(b.Min[1]) || p[1]-nearest > float64(b.Max[1]) {
						continue
					}
					if d := distanceToTriangle(p, corners(positions, to[at:])); d < nearest {
						nearest, last = d, at
					}
				}
				worst = max(worst, nearest)
			}
		}
	}
	return worst
}

// checkError returns the largest ratio of a level's Error to its true distance.
func checkError(t rapid.TB, b built) (slack float64) {
	size, positions := wide(b.Clusters[0].Max).Sub(wide(b.Clusters[0].Min)).Len(), b.whole.Positions
	for i, allowed := range b.errors() {
		claimed := float64(allowed)
		distance := max(farthest(positions, b.at(0), b.at(allowed)), farthest(positions, b.at(allowed), b.at(0)))
		t.Logf("level %d: %d triangles, error %.3g, distance %.3g", i, b.Triangles(allowed), claimed, distance)
		if distance > claimed+1e-6*size {
			t.Fatalf("level %d is %v off, but claims %v", i, distance, claimed)
		}
		slack = max(slack, claimed/distance)
	}
	return slack
}

func bare(m Mesh) Mesh { return Mesh{Indices: m.Indices, Positions: m.Positions} }

func TestErrorIsCloseAboveTheTrueDistance(t *testing.T) {
	for name, m := range map[string]Mesh{"sphere": sphere(48, 24), "torus": torus(64, 28), "hills": terrain(36, 0, 0), "noise": terrain(36, 0.02, 1)} {
		t.Run(name, func(t *testing.T) {
			l := build(bare(m), rigid)
			if slack := checkError(t, l); slack > 4 || len(l.errors()) < 3 {
				t.Errorf("%d levels, with errors of up to %.1f times the distance", len(l.errors()), slack)
			}
		})
	}
}

func TestATorusStaysManifoldAndKeepsItsWholeTexture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := torus(rapid.IntRange(16, 40).Draw(t, "columns"), rapid.IntRange(12, 24).Draw(t, "rows"))
		l, set := build(m, deformed), m.UV[0]
		if len(l.errors()) < 2 {
			t.Fatalf("only %d levels", len(l.errors()))
		}
		for i, allowed := range l.errors() {
			edges, area := map[[2]mgl32.Vec3]bool{}, 0.0
			for v := range slices.Chunk(l.at(allowed), 3) {
				area += uv(set, v[1]).sub(uv(set, v[0])).cross(uv(set, v[2]).sub(uv(set, v[0]))) / 2
				for k := range 3 {
					edges[[2]mgl32.Vec3{m.Positions[v[k]], m.Positions[v[(k+1)%3]]}] = true
				}
			}
			if len(edges) != len(l.at(allowed)) || math.Abs(area-1) > 1e-6 {
				t.Fatalf("level %d has %d distinct edges of %d, and a UV area of %v", i, len(edges), len(l.at(allowed)), area)
			}
		}
	})
}

func TestNoTriangleTurnsOver(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := plane(rapid.IntRange(10, 24).Draw(t, "size"))
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for i, p := range m.Positions {
			m.Positions[i] = p.Add(mgl32.Vec3{random.Float32(), random.Float32(), 0}.Mul(0.018))
		}
		for v := range slices.Chunk(Build(bare(m), rigid).Indices, 3) {
			if c := corners(m.Positions, v); c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Z() <= 0 {
				t.Fatalf("triangle %v faces down", v)
			}
		}
	})
}

func TestAWindingSeamMovesNoFurtherThanTheError(t *testing.T) {
	// The right half has vertices of its own, and the seam is a wave in the plane.
	m := bare(sheet(32, 32, func(u, v float64) (vector, vector) { return vector{X: u + 0.05*math.Sin(9*v), Y: v, Z: 0}, vector{} }))
	count := uint32(len(m.Positions))
	m.Positions = append(m.Positions, m.Positions...)
	for v := range slices.Chunk(m.Indices, 3) {
		if v[0]%33 >= 16 {
			v[0], v[1], v[2] = v[0]+count, v[1]+count, v[2]+count
		}
	}
	right := func(indices []uint32) (half []uint32) {
		for v := range slices.Chunk(indices, 3) {
			if slices.Min(v) >= count {
				half = append(half, v...)
			} else if slices.Max(v) >= count {
				t.Fatalf("triangle %v straddles the seam", v)
			}
		}
		return half
	}
	l := build(m, deformed)
	checkBorders(t, m, l)
	var moved float64
	for i, allowed := range l.errors() {
		before, after := right(m.Indices), right(l.at(allowed))
		moved = max(farthest(m.Positions, before, after), farthest(m.Positions, after, before))
		if moved > float64(allowed)+1e-6 {
			t.Errorf("level %d moves the seam by %v, but claims %v", i, moved, allowed)
		}
	}
	if moved < 1e-4 {
		t.Error("the seam was never simplified")
	}
}

// interpolate gives a value at a place on a mesh in the XY plane.
func interpolate(indices []uint32, positions []mgl32.Vec3, at mgl32.Vec3, value func(vertex uint32) float32) float64 {
	for v := range slices.Chunk(indices, 3) {
		c := corners(positions, v)
		var sum, total float64
		inside := true
		for k := range 3 {
			weight := c[(k+1)%3].Sub(wide(at)).Cross(c[(k+2)%3].Sub(wide(at))).Z()
			sum, total, inside = sum+weight*float64(value(v[k])), total+weight, inside && weight >= -1e-12
		}
		if inside {
			return sum / total
		}
	}
	return math.NaN()
}

func TestErrorCountsWhatAFlatGridLosesInShading(t *testing.T) {
	const size = 24
	// The error of the level that has a quarter of the triangles.
	quartered := func(m Mesh) float32 { return build(m, rigid).errors()[1] }
	if got := quartered(plane(size)); got > 1e-6 {
		t.Errorf("a plain grid loses nothing, but claims %v", got)
	}

	// With u = exp(x), a texel belongs at x = log(u), and likewise for v.
	m := plane(size)
	for i, p := range m.Positions {
		m.UV[0][i] = mgl32.Vec2{float32(math.Exp(float64(p[0]))), float32(math.Exp(float64(p[1])))}
	}
	l := build(m, rigid)
	for i, allowed := range l.errors()[:2] {
		var slide float64
		for _, p := range m.Positions {
			u := interpolate(l.at(allowed), m.Positions, p, func(v uint32) float32 { return m.UV[0][v][0] })
			v := interpolate(l.at(allowed), m.Positions, p, func(v uint32) float32 { return m.UV[0][v][1] })
			slide = max(slide, math.Hypot(math.Log(u)-float64(p[0]), math.Log(v)-float64(p[1])))
		}
		if claimed := float64(allowed); !(claimed >= 0.95*slide && claimed < 4*slide) {
			t.Errorf("level %d slides the texture by %v, but claims %v", i, slide, claimed)
		}
	}

	// These normals stand for an egg crate, 0.004 high, too fine for a quarter of the vertices.
	// Relief is an estimate: it must cover the height, and be of its order.
	m = sheet(size, size, func(u, v float64) (vector, vector) {
		const height, frequency = 0.004, math.Pi * size / 2
		su, cu := math.Sincos(frequency * u)
		sv, cv := math.Sincos(frequency * v)
		return vector{X: u, Y: v, Z: 0}, vector{X: -height * frequency * cu * sv, Y: -height * frequency * su * cv, Z: 1}
	})
	if got := quartered(m); got < 0.004 || got > 0.04 {
		t.Errorf("a relief of 0.004 is lost, for an error of %v", got)
	}
}

func TestColoursMoveNoFurtherThanTheError(t *testing.T) {
	// A disc that is painted on a flat grid. Only its edge needs vertices.
	m := plane(48)
	radius := func(p mgl32.Vec3) float32 { return p.Sub(mgl32.Vec3{0.5, 0.5}).Len() }
	for _, p := range m.Positions {
		m.Colors = append(m.Colors, mgl32.Vec4{vecmath.Saturate((0.3 - radius(p)) * 48), 0, 0, 1})
	}
	b := build(m, rigid)
	if kept := b.Triangles(1e-4); 2*kept > b.Triangles(0) {
		t.Errorf("%d of %d triangles are left, though most are of one colour", kept, b.Triangles(0))
	}
	for _, allowed := range b.errors() {
		cut := b.at(allowed)
		for i := 0; i < len(m.Positions); i += 5 {
			p := m.Positions[i]
			red := interpolate(cut, b.whole.Positions, p, func(v uint32) float32 { return b.whole.Colors[v][0] })
			if math.Abs(red-float64(m.Colors[i][0])) > colorContrast && mgl32.Abs(radius(p)-0.29) > allowed+2.0/48 {
				t.Fatalf("at an error of %g, red is %.2f at a radius of %.2f", allowed, red, radius(p))
			}
		}
	}
}

func TestClosedMeshesEndSmall(t *testing.T) {
	// The sines of π and 2π leave this one's seam and pole open by 1e-16.
	computed := sheet(96, 48, func(u, v float64) (vector, vector) {
		p := vector{X: math.Sin(math.Pi*v) * math.Sin(2*math.Pi*u), Y: math.Cos(math.Pi * v), Z: math.Sin(math.Pi*v) * math.Cos(2*math.Pi*u)}
		return p, p
	})
	for name, m := range map[string]Mesh{"computed": computed, "faceted": faceted(torus(64, 32))} {
		if left := len(build(m, rigid).coarsest()) / 3; left > 64 {
			t.Errorf("%s: %d triangles are left", name, left)
		}
	}
	if b := build(faceted(torus(16, 16)), deformed); b.Roots() != len(b.Clusters) {
		t.Error("a faceted mesh cannot be simplified with its own vertices")
	}
}
