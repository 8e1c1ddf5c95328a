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
	o.partition(snapped, used)
	return o
}

// partition numbers the vertices that are used, with those that are snapped last. Either list may be nil.
func (o *vertexOrder) partition(snapped, used []bool) {
	o.places = make([]uint32, o.count)
	starts := make([][2]uint32, (o.count+vertexGrain-1)/vertexGrain) // Of each core's two kinds.
	each := func(number func(v int, next *uint32)) {
		parallel.For(len(o.places), vertexGrain, func(first, end int) {
			next := starts[first/vertexGrain]
			for v := first; v < end; v++ {
				if valueOr(used, v, true) {
					number(v, &next[flagIf(valueOr(snapped, v, false), 1)])
				}
			}
			starts[first/vertexGrain] = next
		})
	}
	each(func(_ int, next *uint32) { *next++ })
	o.count = 0
	for kind := range 2 {
		o.exact = o.count
		for i := range starts {
			starts[i][kind], o.count = uint32(o.count), o.count+int(starts[i][kind])
		}
	}
	o.order = make([]uint32, o.count)
	each(func(v int, next *uint32) { o.places[v], o.order[*next], *next = *next, uint32(v), *next+1 })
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
