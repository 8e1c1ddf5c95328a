package meshlet

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

const (
	none = math.MaxUint32
	// rankBits of a cost's mantissa count toward its rank. More would order collapses better, but look at each point more often.
	rankBits       = 2
	ranksPerOctave = 1 << rankBits
	ranks          = 255 * ranksPerOctave // of finite costs
	// restRanks is how long the neighbours of a collapse are left alone. They
	// have inherited its error, so a look at them sooner is mostly wasted.
	restRanks = 2
	// lengthCost makes short edges go first where collapses are free, which avoids slivers.
	lengthCost = 1e-3
)

// simplifier shrinks a mesh by half-edge collapses, cheapest first.
//
// A point is all the vertices at one position, and has the number of the
// first. Collapses move whole points, so seams cannot open.
type simplifier struct {
	mesh      Mesh
	points    []point
	triangles []triangle
	live      int     // triangles
	error     float64 // the largest that any triangle has had

	// queue holds points by the rank of their last known cost, which is checked when their turn comes.
	queue [ranks][]uint32
	rank  int
	spare [][]uint32 // The emptied lists of past ranks.

	fan fan
}

type point struct {
	corner     uint32 // the first of its list; a corner is 4 × triangle + 0, 1 or 2
	restsUntil uint16 // a rank
	queued     bool
	fixed      bool // on a border, not manifold, where seams end or meet, or gone
}

type triangle struct {
	vertex, point [3]uint32
	next          [3]uint32  // corner of the same point
	facing        mgl32.Vec3 // the normal it began with
	error         float32
	dead          bool
}

func newSimplifier(m Mesh) *simplifier {
	s := &simplifier{mesh: m, points: make([]point, len(m.Positions)), triangles: make([]triangle, 0, len(m.Indices)/3)}
	for i := range s.points {
		s.points[i].corner = none
	}
	pointOf := weld(m.Positions)
	for v := m.Indices; len(v) > 0; v = v[3:] {
		a, b, c := pointOf[v[0]], pointOf[v[1]], pointOf[v[2]]
		if a == b || b == c || c == a {
			continue
		}
		facing := vecmath.AreaNormal(s.position(a), s.position(b), s.position(c)).Unit().Vec3()
		s.triangles = append(s.triangles, triangle{vertex: [3]uint32(v), facing: facing})
		for k, p := range [3]uint32{a, b, c} {
			s.attach(uint32(4*s.live+k), p)
		}
		s.live++
	}
	s.queue[0] = make([]uint32, 0, len(s.points))
	for p := range s.points {
		if s.points[p].corner != none {
			s.enqueue(uint32(p), 0)
		}
	}
	return s
}

func (s *simplifier) position(vertex uint32) vector { return vecmath.Widen(&s.mesh.Positions[vertex]) }

func (s *simplifier) attach(corner, p uint32) {
	t := &s.triangles[corner/4]
	t.point[corner%4], t.next[corner%4], s.points[p].corner = p, s.points[p].corner, corner
}

// corners appends a point's corners until out is full, and unlinks dead ones on the way.
func (s *simplifier) corners(out []uint32, p uint32) []uint32 {
	for link := &s.points[p].corner; *link != none && len(out) < cap(out); {
		t := &s.triangles[*link/4]
		if next := &t.next[*link%4]; t.dead {
			*link = *next
		} else {
			out, link = append(out, *link), next
		}
	}
	return out
}

// rank is a logarithm of cost.
func rank(cost float64) int { return int(math.Float32bits(float32(cost)) >> (23 - rankBits)) }

func (s *simplifier) enqueue(p uint32, rank int) {
	if point := &s.points[p]; !point.queued && !point.fixed && rank < ranks {
		point.queued = true
		if last := len(s.spare) - 1; s.queue[rank] == nil && last >= 0 {
			s.queue[rank], s.spare = s.spare[last], s.spare[:last]
		}
		s.queue[rank] = append(s.queue[rank], p)
	}
}

// reduce collapses edges until at most target triangles are left, or none can go.
// It finishes the rank that it is in, as that adds little error. Once down
// to enough triangles, it also stops where more would cost much and gain little.
func (s *simplifier) reduce(target, enough int) {
	for ; s.live > target && s.rank < ranks && (s.live > enough || !s.stalled()); s.rank++ {
		slices.Sort(s.queue[s.rank]) // to walk memory in order
		for i := 0; i < len(s.queue[s.rank]); i++ {
			p := s.queue[s.rank][i]
			s.points[p].queued = false
			if rest := int(s.points[p].restsUntil); rest > s.rank {
				s.enqueue(p, rest)
			} else {
				s.visit(p)
			}
		}
		if done := s.queue[s.rank]; done != nil {
			s.queue[s.rank], s.spare = nil, append(s.spare, done[:0])
		}
	}
}

// stalled tells whether four times the error would remove under an eighth of the triangles.
func (s *simplifier) stalled() bool {
	due := 0
	for _, points := range s.queue[s.rank:min(s.rank+2*ranksPerOctave, ranks)] {
		due += len(points)
	}
	return 2*due < s.live/8
}

// visit collapses a point along its best edge, or puts it off if that costs too much for now.
// A point that cannot move waits until a neighbour has.
func (s *simplifier) visit(p uint32) {
	f := &s.fan
	if !s.gather(f, p) || !f.flatten() {
		return
	}
	f.rateEdges()
	for f.nextTarget() {
		if !f.staysUnfolded() {
			continue
		}
		distance := f.measure(&s.mesh)
		if due := rank(distance + lengthCost*f.spoke(0).position.Len()); due > s.rank {
			s.enqueue(p, due)
			return
		}
		if s.staysManifold(f) {
			s.collapse(f)
			s.error = max(s.error, distance)
			return
		}
	}
}

// staysManifold is the link condition: no edge that the collapse makes may exist already.
func (s *simplifier) staysManifold(f *fan) bool {
	var buffer [4 * maxSpokes]uint32
	corners := s.corners(buffer[:0], f.spoke(0).point)
	if tetrahedron := f.n == 3 && len(corners) == 3; tetrahedron || len(corners) == len(buffer) {
		return false
	}
	for _, corner := range corners {
		t := &s.triangles[corner/4]
		if t.point[0] == f.hub || t.point[1] == f.hub || t.point[2] == f.hub {
			continue
		}
		for i := 2; i < f.n-1; i++ {
			if p := f.spoke(i).point; t.point[0] == p || t.point[1] == p || t.point[2] == p {
				return false
			}
		}
	}
	return true
}

func (s *simplifier) collapse(f *fan) {
	s.points[f.hub].fixed = true
	for i := range f.n {
		spoke := f.spoke(i)
		t := &s.triangles[spoke.corner/4]
		if i == 0 || i == f.n-1 {
			t.dead = true
			s.live--
		} else {
			t.vertex[spoke.corner%4], t.error = f.targetVertex(i), float32(spoke.newError)
			s.attach(spoke.corner, f.spoke(0).point)
		}
		s.points[spoke.point].restsUntil = uint16(s.rank + restRanks)
		s.enqueue(spoke.point, s.rank+restRanks)
	}
}

func (s *simplifier) appendIndices(indices []uint32) []uint32 {
	indices = slices.Grow(indices, 3*s.live)
	for i := range s.triangles {
		if t := &s.triangles[i]; !t.dead {
			indices = append(indices, t.vertex[:]...)
		}
	}
	return indices
}
