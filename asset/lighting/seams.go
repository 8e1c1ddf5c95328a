package lighting

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// edge is one of a face's, on one side. It runs from corner to the next.
type edge struct {
	face   int32
	corner uint8
	back   bool
}

// weightsAlong returns those of the face's second and third corners, a share of the way along the edge.
func (e edge) weightsAlong(share float32) (u, v float32) {
	var weights [3]float32
	weights[e.corner], weights[(e.corner+1)%3] = 1-share, share
	return weights[1], weights[2]
}

// tap is a texel that bilinear filtering reads.
type tap struct {
	texel  int32
	weight float32
}

// seamSample is a point of a seam: the taps on one side, and with negative weights those on the other.
type seamSample [8]tap

// stitch makes filtering give the same on both sides of each seam in a smooth surface, by
// changing the texels there as little as it can (Kaczmarz's method).
func (b *baker) stitch(values []value) {
	const sweeps = 16
	pairs := b.pairEdges()
	joints := collect(b, len(pairs), func(found []seamSample, i int) []seamSample { return b.join(found, pairs[i]) })
	for sweep := 0; sweep < sweeps && b.ctx.Err() == nil; sweep++ {
		for i := range joints {
			var gap value
			var norm float32
			for _, t := range joints[i] {
				gap.add(&values[t.texel], t.weight)
				norm += t.weight * t.weight
			}
			for _, t := range joints[i] {
				values[t.texel].add(&gap, -0.5*t.weight/norm)
			}
		}
	}
}

// edgePair is two edges that lie on each other. Opposed ones run opposite ways.
type edgePair struct {
	edge, other edge
	opposed     bool
}

// pairEdges goes by their ends in the world, so it also finds the seams between nodes.
func (b *baker) pairEdges() (pairs []edgePair) {
	const mostShared = 4 // Faces that are stacked more deeply than this on an edge make no surface.
	type place [3]int32
	snap := func(p vec3) (at place) {
		for axis, x := range p {
			at[axis] = int32(math.Round(float64(x*b.Density) * 64))
		}
		return at
	}
	open := make(map[[2]place][]edge, 3*len(b.onFace))
	for face := range b.onFace {
		corners := &b.world.Faces[face].Corners
		places := [...]place{snap(corners[0]), snap(corners[1]), snap(corners[2])}
		for i := range 6 {
			e := edge{int32(face), uint8(i % 3), i >= 3}
			ends := [2]place{places[e.corner], places[(e.corner+1)%3]}
			if b.onFace[face].sides[index(e.back)] == nil || ends[0] == ends[1] {
				continue
			}
			for _, other := range open[[2]place{ends[1], ends[0]}] {
				pairs = append(pairs, edgePair{e, other, true})
			}
			alike := open[ends]
			for _, other := range alike { // One of the two is mirrored, or is a back.
				pairs = append(pairs, edgePair{e, other, false})
			}
			if len(alike) < mostShared {
				open[ends] = append(alike, e)
			}
		}
	}
	return pairs
}

// join adds the joints of a pair, three for each texel.
func (b *baker) join(joints []seamSample, pair edgePair) []seamSample {
	e, other := pair.edge, pair.other
	in, otherIn := b.interiorOf(int(e.face)), b.interiorOf(int(other.face))
	corners := &b.world.Faces[e.face].Corners
	count := min(int(3*b.Density*corners[e.corner].Sub(corners[(e.corner+1)%3]).Len()), 1<<15) + 1
	for i := range count {
		share := (float32(i) + 0.5) / float32(count)
		u, v := e.weightsAlong(share)
		if pair.opposed {
			share = 1 - share
		}
		otherU, otherV := other.weightsAlong(share)
		here, _ := b.onFace[e.face].at(u, v, e.back)
		there, _ := b.onFace[other.face].at(otherU, otherV, other.back)
		if here.Sub(there).Len() < 0.1 {
			return joints
		}
		p, q := in.at(u, v, e.back), otherIn.at(otherU, otherV, other.back)
		var j seamSample
		if p.Normal.Dot(q.Normal) > 0.95 && b.taps(j[:4], here, 1) && b.taps(j[4:], there, -1) && b.mutuallyVisible(&p, &q, nil) {
			joints = append(joints, j)
		}
	}
	return joints
}

// taps reports whether all four are texels in the open.
func (b *baker) taps(taps []tap, at mgl32.Vec2, sign float32) bool {
	x, y := at[0]-0.5, at[1]-0.5
	for i := range taps {
		column, row := int(x)+i&1, int(y)+i>>1
		taps[i] = tap{b.atPixel[b.pixel(column, row)], sign * (1 - mgl32.Abs(x-float32(column))) * (1 - mgl32.Abs(y-float32(row)))}
		if taps[i].texel == none || b.texels[taps[i].texel].buried {
			return false
		}
	}
	return true
}
