package draco

import (
	"cmp"
	"slices"
)

var errTangled = damaged("its triangles do not fit together")

// builder grows a surface face by face, undoing Edgebreaker's operations from last to first.
// Each patch under way has a gate: a corner that faces the edge where its next face goes.
type builder struct {
	cornerTable
	corners int32 // Made so far.
	gates   []int32
	tangled bool

	valence []int32 // For each vertex.
	// mergedInto is a union-find forest. Renaming corners at each merge would take quadratic time.
	mergedInto []int32
	merged     []int32 // The vertices that are gone, in the order they went.

	splits     []split
	splitGates map[int32]int32 // By the face that takes them up.
}

func (d *decoder) newBuilder(faces, vertices int, splits []split) (*builder, error) {
	if err := cmp.Or(d.reserve(faces, 28), d.reserve(vertices, 16)); err != nil {
		return nil, err
	}
	return &builder{
		cornerTable: cornerTable{unset(3 * faces), make([]int32, 3*faces), make([]int32, 0, vertices)},
		valence:     make([]int32, 0, vertices),
		mergedInto:  make([]int32, 0, vertices),
		splits:      splits,
		splitGates:  map[int32]int32{},
	}, nil
}

// at returns the vertex that a corner is at now.
func (b *builder) at(corner int32) int32 {
	vertex := b.vertex[corner]
	for b.mergedInto[vertex] != vertex {
		b.mergedInto[vertex] = b.mergedInto[b.mergedInto[vertex]]
		vertex = b.mergedInto[vertex]
	}
	return vertex
}

func (b *builder) addVertex(corner int32) {
	b.tangled = b.tangled || len(b.leftmost) == cap(b.leftmost)
	b.vertex[corner] = int32(len(b.leftmost))
	b.mergedInto = append(b.mergedInto, b.vertex[corner])
	b.leftmost = append(b.leftmost, corner)
	b.valence = append(b.valence, 2)
}

// join glues the edge that a new corner faces to the edge that an old one does, and returns
// the vertices at its ends.
func (b *builder) join(corner, old int32) (following, preceding int32) {
	b.tangled = b.tangled || b.opposite[old] != none
	b.opposite[corner], b.opposite[old] = old, corner
	following, preceding = b.at(previous(old)), b.at(next(old))
	b.vertex[next(corner)], b.vertex[previous(corner)] = following, preceding
	return following, preceding
}

// beyond returns the corner that faces the next edge along a patch's border.
func (b *builder) beyond(corner int32) int32 { return next(b.leftmost[b.at(next(corner))]) }

func (b *builder) popGate() int32 {
	last := len(b.gates) - 1
	if last < 0 {
		b.tangled = true
		return 0
	}
	gate := b.gates[last]
	b.gates = b.gates[:last]
	return gate
}

func (b *builder) grow(operations int, source *operationReader) error {
	var valence int32
	for face := range int32(operations) {
		tip := 3 * face
		switch operation := source.next(valence); {
		case operation == opE:
			b.addVertex(tip)
			b.addVertex(tip + 1)
			b.addVertex(tip + 2)
		case face == 0 || operation < opC || operation > opE:
			return errTangled
		case operation == opC:
			gate := b.popGate()
			b.fillNotch(tip, gate, b.beyond(gate))
		case operation == opS:
			b.bridge(tip)
		case operation == opL:
			b.extend(tip + 1)
		case operation == opR:
			b.extend(tip + 2)
		}
		if b.tangled {
			return errTangled
		}
		b.gates, valence = append(b.gates, tip), b.valence[b.at(tip+1)]
		b.noteSplits(face)
	}
	if b.corners = 3 * int32(operations); source.bits.bytesTaken() > len(source.bits.data) {
		return errTangled
	}
	return nil
}

// extend adds a face on the gate, with a new vertex at the given corner.
func (b *builder) extend(corner int32) {
	following, preceding := b.join(corner, b.popGate())
	b.addVertex(corner)
	b.leftmost[following] = next(corner)
	b.valence[following]++
	b.valence[preceding]++
}

// fillNotch adds a face between two edges of a border, which meet at its tip.
func (b *builder) fillNotch(tip, first, second int32) {
	last, _ := b.join(tip+1, first)
	_, middle := b.join(tip+2, second)
	b.leftmost[last] = tip + 2
	b.valence[middle]++
	b.valence[last]++
}

// bridge adds a face between two gates, and makes one vertex of their ends at its tip.
func (b *builder) bridge(tip int32) {
	first := b.popGate()
	second, ok := b.splitGates[tip/3]
	if !ok {
		second = b.popGate()
	}
	gone := b.at(next(first))
	b.fillNotch(tip, first, second)
	kept := b.vertex[tip]
	b.tangled = b.tangled || kept == gone
	b.leftmost[kept], b.leftmost[gone] = b.leftmost[gone], none
	b.valence[kept] += b.valence[gone]
	b.mergedInto[gone] = kept
	b.merged = append(b.merged, gone)
}

func (b *builder) noteSplits(face int32) {
	for last := len(b.splits) - 1; last >= 0 && b.splits[last].source == face; last-- {
		s, gate := b.splits[last], 3*face+2
		if s.right {
			gate--
		}
		b.splitGates[s.target], b.splits = gate, b.splits[:last]
	}
}

// finish gives each closed component its last face, and numbers the vertices without gaps.
func (b *builder) finish(closed *flagReader, keepOrder bool) (*cornerTable, error) {
	for len(b.gates) > 0 {
		gate := b.popGate()
		if !closed.next() {
			continue
		}
		if int(b.corners) == len(b.opposite) {
			return nil, errTangled
		}
		for k, edge := range [...]int32{gate, b.beyond(gate), b.beyond(b.beyond(gate))} {
			b.join(b.corners+int32(k), edge)
		}
		b.corners += 3
	}
	b.closeGaps(keepOrder)
	if b.tangled || int(b.corners) != len(b.opposite) || !b.label() {
		return nil, errTangled
	}
	table := b.cornerTable
	return &table, nil
}

// closeGaps drops the merged vertices. Morph targets rely on the order that results: in a mesh
// with no sets of seams, each gap is filled from the end.
func (b *builder) closeGaps(keepOrder bool) {
	if !keepOrder {
		last := int32(len(b.leftmost)) - 1
		for _, gap := range b.merged {
			for last > gap && b.leftmost[last] == none {
				last--
			}
			if last > gap {
				b.leftmost[gap], b.leftmost[last] = b.leftmost[last], none
			}
		}
	}
	b.leftmost = slices.DeleteFunc(b.leftmost, func(corner int32) bool { return corner == none })
}
