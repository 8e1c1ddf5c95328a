package ibl

import (
	"math"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
)

// patch stands for a part of the panorama as if that were one soft light.
type patch struct {
	power      vec // Radiance times solid angle.
	solidAngle float32
	// hotspot is weighted by power, so that a sun stays in place, and center by solid angle.
	hotspot, center bundle
}

// bundle sums up a set of directions.
type bundle struct {
	mean   vec     // A little short of unit length, which keeps a mean cosine exact.
	length float32 // Of mean.
	spread float32 // Half the side of a square with the same variance.
}

func newBundle(mean vec) bundle {
	return bundle{mean, mean.Len(), vecmath.Sqrt(1.5 * max(1-mean.Dot(mean), 0))}
}

type node struct {
	patch
	radius float32 // About center.
	next   int32   // The first node that is not a descendant.
}

// lightTree is a binary tree of ever smaller patches, in which each node is followed by
// its descendants.
type lightTree []node

// newLightTree divides a panorama finely enough for the first mip of a cube of the given size.
func newLightTree(panorama *hdr.Image, size int) lightTree {
	if panorama.Width < 2*size || panorama.Height < size {
		panorama = resize(panorama, max(panorama.Width, 2*size), max(panorama.Height, size), 1)
	}
	b := treeBuilder{
		panorama: panorama,
		grid:     newGrid(panorama.Width, panorama.Height),
		leafSide: 1.1 * math.Pi / float32(size),
		nodes:    make(lightTree, 0, 4*size*size),
	}
	b.add(0, 0, panorama.Width, panorama.Height)
	return b.nodes
}

type treeBuilder struct {
	panorama *hdr.Image
	grid     *grid
	leafSide float32 // In radians.
	nodes    lightTree
}

// add appends the subtree for a rectangle of texels.
func (b *treeBuilder) add(left, top, right, bottom int) (total moments) {
	at := len(b.nodes)
	b.nodes = append(b.nodes, node{})

	// Cutting the side that is longer on the sphere keeps patches square near the poles.
	widestRow := min(max(b.panorama.Height/2, top), bottom-1)
	width := 2 * math.Pi * b.grid.rows[widestRow].sin * float32(right-left) / float32(b.panorama.Width)
	height := math.Pi * float32(bottom-top) / float32(b.panorama.Height)
	switch {
	case max(width, height) <= b.leafSide:
		for y := top; y < bottom; y++ {
			solidAngle := b.grid.solidAngle[y]
			for x := left; x < right; x++ {
				d, power := b.grid.direction(x, y), pixel(b.panorama, x, y).Mul(solidAngle)
				total = total.plus(moments{power, solidAngle, d.Mul(power.Sum()), d.Mul(solidAngle)})
			}
		}
	case width > height:
		middle := (left + right) / 2
		total = b.add(left, top, middle, bottom).plus(b.add(middle, top, right, bottom))
	default:
		middle := (top + bottom) / 2
		total = b.add(left, top, right, middle).plus(b.add(left, middle, right, bottom))
	}

	b.nodes[at] = node{total.patch(), vecmath.Sqrt(width*width+height*height) / 2, int32(len(b.nodes))}
	return total
}

// moments are the sums over texels that a patch is made from.
type moments struct {
	power                 vec
	solidAngle            float32
	byPower, bySolidAngle vec // Directions.
}

func (m moments) plus(n moments) moments {
	return moments{m.power.Add(n.power), m.solidAngle + n.solidAngle, m.byPower.Add(n.byPower), m.bySolidAngle.Add(n.bySolidAngle)}
}

func (m moments) patch() patch {
	center := newBundle(m.bySolidAngle.Mul(1 / m.solidAngle))
	p := patch{m.power, m.solidAngle, center, center}
	if power := m.power.Sum(); power > 1e-20 {
		// A narrow lobe would magnify an offset that is only rounding error.
		if hotspot := m.byPower.Mul(1 / power); hotspot.Sub(center.mean).Len() > 1e-5 {
			p.hotspot = newBundle(hotspot)
		}
	}
	return p
}
