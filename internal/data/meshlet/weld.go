package meshlet

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// weld gives, for each vertex, the first one at the same position.
func weld(positions []mgl32.Vec3) []uint32 {
	first := make([]uint32, len(positions))
	size := bits.Len(uint(2 * len(positions)))
	table := make([]uint32, 1<<size) // open addressing; a slot holds a vertex plus 1
	for i, p := range positions {
		first[i] = uint32(i)
		if !vecmath.Widen(&p).Finite() {
			continue
		}
		var hash uint64
		for _, x := range p {
			if x == 0 {
				x = 0 // not -0
			}
			hash = (hash ^ hash>>32 ^ uint64(math.Float32bits(x))) * 0x9e3779b97f4a7c15
		}
		slot := int(hash >> (64 - size))
		for table[slot] != 0 && positions[table[slot]-1] != p {
			slot = (slot + 1) & (len(table) - 1)
		}
		if table[slot] == 0 {
			table[slot] = uint32(i) + 1
		}
		first[i] = table[slot] - 1
	}
	return first
}
