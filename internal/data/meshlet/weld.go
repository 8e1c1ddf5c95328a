package meshlet

import (
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
)

// welding says which of a mesh's vertices belong together.
type welding struct {
	// points has, for each vertex, the first in the same cell of a grid with a side of step. A seam that
	// was computed, as by a sine of 2π, is often not exact.
	points []uint32
	step   float32
	// alike has the first that has the same attributes too. It may be empty.
	alike []uint32
}

// weldStep is a power of two, far under the length of a usual edge.
func weldStep(m *Mesh) float32 {
	var lengths []float64
	for i, stride := 0, 3*(len(m.Indices)/3/101+1); i < len(m.Indices); i += stride {
		if length := vecmath.Widen(&m.Positions[m.Indices[i]]).Sub(vecmath.Widen(&m.Positions[m.Indices[i+1]])).Len(); length > 0 && length < math.MaxFloat32 {
			lengths = append(lengths, length)
		}
	}
	if slices.Sort(lengths); len(lengths) == 0 {
		return math.SmallestNonzeroFloat32
	}
	return max(float32(math.Ldexp(1, math.Ilogb(lengths[len(lengths)/2])-16)), math.SmallestNonzeroFloat32)
}

// cell is one of a grid. That of a position which is no number equals no other.
type cell [3]float64

func cellOf(p mgl32.Vec3, step float32) (c cell) {
	for axis, x := range p {
		c[axis] = math.Floor(float64(x)/float64(step)+0.5) + float64(0*x)
	}
	return c
}

func mix(hash, value uint64) uint64 {
	return (hash ^ hash>>32 ^ value ^ value>>32) * 0x9e3779b97f4a7c15
}

func weld(m *Mesh, findAlike bool) welding {
	w := welding{step: weldStep(m)}
	w.points = firstEqual(len(m.Positions), func(i int) cell { return cellOf(m.Positions[i], w.step) }, func(c cell) uint64 {
		return mix(mix(mix(0, math.Float64bits(c[0])), math.Float64bits(c[1])), math.Float64bits(c[2]))
	})
	if !findAlike {
		return w
	}
	type vertex struct {
		point          uint32
		normal         mgl32.Vec3
		uv             [2]mgl32.Vec2
		color, tangent mgl32.Vec4
	}
	w.alike = firstEqual(len(m.Positions), func(i int) vertex {
		return vertex{w.points[i], at(m.Normals, i), [2]mgl32.Vec2{at(m.UV[0], i), at(m.UV[1], i)}, at(m.Colors, i), at(m.Tangents, i)}
	}, func(v vertex) (hash uint64) {
		for _, x := range [...]float32{v.normal[0], v.normal[1], v.normal[2], v.uv[0][0], v.uv[0][1], v.uv[1][0], v.uv[1][1], v.color[0], v.color[1], v.color[2], v.color[3], v.tangent[0], v.tangent[1]} {
			hash = mix(hash, uint64(math.Float32bits(x+0)))
		}
		return mix(hash, uint64(v.point))
	})
	return w
}

// at returns zero for an attribute that is absent.
func at[T any](values []T, i int) (value T) {
	if len(values) > 0 {
		return values[i]
	}
	return value
}

// firstEqual returns, for each of some items, the first that has the same key. Each core takes the keys of some hashes.
func firstEqual[K comparable](count int, key func(int) K, hash func(K) uint64) []uint32 {
	const grain = 1 << 16
	first, hashes := make([]uint32, count), make([]uint32, count)
	parallel.For(count, grain, func(from, end int) {
		for i := from; i < end; i++ {
			k := key(i)
			if first[i], hashes[i] = uint32(i), uint32(hash(k)>>32); k != key(i) { // It is no number, and must not crowd a slot.
				hashes[i] = uint32(mix(0, uint64(i)) >> 32)
			}
		}
	})
	shareBits := min(bits.Len(uint(count/grain)), 4)
	parallel.For(1<<shareBits, 1, func(share, _ int) {
		var own []uint32
		for i, h := range hashes {
			if int(h)&(1<<shareBits-1) == share {
				own = append(own, uint32(i))
			}
		}
		size := bits.Len(uint(2 * len(own)))
		table := make([]uint32, 1<<size) // Open addressing; a slot holds an item plus 1.
		for _, i := range own {
			slot := int(uint64(hashes[i]) >> (32 - size))
			for table[slot] != 0 && (hashes[table[slot]-1] != hashes[i] || key(int(table[slot]-1)) != key(int(i))) {
				slot = (slot + 1) & (len(table) - 1)
			}
			if table[slot] == 0 {
				table[slot] = i + 1
			}
			first[i] = table[slot] - 1
		}
	})
	return first
}
