package meshlet

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// reliefShare turns a change of normal into a distance: a slope that is lost
// along an edge stands for a bump as high as this share of the edge, times the slope.
const reliefShare = 0.5

// colorContrast is the change of a colour that counts as much as if the triangle had moved by its own length.
const colorContrast = 1.0 / 8

// sample is a place on a surface, and what is drawn there.
type sample struct {
	position, normal vector
	uv               [2]flat
	color            [4]float64
}

// term is a vertex, at its position from the hub, in a weighted sum.
type term struct {
	position *vector
	vertex   uint32
	weight   float64
}

func (s *sample) sum(m *Mesh, terms *[4]term) {
	for i := range terms {
		t := &terms[i]
		s.position = s.position.Add(t.position.Mul(t.weight))
		if len(m.Normals) > 0 {
			s.normal = s.normal.Add(vecmath.Widen(&m.Normals[t.vertex]).Mul(t.weight))
		}
		for set := range m.UV {
			if len(m.UV[set]) > 0 {
				s.uv[set] = s.uv[set].add(uv(m.UV[set], t.vertex).scale(t.weight))
			}
		}
		if len(m.Colors) > 0 {
			for channel, value := range &m.Colors[t.vertex] {
				s.color[channel] += float64(value) * t.weight
			}
		}
	}
}

// shading returns the square of what a change of normal and colour stands for, as a share of an edge.
func (s *sample) shading() float64 {
	c := &s.color
	return max(reliefShare*reliefShare*s.normal.Dot(s.normal), min((c[0]*c[0]+c[1]*c[1]+c[2]*c[2]+c[3]*c[3])/(colorContrast*colorContrast), 1))
}

func uv(set []mgl32.Vec2, vertex uint32) flat {
	return flat{float64(set[vertex][0]), float64(set[vertex][1])}
}

// stretch is how far textures slide when a junction moves, and its triangles take their attributes along.
// Their shading changes by as much as differs around the hub.
func (f *fan) stretch(m *Mesh) (slide float64) {
	for i := range f.n {
		for _, vertex := range f.spokes[i].vertex {
			var change sample
			change.sum(m, &[4]term{{&vector{}, vertex, 1}, {&vector{}, f.spoke(0).vertex[0], -1}, {position: &vector{}}, {position: &vector{}}})
			if f.shading = max(f.shading, min(change.shading(), 1)); change.uv != [2]flat{} {
				slide = f.spoke(0).position.Len()
			}
		}
	}
	return slide
}

var noAttributes Mesh

// measure finds the error that each triangle would have after the collapse, and returns the largest.
//
// The flattened fan maps the old surface one to one onto the new (Cohen, Manocha and Olano's
// successive mappings). Both are linear between their edges, so they are furthest apart at the
// hub or where an old edge crosses a new one. That gap, added to the error that the old
// triangle had, bounds the distance to the original surface in both directions.
// What shading loses is an estimate, and does not add up.
func (f *fan) measure(m *Mesh) float64 {
	var stretch float64
	if f.shading = 0; f.junction {
		stretch, m = f.stretch(m), &noAttributes
	}
	for i := range f.n {
		f.spoke(i).newError = f.spoke(i).error + stretch
	}
	// The hub lies between the new edges to spokes left and right.
	left, right := f.across-1, f.across+1
	if len(f.seams) == 0 {
		left = f.underHub()
		right = left + 1
		f.measureHub(m, left, 0, f.n)
	} else {
		f.measureHub(m, left, 0, f.across)
		f.measureHub(m, f.across, f.across, f.n)
	}
	for edge := 2; edge <= left; edge++ {
		for i := 1; i < edge; i++ {
			f.measureCrossing(m, i, edge)
		}
	}
	for edge := right; edge < f.n-1; edge++ {
		for i := edge + 1; i < f.n; i++ {
			f.measureCrossing(m, i, edge)
		}
	}
	var largest float64
	for i := range f.n { // A change of shading spreads over the whole fan.
		largest = max(largest, f.shading*f.spokes[i].position.Dot(f.spokes[i].position))
	}
	largest = math.Sqrt(largest)
	for i := 1; i < f.n-1; i++ {
		largest = max(largest, f.spoke(i).newError)
	}
	if math.IsNaN(largest) {
		return math.Inf(1)
	}
	return largest
}

// underHub finds the new triangle that covers the hub.
func (f *fan) underHub() int {
	target := f.spoke(0).flat
	for i := 1; i < f.n-2; i++ {
		if target.cross(f.spoke(i).flat) >= 0 && target.cross(f.spoke(i+1).flat) <= 0 {
			return i
		}
	}
	return f.n - 2
}

// measureHub compares the hub, as the old triangles from first up to end have it, with new triangle i.
func (f *fan) measureHub(m *Mesh, i, first, end int) {
	target, a, b := f.spoke(0), f.spoke(i), f.spoke(i+1)
	toA, toB, toHub := a.flat.sub(target.flat), b.flat.sub(target.flat), f.center.sub(target.flat)
	perArea := 1 / toA.cross(toB)
	u, v := toHub.cross(toB)*perArea, toA.cross(toHub)*perArea

	var change sample
	change.sum(m, &[4]term{
		{&vector{}, a.vertex[0], -1},
		{&target.position, f.targetVertex(i), 1 - u - v},
		{&a.position, a.vertex[1], u},
		{&b.position, a.vertex[2], v},
	})

	var before float64
	for j := first; j < end; j++ {
		before = max(before, f.spoke(j).error)
	}
	a.newError = max(a.newError, before+f.distance(m, &change, i))
}

// measureCrossing compares spoke i with the new edge from the target to another spoke's end, where they cross.
func (f *fan) measureCrossing(m *Mesh, i, edge int) {
	target, old, end := f.spoke(0), f.spoke(i), f.spoke(edge)
	alongOld, alongNew, toTarget := old.flat.sub(f.center), end.flat.sub(target.flat), target.flat.sub(f.center)
	perArea := 1 / alongOld.cross(alongNew)
	u, v := toTarget.cross(alongNew)*perArea, toTarget.cross(alongOld)*perArea

	var change sample
	change.sum(m, &[4]term{
		{&vector{}, old.vertex[0], u - 1},
		{&old.position, old.vertex[1], -u},
		{&target.position, f.targetVertex(edge), 1 - v},
		{&end.position, end.vertex[1], v},
	})

	distance := max(f.spoke(i-1).error, old.error) + f.distance(m, &change, i)
	f.spoke(edge - 1).newError = max(f.spoke(edge-1).newError, distance)
	end.newError = max(end.newError, distance)
}

// distance is the larger of how far the surface and its textures move, near old triangle i.
func (f *fan) distance(m *Mesh, change *sample, i int) float64 {
	f.shading = max(f.shading, change.shading())
	squared := change.position.Dot(change.position)
	for k := range m.UV {
		set, moved := m.UV[k], change.uv[k]
		if len(set) == 0 {
			continue
		}
		a, b := f.spoke(i), f.spoke(i+1)
		origin := uv(set, a.vertex[0])
		toA, toB := uv(set, a.vertex[1]).sub(origin), uv(set, a.vertex[2]).sub(origin)
		// Where UVs have no area the slide has no bound, but nothing moves further than the triangle is long.
		slide := max(a.position.Dot(a.position), b.position.Dot(b.position))
		if area := toA.cross(toB); area != 0 {
			shift := a.position.Mul(moved.cross(toB)).Add(b.position.Mul(toA.cross(moved))).Mul(1 / area).Sub(change.position)
			slide = min(slide, shift.Dot(shift))
		} else if moved.dot(moved) <= 1e-12 {
			slide = 0
		}
		squared = max(squared, slide)
	}
	return math.Sqrt(squared)
}
