package draco

import (
	"cmp"
	"slices"
)

// cut returns the surface with a boundary along each of an attribute's seams. There is a flag
// for each inner edge. With no seams, the result is the surface itself.
func (d *decoder) cut(isSeam *flagReader) (*cornerTable, error) {
	corners := len(d.surface.opposite)
	if err := d.reserve(corners, 4); err != nil {
		return nil, err
	}
	t, seams := &cornerTable{opposite: slices.Clone(d.surface.opposite)}, 0
	for corner, across := range d.surface.opposite {
		if int(across) > corner && isSeam.next() {
			t.opposite[corner], t.opposite[across] = none, none
			seams++
		}
	}
	if seams == 0 {
		return d.surface, nil
	}
	vertices := len(d.surface.leftmost) + 2*seams // At most.
	if err := cmp.Or(d.reserve(corners, 4), d.reserve(vertices, 4)); err != nil {
		return nil, err
	}
	t.vertex, t.leftmost = unset(corners), make([]int32, 0, vertices)
	add := func(start int32) {
		for corner := range t.rightwards(start) {
			t.vertex[corner] = int32(len(t.leftmost))
		}
		t.leftmost = append(t.leftmost, start)
	}
	for corner := range int32(corners) {
		if t.right(corner) == none {
			add(corner)
		}
	}
	for _, corner := range d.surface.leftmost {
		if t.vertex[corner] == none {
			add(corner)
		}
	}
	return t, nil
}

// numberPoints makes a point of each run of a vertex's corners that no seam divides.
func (d *decoder) numberPoints() error {
	corners := len(d.surface.vertex)
	if err := d.reserve(corners, 8); err != nil {
		return err
	}
	tables := slices.DeleteFunc(slices.Clone(d.seamed), func(t *cornerTable) bool { return t == d.surface })
	divided := func(a, b int32) bool {
		return slices.ContainsFunc(tables, func(t *cornerTable) bool { return t.vertex[a] != t.vertex[b] })
	}
	d.mesh.Indices, d.pointCorner = make([]uint32, corners), make([]int32, 0, corners)
	for vertex, start := range d.surface.leftmost {
		if !d.surface.onBoundary(int32(vertex)) {
			start = d.firstSeam(tables, start)
		}
		last := int32(none)
		for corner := range d.surface.rightwards(start) {
			if last == none || divided(last, corner) {
				d.pointCorner = append(d.pointCorner, corner)
			}
			d.mesh.Indices[corner], last = uint32(len(d.pointCorner)-1), corner
		}
	}
	d.mesh.Vertices = len(d.pointCorner)
	return nil
}

// firstSeam returns the corner just past a seam of the first table that divides an inner
// vertex, or start if none does.
func (d *decoder) firstSeam(tables []*cornerTable, start int32) int32 {
	for _, t := range tables {
		if !t.onBoundary(t.vertex[start]) {
			continue
		}
		for corner := range d.surface.rightwards(start) {
			if t.vertex[corner] != t.vertex[start] {
				return corner
			}
		}
	}
	return start
}
