package meshlet

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// minPieces is the fewest loose pieces in a group that count as foliage.
const minPieces = 12

// widestPiece is how many times the error a merged piece may be wide. Its light is even all across, so wider ones mottle a crown.
const widestPiece = 3

// foliage is what thinning needs to know of the whole mesh.
type foliage struct {
	// joints are the cells, of a grid with a side of step, that the mesh has in common with a neighbour.
	joints map[cell]bool
	step   float32
	// slabs hold the mesh between two planes in each of slabAxes, so that larger pieces leave its outline as it is.
	slabs [len(slabAxes)]struct{ low, high float64 }
}

// The box's own axes are the last, so that those hold exactly.
var slabAxes = [...]vector{
	{X: 1, Y: 1, Z: 1}, {X: -1, Y: 1, Z: 1}, {X: 1, Y: -1, Z: 1}, {X: 1, Y: 1, Z: -1},
	{X: 1, Y: 1}, {X: 1, Y: -1}, {X: 1, Z: 1}, {X: 1, Z: -1}, {Y: 1, Z: 1}, {Y: 1, Z: -1}, {X: 1}, {Y: 1}, {Z: 1},
}

func newFoliage(m Mesh, neighbours iter.Seq[Mesh]) *foliage {
	f := &foliage{joints: map[cell]bool{}, step: weldStep(&m)}
	for i := range f.slabs {
		f.slabs[i].low, f.slabs[i].high = math.Inf(1), math.Inf(-1)
	}
	for _, v := range m.Indices {
		if p := vecmath.Widen(&m.Positions[v]); p.Finite() {
			for i, axis := range slabAxes {
				f.slabs[i].low, f.slabs[i].high = min(f.slabs[i].low, p.Dot(axis)), max(f.slabs[i].high, p.Dot(axis))
			}
			if neighbours != nil {
				f.joints[cellOf(m.Positions[v], f.step)] = false
			}
		}
	}
	if neighbours == nil {
		return f
	}
	for other := range neighbours {
		for _, v := range other.Indices {
			if int(v) < len(other.Positions) {
				c := cellOf(other.Positions[v], f.step)
				if _, own := f.joints[c]; own {
					f.joints[c] = true
				}
			}
		}
	}
	return f
}

func (f *foliage) clamp(p vector) mgl32.Vec3 {
	for i, axis := range slabAxes {
		along := p.Dot(axis)
		p = p.Add(axis.Mul((min(max(along, f.slabs[i].low), f.slabs[i].high) - along) / axis.Dot(axis)))
	}
	box := f.slabs[len(f.slabs)-3:]
	return p.Max(vector{X: box[0].low, Y: box[1].low, Z: box[2].low}).Min(vector{X: box[0].high, Y: box[1].high, Z: box[2].high}).Vec3()
}

// piece is some triangles that are joined to one another.
type piece struct {
	triangles           []*triangle
	center              vector
	area, radius, error float64
	merged              bool
}

// merger is two pieces, of which the larger takes the place and the area of both.
type merger struct {
	kept, lost *piece
	error      float64
}

// thin merges loose pieces in pairs, and reports whether it found any. A crown of half as many leaves, each of
// twice the area, hides as much. The error counts only their size, and leaves their distance to measureFoliage.
func (s *simplifier) thin(whole func() *foliage) bool {
	pieces := s.loosePieces()
	if len(pieces) < minPieces {
		return false
	}
	f := whole()
	pieces = slices.DeleteFunc(pieces, func(p *piece) bool {
		return slices.ContainsFunc(p.triangles, func(t *triangle) bool {
			return slices.ContainsFunc(t.vertex[:], func(v uint32) bool { return f.joints[cellOf(s.mesh.Positions[v], f.step)] })
		})
	})
	// A piece whose best partner is taken looks again. The last are far apart, and wait for another round.
	var limit, area, count float64
	for pass := 0; pass < 4 && len(pieces) >= minPieces/2; pass++ {
		mergers := make([]merger, len(pieces))
		for i, p := range pieces {
			mergers[i] = bestMerger(p, pieces)
		}
		slices.SortStableFunc(mergers, func(a, b merger) int { return cmp.Compare(a.error, b.error) })
		limit = cmp.Or(limit, 1.25*mergers[len(mergers)/2].error)
		for _, m := range mergers {
			if m.error <= limit && !m.kept.merged && !m.lost.merged {
				s.merge(m, f)
				area, count = area+m.kept.area+m.lost.area, count+1
			}
		}
		pieces = slices.DeleteFunc(pieces, func(p *piece) bool { return p.merged })
	}
	s.error = max(s.error, math.Sqrt(area/max(count, 1))/widestPiece)
	return count > 0
}

// loosePieces returns those that have an area, and no point in another group.
func (s *simplifier) loosePieces() (loose []*piece) {
	reached := make([]bool, len(s.triangles))
	for first := range s.triangles {
		if reached[first] || s.triangles[first].dead {
			continue
		}
		p, locked := &piece{triangles: []*triangle{&s.triangles[first]}}, false
		reached[first] = true
		for i := 0; i < len(p.triangles); i++ {
			for _, point := range p.triangles[i].point {
				locked = locked || s.points[point].locked
				for corner := s.points[point].corner; corner != none; corner = s.triangles[corner/4].next[corner%4] {
					if t := &s.triangles[corner/4]; !t.dead && !reached[corner/4] {
						reached[corner/4], p.triangles = true, append(p.triangles, t)
					}
				}
			}
		}
		if s.measurePiece(p); !locked && p.area > 0 && vecmath.Finite(p.radius) {
			loose = append(loose, p)
		}
	}
	return loose
}

func (s *simplifier) measurePiece(p *piece) {
	for _, t := range p.triangles {
		a, b, c := s.position(t.vertex[0]), s.position(t.vertex[1]), s.position(t.vertex[2])
		area := vecmath.AreaNormal(a, b, c).Len() / 2
		p.center, p.area, p.error = p.center.Add(a.Add(b).Add(c).Mul(area/3)), p.area+area, max(p.error, float64(t.error))
	}
	p.center = p.center.Mul(1 / p.area)
	for _, t := range p.triangles {
		for _, v := range t.vertex {
			p.radius = max(p.radius, s.position(v).Sub(p.center).Len())
		}
	}
}

// bestMerger estimates how far a merger moves things: by the shift, and by the growth of one piece or the
// size of the other. Those go every way, so they add to the earlier ones as the steps of a random walk do.
func bestMerger(p *piece, pieces []*piece) merger {
	best := merger{p, p, math.Inf(1)}
	for _, other := range pieces {
		kept, lost, apart := p, other, other.center.Sub(p.center)
		if other == p || apart.Dot(apart) >= 4*best.error*best.error {
			continue
		}
		if lost.area > kept.area {
			kept, lost = lost, kept
		}
		growth := math.Sqrt(1+lost.area/kept.area) - 1
		step := apart.Len()*kept.area/(kept.area+lost.area) + max(growth*kept.radius, math.Sqrt(lost.area)/4)
		if total := math.Hypot(max(kept.error, lost.error), step); total < best.error {
			best = merger{kept, lost, total}
		}
	}
	return best
}

func (s *simplifier) merge(m merger, f *foliage) {
	m.kept.merged, m.lost.merged = true, true
	for _, t := range m.lost.triangles {
		t.dead = true
	}
	s.live -= len(m.lost.triangles)
	area := m.kept.area + m.lost.area
	center, scale := m.kept.center.Lerp(m.lost.center, m.lost.area/area), math.Sqrt(area/m.kept.area)
	vertices, points := map[uint32]uint32{}, map[uint32]uint32{} // The new ones, by the old.
	for _, t := range m.kept.triangles {
		t.error = float32(m.error)
		for k, v := range t.vertex {
			if vertices[v] == 0 {
				points[t.point[k]] = cmp.Or(points[t.point[k]], uint32(len(s.points)))
				vertices[v] = s.copyVertex(v, f.clamp(center.Add(s.position(t.point[k]).Sub(m.kept.center).Mul(scale))), points[t.point[k]])
			}
			t.vertex[k] = vertices[v]
		}
	}
}
