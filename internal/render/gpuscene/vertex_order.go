package gpuscene

import (
	"encoding/binary"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/spirv"
)

// vertexOrder is how a primitive's vertices lie on the device: the exact ones, and then those on its grid.
type vertexOrder struct {
	grid         positionGrid
	count, exact int
	// order has the source's vertex for each, and places is its inverse. Nil leaves them as they are.
	order, places []uint32
}

// orderVertices snaps a shape's positions to its grid, and leaves out those of the levels that it lacks.
// A rig's all stay, with their values and their order.
func orderVertices(s *shape, rigged bool) vertexOrder {
	o := vertexOrder{count: len(s.positions), exact: len(s.positions)}
	if !rigged && s.Roots < s.Clusters {
		o.grid = gridOver(s.rest)
	}
	var snapped, used []bool
	if o.grid.step != 0 {
		snapped = o.grid.snap(s.positions, s.hierarchy, s.rest)
	}
	if s.coarsened && !rigged {
		used = make([]bool, o.count)
		for _, v := range s.hierarchy.Indices {
			used[v] = true
		}
	}
	if snapped == nil && used == nil {
		return o
	}
	o.order, o.places = make([]uint32, 0, min(o.count, len(s.hierarchy.Indices))), make([]uint32, o.count)
	for _, onGrid := range [...]bool{false, true} {
		o.exact = len(o.order)
		for v := range o.places {
			if valueOr(snapped, v, false) == onGrid && valueOr(used, v, true) {
				o.places[v], o.order = uint32(len(o.order)), append(o.order, uint32(v))
			}
		}
	}
	o.count = len(o.order)
	return o
}

func indexBytes(vertices int) int {
	if vertices <= 1<<16 {
		return 2
	}
	return 4
}

// layout returns one with a format for the attributes, and no place yet.
func (o *vertexOrder) layout(format uint32) spirv.VertexLayout {
	g := &o.grid
	format |= flagIf(indexBytes(o.count) == 2, spirv.VertexShortIndices) | uint32(g.bits[0]<<spirv.VertexBitsShiftX|g.bits[1]<<spirv.VertexBitsShiftY)
	origin := mgl32.Vec3{g.length(g.origin[0]), g.length(g.origin[1]), g.length(g.origin[2])}
	return spirv.VertexLayout{Exact: uint32(o.exact), Format: format, Origin: origin, Step: float32(g.step)}
}

// packIndices fills whole words.
func (o *vertexOrder) packIndices(indices []uint32) []byte {
	size := indexBytes(o.count)
	packed := make([]byte, (size*len(indices)+wordBytes-1)/wordBytes*wordBytes)
	parallel.For(len(indices), 4*vertexGrain, func(first, end int) {
		for i := first; i < end; i++ {
			if v := valueOr(o.places, int(indices[i]), indices[i]); size == 2 {
				binary.LittleEndian.PutUint16(packed[2*i:], uint16(v))
			} else {
				binary.LittleEndian.PutUint32(packed[4*i:], v)
			}
		}
	})
	return packed
}
