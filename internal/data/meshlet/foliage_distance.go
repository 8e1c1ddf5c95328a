package meshlet

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// mostOriginals limits the time that a cluster takes to measure. Past it, an even sample of them serves.
const mostOriginals = 32 * MaxTriangles

// originals are the triangles, from before any thinning, that a cluster of foliage stands for.
type originals struct {
	facets []facet
	error  float32 // That which they had already.
}

// facet is a triangle, and a sphere around it.
type facet struct {
	corners [3]mgl32.Vec3
	center  vecmath.Vec[float32]
	radius  float32
}

func appendFacets(facets []facet, indices []uint32, positions []mgl32.Vec3) []facet {
	for t := range slices.Chunk(indices, 3) {
		f := facet{corners: [3]mgl32.Vec3{positions[t[0]], positions[t[1]], positions[t[2]]}}
		center := f.corners[0].Add(f.corners[1]).Add(f.corners[2]).Mul(1.0 / 3)
		f.center = vecmath.Vec[float32]{X: center[0], Y: center[1], Z: center[2]}
		f.radius = max(f.corners[0].Sub(center).Len(), f.corners[1].Sub(center).Len(), f.corners[2].Sub(center).Len())
		facets = append(facets, f)
	}
	return facets
}

// measureFoliage returns how far a group's parents are from its originals, either way, and hands those on.
// Leaves that move within a dense crown stay close to others, so that is far less than they have moved.
func measureFoliage(group, parents []*draft, positions, parentPositions []mgl32.Vec3) float32 {
	var from originals
	for _, c := range group {
		if c.originals == nil {
			from = originals{appendFacets(from.facets, c.indices, positions), max(from.error, c.Own.Error)}
		} else {
			from = originals{append(from.facets, c.originals.facets...), max(from.error, c.originals.error)}
		}
	}
	var thinned []facet
	for _, c := range parents { // All but the last are full.
		thinned, c.originals = appendFacets(thinned, c.indices, parentPositions), &originals{error: from.error}
	}
	for i := range from.facets {
		heir := parents[nearestFacet(thinned, from.facets[i].center)/MaxTriangles].originals
		heir.facets = append(heir.facets, from.facets[i])
	}
	for _, c := range parents {
		if all := c.originals.facets; len(all) > mostOriginals {
			c.originals.facets = make([]facet, mostOriginals)
			for i := range mostOriginals {
				c.originals.facets[i] = all[i*len(all)/mostOriginals]
			}
		}
	}
	return from.error + farthestFacet(thinned, from.facets, farthestFacet(from.facets, thinned, 0))
}

func nearestFacet(facets []facet, to vecmath.Vec[float32]) (nearest int) {
	least := float32(math.Inf(1))
	for i := range facets {
		if apart := facets[i].center.Sub(to); apart.Dot(apart) < least {
			nearest, least = i, apart.Dot(apart)
		}
	}
	return nearest
}

// farthestFacet returns how far one surface's corners and middles of edges get from another, if that is more than the least.
func farthestFacet(from, to []facet, least float32) float32 {
	near := 0 // The next point is likely to be near it too.
	for i := range 6 * len(from) {
		corners := &from[i/6].corners
		p := vecmath.Lerp3(corners[i%6/2], corners[(i%6+1)/2%3], 0.5)
		point, nearest := vecmath.Vec[float32]{X: p[0], Y: p[1], Z: p[2]}, float32(math.Inf(1))
		for k, start := 0, near; k < len(to) && nearest > least; k++ {
			at := start + k
			if at >= len(to) {
				at -= len(to)
			}
			if apart, reach := to[at].center.Sub(point), to[at].radius+nearest; apart.Dot(apart) < reach*reach {
				if d := float32(to[at].distance(vecmath.Widen(&p))); d < nearest {
					nearest, near = d, at
				}
			}
		}
		least = max(least, nearest)
	}
	return least
}

func (f *facet) distance(p vector) float64 {
	c := [3]vector{vecmath.Widen(&f.corners[0]), vecmath.Widen(&f.corners[1]), vecmath.Widen(&f.corners[2])}
	normal, squared, over := vecmath.AreaNormal(c[0], c[1], c[2]), math.Inf(1), true
	for k := range c {
		edge, offset := c[(k+1)%3].Sub(c[k]), p.Sub(c[k])
		if edge.Cross(offset).Dot(normal) <= 0 {
			offset = offset.Sub(edge.Mul(min(max(offset.Dot(edge), 0)/max(edge.Dot(edge), math.SmallestNonzeroFloat64), 1)))
			squared, over = min(squared, offset.Dot(offset)), false
		}
	}
	if over {
		return math.Abs(p.Sub(c[0]).Dot(normal)) / normal.Len()
	}
	return math.Sqrt(squared)
}
