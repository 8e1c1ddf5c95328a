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
	sources   []uint32 // By vertex: the one of the whole mesh that has its attributes.
	mayAdd    bool     // It may add vertices.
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

// point has an entry for each vertex. All but its first field count only for the first vertex of a point.
type point struct {
	first      uint32
	corner     uint32 // the first of its list; a corner is 4 × triangle + 0, 1 or 2
	restsUntil uint16 // a rank
	queued     bool
	locked     bool // another group has it too
	fixed      bool // locked, on a border, not manifold, where seams end or meet and must stay, or gone
}

type triangle struct {
	vertex, point [3]uint32
	next          [3]uint32  // corner of the same point
	facing        mgl32.Vec3 // the normal it began with
	error         float32
	dead          bool
}

// reset empties it, and keeps its memory.
func (s *simplifier) reset(mayAdd bool) {
	m := &s.mesh
	*m = Mesh{Indices: m.Indices[:0], Positions: m.Positions[:0], Normals: m.Normals[:0], UV: [2][]mgl32.Vec2{m.UV[0][:0], m.UV[1][:0]}, Colors: m.Colors[:0]}
	s.sources, s.points, s.triangles, s.mayAdd, s.live, s.error = s.sources[:0], s.points[:0], s.triangles[:0], mayAdd, 0, 0
	for ; s.rank < ranks; s.rank++ {
		s.recycle()
	}
	s.rank = 0
}

// addVertex adds one with the attributes of a mesh's vertex, at the point of another or at its own.
func (s *simplifier) addVertex(from *Mesh, vertex uint32, position mgl32.Vec3, first uint32) {
	m := &s.mesh
	m.Positions, m.Normals, m.Colors = append(m.Positions, position), appendFrom(m.Normals, from.Normals, vertex), appendFrom(m.Colors, from.Colors, vertex)
	m.UV[0], m.UV[1] = appendFrom(m.UV[0], from.UV[0], vertex), appendFrom(m.UV[1], from.UV[1], vertex)
	s.sources, s.points = append(s.sources, vertex), append(s.points, point{first: first, corner: none})
}

func appendFrom[T any](to, from []T, i uint32) []T {
	if len(from) == 0 {
		return to
	}
	return append(to, from[i])
}

// copyVertex is addVertex for one of its own, and returns the copy.
func (s *simplifier) copyVertex(vertex uint32, position mgl32.Vec3, first uint32) uint32 {
	s.addVertex(&s.mesh, vertex, position, first)
	s.sources[len(s.sources)-1] = s.sources[vertex]
	return uint32(len(s.sources) - 1)
}

// start comes after the vertices and the indices, with the error that each triangle has so far.
func (s *simplifier) start(errors []float32) {
	for i, v := 0, s.mesh.Indices; len(v) > 0; i, v = i+1, v[3:] {
		a, b, c := s.points[v[0]].first, s.points[v[1]].first, s.points[v[2]].first
		if a == b || b == c || c == a {
			continue
		}
		facing := vecmath.AreaNormal(s.position(a), s.position(b), s.position(c)).Unit().Vec3()
		s.triangles = append(s.triangles, triangle{vertex: [3]uint32(v), facing: facing, error: errors[i]})
		for k, p := range [3]uint32{a, b, c} {
			s.attach(uint32(4*s.live+k), p)
		}
		s.live++
	}
	for p := range s.points {
		if s.points[p].fixed = s.points[p].locked; s.points[p].corner != none {
			s.enqueue(uint32(p), 0)
		}
	}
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
// Once down to enough triangles, it also stops where more would cost much and gain little.
func (s *simplifier) reduce(target, enough int) {
	for ; s.live > target && s.rank < ranks && (s.live > enough || !s.stalled()); s.rank++ {
		slices.Sort(s.queue[s.rank]) // to walk memory in order
		for i := 0; i < len(s.queue[s.rank]) && s.live > target; i++ {
			p := s.queue[s.rank][i]
			s.points[p].queued = false
			if rest := int(s.points[p].restsUntil); rest > s.rank {
				s.enqueue(p, rest)
			} else {
				s.visit(p)
			}
		}
		s.recycle()
	}
}

// recycle empties the list of the present rank.
func (s *simplifier) recycle() {
	if done := s.queue[s.rank]; done != nil {
		s.queue[s.rank], s.spare = nil, append(s.spare, done[:0])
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
	if !s.tryEdges(f) && len(f.seams) > 0 && s.mayAdd { // It cannot follow its seam, so it may leave it.
		f.seams, f.junction, f.target = f.seams[:0], true, 0
		s.tryEdges(f)
	}
}

// tryEdges reports whether it found one.
func (s *simplifier) tryEdges(f *fan) bool {
	f.rateEdges()
	for f.nextTarget() {
		if !f.staysUnfolded() || s.joinsLocked(f) {
			continue
		}
		distance := f.measure(&s.mesh)
		if due := rank(distance + lengthCost*f.spoke(0).position.Len()); due > s.rank {
			s.enqueue(f.hub, due)
			return true
		}
		if s.staysManifold(f) {
			s.collapse(f)
			s.error = max(s.error, distance)
			return true
		}
	}
	return false
}

// joinsLocked tells whether the collapse makes an edge between two points that another group has, and may join too.
func (s *simplifier) joinsLocked(f *fan) bool {
	for i := 2; i < f.n-1 && s.points[f.spoke(0).point].locked; i++ {
		if s.points[f.spoke(i).point].locked {
			return true
		}
	}
	return false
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
	var was, now uint32 = none, none // The hub's vertex in the last triangle, and what took its place.
	for i := range f.n {
		spoke := f.spoke(i)
		t := &s.triangles[spoke.corner/4]
		if i == 0 || i == f.n-1 {
			t.dead = true
			s.live--
		} else {
			switch first, last := f.spoke(0), f.spoke(f.n-1); {
			case !f.junction:
				now = f.targetVertex(i)
			case spoke.vertex[0] == first.vertex[0]:
				now = first.vertex[1]
			case spoke.vertex[0] == last.vertex[0]:
				now = last.vertex[2]
			case spoke.vertex[0] != was:
				now = s.copyVertex(spoke.vertex[0], s.mesh.Positions[first.point], first.point)
			}
			was = spoke.vertex[0]
			t.vertex[spoke.corner%4], t.error = now, float32(spoke.newError)
			s.attach(spoke.corner, f.spoke(0).point)
		}
		s.points[spoke.point].restsUntil = uint16(s.rank + restRanks)
		s.enqueue(spoke.point, s.rank+restRanks)
	}
}
