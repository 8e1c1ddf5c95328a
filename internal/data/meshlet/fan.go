package meshlet

import (
	"math"

	"github.com/keel/keel/internal/base/vecmath"
)

const (
	// maxSpokes bounds the work for one point. One with more edges waits until it has lost some.
	maxSpokes = 24
	// minFacing is the cosine of the most that a triangle may ever turn.
	minFacing = 0.25
	// shortEdgeBias is the squared slope that even a flat fan is taken to have, so that it prefers short edges.
	shortEdgeBias = 1e-3
)

// fan is the closed ring of triangles around a point, its hub, and a collapse of the hub along one spoke.
//
// Spokes count counter-clockwise from that target. Triangle i lies between spokes i and i+1.
// The collapse deletes the first and the last, and the others then meet at the target.
type fan struct {
	hub    uint32
	n      int
	spokes [maxSpokes]spoke
	target int
	seams  []int // two spokes or none, as stored
	// junction says that seams end or meet at the hub. The fan then counts as having none, and the
	// hub's vertices go to the target with the attributes that they have.
	junction bool

	// across is the spoke by which a seam goes on, counted from the target, or n with no seam.
	across int
	// center is where the hub lies in the plane. On a seam it is moved onto the
	// seam's new course, so that each side maps to itself.
	center flat
	// shading is the most that the collapse changes it, as sample.shading counts that.
	shading float64

	seamBuffer [maxSpokes]int
}

// spoke is an edge from the hub, and the triangle that follows it.
type spoke struct {
	point, corner uint32
	vertex        [3]uint32 // at the hub, at this spoke's end and at the next one's
	position      vector    // of its end, from the hub
	flat          flat
	facing        vector
	normal        vector // as long as twice the area
	cost          float64

	error, newError float64
}

// flat is a place in the plane on which a fan is laid out.
type flat struct{ x, y float64 }

func (a flat) add(b flat) flat      { return flat{a.x + b.x, a.y + b.y} }
func (a flat) sub(b flat) flat      { return flat{a.x - b.x, a.y - b.y} }
func (a flat) scale(s float64) flat { return flat{a.x * s, a.y * s} }
func (a flat) dot(b flat) float64   { return a.x*b.x + a.y*b.y }
func (a flat) cross(b flat) float64 { return a.x*b.y - a.y*b.x }

// spoke takes i from 0 to n.
func (f *fan) spoke(i int) *spoke {
	if i += f.target; i >= f.n {
		i -= f.n
	}
	return &f.spokes[i]
}

// targetVertex is the target's vertex on triangle i's side of the seam.
func (f *fan) targetVertex(i int) uint32 {
	if i < f.across {
		return f.spoke(0).vertex[1]
	}
	return f.spoke(f.n - 1).vertex[2]
}

// gather finds a point's fan. It fails on a border, where the mesh is not manifold, and at a junction that must stay.
func (s *simplifier) gather(f *fan, hub uint32) bool {
	var buffer [maxSpokes + 1]uint32
	corners := s.corners(buffer[:0], hub)
	if len(corners) > maxSpokes {
		return false
	}
	if len(corners) < 3 || !s.sortAround(corners) {
		s.points[hub].fixed = true
		return false
	}
	f.hub, f.n, f.target, f.seams = hub, len(corners), 0, f.seamBuffer[:0]
	origin := s.position(hub)
	for i, corner := range corners {
		t, k, spoke := &s.triangles[corner/4], corner%4, &f.spokes[i]
		spoke.point, spoke.corner = t.point[following[k]], corner
		spoke.vertex[0], spoke.vertex[1], spoke.vertex[2] = t.vertex[k], t.vertex[following[k]], t.vertex[preceding[k]]
		spoke.position, spoke.facing, spoke.error = s.position(spoke.point).Sub(origin), vecmath.Widen(&t.facing), float64(t.error)
	}
	before := &f.spokes[f.n-1]
	for i := range f.n {
		spoke := &f.spokes[i]
		if spoke.vertex[0] != before.vertex[0] || spoke.vertex[1] != before.vertex[2] {
			f.seams = append(f.seams, i)
		}
		before = spoke
	}
	if f.junction = len(f.seams) != 0 && len(f.seams) != 2; f.junction {
		f.seams, s.points[hub].fixed = f.seams[:0], !s.mayAdd
	}
	return !s.points[hub].fixed
}

var following, preceding = [4]uint8{1, 2, 0}, [4]uint8{2, 0, 1}

// sortAround puts a point's corners in counter-clockwise order, if they make exactly one ring.
func (s *simplifier) sortAround(corners []uint32) bool {
	var from, to [maxSpokes]uint32
	for i, corner := range corners {
		t := &s.triangles[corner/4]
		from[i], to[i] = t.point[following[corner%4]], t.point[preceding[corner%4]]
	}
	for i := 1; i < len(corners); i++ {
		next, matches := 0, 0
		for j := i; j < len(corners); j++ {
			if from[j] == to[i-1] {
				next, matches = j, matches+1
			}
		}
		if matches != 1 || to[i-1] == from[0] {
			return false
		}
		corners[i], corners[next] = corners[next], corners[i]
		from[i], from[next] = from[next], from[i]
		to[i], to[next] = to[next], to[i]
	}
	return to[len(corners)-1] == from[0]
}

// flatten projects the fan along its mean normal. It fails unless the fan then goes around the hub once.
func (f *fan) flatten() bool {
	var axis vector
	for i := range f.n {
		spoke := &f.spokes[i]
		spoke.normal = spoke.position.Cross(f.spoke(i + 1).position)
		axis = axis.Add(spoke.normal.Unit())
	}
	axis = axis.Unit()
	x := axis.Cross(f.spokes[0].position).Unit()
	y := axis.Cross(x)
	for i := range f.n {
		spoke := &f.spokes[i]
		spoke.flat = flat{spoke.position.Dot(x), spoke.position.Dot(y)}
	}
	turns := 0
	for i := range f.n {
		if f.spokes[i].flat.y < 0 && f.spoke(i+1).flat.y >= 0 {
			turns++
		}
	}
	return turns == 1
}

// rateEdges gives each spoke the error quadric of the fan's planes at its end.
// As in Lindstrom and Turk's method the quadric has no memory: triangles carry the error so far.
func (f *fan) rateEdges() {
	var diagonal, mixed vector
	for i := range f.n {
		n := f.spokes[i].normal
		diagonal = diagonal.Add(n.MulElem(n))
		mixed = mixed.Add(vector{X: n.X * n.Y, Y: n.Y * n.Z, Z: n.Z * n.X})
	}
	bias := shortEdgeBias * (diagonal.X + diagonal.Y + diagonal.Z)
	diagonal = diagonal.Add(vector{X: bias, Y: bias, Z: bias})
	for i := range f.n {
		p := f.spokes[i].position
		f.spokes[i].cost = diagonal.Dot(p.MulElem(p)) + 2*mixed.Dot(vector{X: p.X * p.Y, Y: p.Y * p.Z, Z: p.Z * p.X})
		if f.junction {
			f.spokes[i].cost = p.Dot(p)
		} else if len(f.seams) > 0 && i != f.seams[0] && i != f.seams[1] {
			f.spokes[i].cost = math.Inf(1)
		}
	}
}

// nextTarget picks the cheapest spoke that has not been tried.
func (f *fan) nextTarget() bool {
	least := math.Inf(1)
	for i := range f.n {
		if cost := f.spokes[i].cost; cost < least {
			least, f.target = cost, i
		}
	}
	if math.IsInf(least, 1) {
		return false
	}
	f.spoke(0).cost = math.Inf(1)
	f.across, f.center = f.n, flat{}
	if len(f.seams) > 0 {
		f.across = (f.seams[0] + f.seams[1] - 2*f.target + f.n) % f.n
		a, b := f.spoke(0), f.spoke(f.across)
		course := b.position.Sub(a.position)
		f.center = a.flat.sub(b.flat.sub(a.flat).scale(a.position.Dot(course) / course.Dot(course)))
	}
	return true
}

// staysUnfolded tells whether the triangles before and after the collapse both
// tile the flattened fan, and none turns too far. Anything not a number fails.
func (f *fan) staysUnfolded() bool {
	if f.across == 1 || f.across == f.n-1 {
		return false // one side of the seam would vanish
	}
	target := f.spoke(0)
	for i := range f.n {
		a, b := f.spoke(i), f.spoke(i+1)
		if !counterClockwise(f.center, a.flat, b.flat) {
			return false
		}
		if i == 0 || i == f.n-1 {
			continue
		}
		n := vecmath.AreaNormal(target.position, a.position, b.position)
		if along := n.Dot(a.facing); !counterClockwise(target.flat, a.flat, b.flat) || along <= 0 || along*along <= minFacing*minFacing*n.Dot(n) {
			return false
		}
	}
	return true
}

// counterClockwise is false for a triangle so thin that rounding could turn it over.
func counterClockwise(a, b, c flat) bool {
	b, c = b.sub(a), c.sub(a)
	return b.cross(c) > 1e-5*(b.dot(b)+c.dot(c))
}
