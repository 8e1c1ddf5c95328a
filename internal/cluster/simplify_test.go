package cluster

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"
)

// openEdges counts, by position, how often each edge is used more in one direction than in the other.
func openEdges(indices []uint32, positions []mgl32.Vec3) map[[2][3]uint32]int {
	bits := func(p mgl32.Vec3) (key [3]uint32) {
		for i, x := range p {
			if x != 0 {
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

func checkBorders(t rapid.TB, m Mesh, l Levels) {
	want := openEdges(m.Indices, m.Positions)
	for i := range l.Levels {
		if got := openEdges(l.indices(i), m.Positions); !maps.Equal(got, want) {
			t.Fatalf("level %d has %d open edges that are not the mesh's %d", i, len(got), len(want))
		}
	}
}

func TestBordersStayAndNoCracksOpen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := anyDamagedShape(t)
		checkBorders(t, m, Build(m, MaxLevels))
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
func checkError(t rapid.TB, m Mesh, l Levels) (slack float64) {
	size := wide(l.Clusters[0].Max).Sub(wide(l.Clusters[0].Min)).Len()
	for i := 1; i < len(l.Levels); i++ {
		claimed := float64(l.Levels[i].Error)
		distance := max(farthest(m.Positions, l.indices(0), l.indices(i)), farthest(m.Positions, l.indices(i), l.indices(0)))
		t.Logf("level %d: %d triangles, error %.3g, distance %.3g", i, len(l.indices(i))/3, claimed, distance)
		if distance > claimed+1e-6*size {
			t.Fatalf("level %d is %v off, but claims %v", i, distance, claimed)
		}
		slack = max(slack, claimed/distance)
	}
	return slack
}

func bare(m Mesh) Mesh { return Mesh{Indices: m.Indices, Positions: m.Positions} }

func TestErrorIsCloseAboveTheTrueDistance(t *testing.T) {
	for name, m := range map[string]Mesh{"sphere": sphere(48, 24), "torus": torus(48, 24), "hills": terrain(36, 0, 0), "noise": terrain(36, 0.02, 1)} {
		t.Run(name, func(t *testing.T) {
			l := Build(bare(m), MaxLevels)
			if slack := checkError(t, m, l); slack > 4 || len(l.Levels) < 4 {
				t.Errorf("%d levels, with errors of up to %.1f times the distance", len(l.Levels), slack)
			}
		})
	}
}
