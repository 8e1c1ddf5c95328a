package ibl

import (
	"math"

	"github.com/keel/keel/hdr"
)

// patch stands for a part of the panorama as if that were one point of light.
//
// Its directions are means, and so a little short of unit length. That keeps a cosine
// taken with them exact.
type patch struct {
	power      vec // Radiance times solid angle.
	hotspot    vec // The mean direction by power, so that a sun stays in place.
	center     vec // The mean direction by solid angle.
	solidAngle float32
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

// add appends the subtree for a rectangle of texels. It returns the rectangle's patch with
// the directions still as weighted sums.
func (b *treeBuilder) add(left, top, right, bottom int) (total patch) {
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
				d, power := b.grid.direction(x, y), pixel(b.panorama, x, y).times(solidAngle)
				total = total.plus(patch{power, d.times(power.sum()), d.times(solidAngle), solidAngle})
			}
		}
	case width > height:
		middle := (left + right) / 2
		total = b.add(left, top, middle, bottom).plus(b.add(middle, top, right, bottom))
	default:
		middle := (top + bottom) / 2
		total = b.add(left, top, right, middle).plus(b.add(left, middle, right, bottom))
	}

	mean := total
	mean.center = total.center.times(1 / total.solidAngle)
	mean.hotspot = mean.center
	if power := total.power.sum(); power > 1e-20 {
		mean.hotspot = total.hotspot.times(1 / power)
	}
	b.nodes[at] = node{mean, sqrt(width*width+height*height) / 2, int32(len(b.nodes))}
	return total
}

func (p patch) plus(q patch) patch {
	return patch{p.power.plus(q.power), p.hotspot.plus(q.hotspot), p.center.plus(q.center), p.solidAngle + q.solidAngle}
}
