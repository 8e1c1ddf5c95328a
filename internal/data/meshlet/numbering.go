package meshlet

import (
	"math/bits"
	"slices"
)

// numbering counts keys from 0, in the order in which it first meets them. A map takes several times as long.
type numbering struct {
	keys  []uint32
	table []uint16 // Open addressing; a slot holds a number plus 1.
	shift int
}

// reset makes room for so many keys, which must be under 2¹⁶.
func (n *numbering) reset(most int) {
	size := bits.Len(uint(most))
	n.keys, n.table, n.shift = n.keys[:0], slices.Grow(n.table[:0], 1<<size)[:1<<size], 32-size
	clear(n.table)
}

func (n *numbering) of(key uint32) uint32 {
	for slot := int(key * 0x9e3779b1 >> n.shift); ; slot = (slot + 1) & (len(n.table) - 1) {
		if n.table[slot] == 0 {
			n.keys = append(n.keys, key)
			n.table[slot] = uint16(len(n.keys))
		}
		if number := n.table[slot] - 1; n.keys[number] == key {
			return uint32(number)
		}
	}
}
