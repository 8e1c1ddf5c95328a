package draco

import (
	"iter"
	"slices"
)

// none is the corner beyond a boundary.
const none = -1

// cornerTable is the connectivity of a surface. Face f has corners 3f, 3f+1 and 3f+2.
//
// Corners are only ever made opposite in pairs. So whatever a stream says, swinging around a
// vertex either comes back to its start or reaches a boundary.
type cornerTable struct {
	opposite []int32 // For each corner, the one across the edge that it faces, or none.
	vertex   []int32 // For each corner.
	// leftmost has a corner of each vertex, from which swinging right reaches all the others.
	leftmost []int32
}

func next(corner int32) int32 {
	if uint32(corner)%3 == 2 {
		return corner - 2
	}
	return corner + 1
}

func previous(corner int32) int32 {
	if uint32(corner)%3 == 0 {
		return corner + 2
	}
	return corner - 1
}

func unset(count int) []int32 { return slices.Repeat([]int32{none}, count) }

// right and left return the far corner of a neighbouring face, or none.
func (t *cornerTable) right(corner int32) int32 { return t.opposite[next(corner)] }
func (t *cornerTable) left(corner int32) int32  { return t.opposite[previous(corner)] }

func (t *cornerTable) swingLeft(corner int32) int32 {
	if corner = t.right(corner); corner == none {
		return none
	}
	return next(corner)
}

func (t *cornerTable) swingRight(corner int32) int32 {
	if corner = t.left(corner); corner == none {
		return none
	}
	return previous(corner)
}

func (t *cornerTable) onBoundary(vertex int32) bool { return t.right(t.leftmost[vertex]) == none }

// rightwards yields start, and the corners of its vertex that lie to its right.
func (t *cornerTable) rightwards(start int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for corner := start; yield(corner); {
			if corner = t.swingRight(corner); corner == none || corner == start {
				return
			}
		}
	}
}

// fan appends all corners of a vertex: start, those to its left, and then those to its right.
func (t *cornerTable) fan(corners []int32, start int32) []int32 {
	for corner := start; corner != none; {
		corners = append(corners, corner)
		if corner = t.swingLeft(corner); corner == start {
			return corners
		}
	}
	for corner := t.swingRight(start); corner != none; corner = t.swingRight(corner) {
		corners = append(corners, corner)
	}
	return corners
}

// label gives each corner the vertex whose leftmost corner leads to it, and reports whether
// there was exactly one for each.
func (t *cornerTable) label() bool {
	for corner := range t.vertex {
		t.vertex[corner] = none
	}
	for vertex, start := range t.leftmost {
		for corner := range t.rightwards(start) {
			if t.vertex[corner] != none {
				return false
			}
			t.vertex[corner] = int32(vertex)
		}
	}
	return !slices.Contains(t.vertex, none)
}
