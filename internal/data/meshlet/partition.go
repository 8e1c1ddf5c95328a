package meshlet

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
)

const (
	// facingTriangles is the most that are parted by the way they face.
	facingTriangles = 4 * MaxTriangles
	// facingSpread is the variance of a normal's component past which
	// triangles are parted by the way they face, not by where they lie.
	facingSpread = 0.3
	// sharedTriangles is the least that are worth sharing among cores.
	sharedTriangles = 1 << 14
)

// item is a triangle being sorted into a cluster, or a small group into a larger one.
type item struct {
	center, normal mgl32.Vec3
	key            float32
	index          uint32
}

// partition returns the triangles as the leaves of a k-d tree. Every cut falls on a multiple of a cluster.
// Foliage is not parted by the way it faces: its cones cull little, and tight boxes hide one another more often.
func partition(indices []uint32, positions []mgl32.Vec3, foliage bool) []item {
	items := make([]item, len(indices)/3)
	parallel.For(len(items), sharedTriangles, func(first, end int) {
		for t := first; t < end; t++ {
			a, b, c := vecmath.Widen(&positions[indices[3*t]]), vecmath.Widen(&positions[indices[3*t+1]]), vecmath.Widen(&positions[indices[3*t+2]])
			items[t].index = uint32(t)
			center := a.Add(b).Add(c).Mul(1.0 / 3)
			if !center.Finite() {
				continue
			}
			if items[t].center = center.Vec3(); !foliage {
				items[t].normal = vecmath.AreaNormal(a, b, c).Unit().Vec3()
			}
		}
	})
	parts := [][]item{items}
	for len(parts[0]) > sharedTriangles {
		halves := make([][]item, 2*len(parts))
		parallel.For(len(parts), 1, func(i, _ int) { halves[2*i], halves[2*i+1] = halve(parts[i]) })
		parts = halves
	}
	parallel.For(len(parts), 1, func(i, _ int) { subdivide(parts[i]) })
	return items
}

func subdivide(items []item) {
	if len(items) > MaxTriangles {
		first, second := halve(items)
		subdivide(first)
		subdivide(second)
	}
}

func halve(items []item) (first, second []item) {
	variance := keyByPlace(items)
	if len(items) <= facingTriangles {
		if facing, spread := widest(items, func(it *item) vector { return vecmath.Widen(&it.normal) }); spread > facingSpread && variance > 0 {
			// Position still parts the triangles that face alike.
			origin, weight := float64(items[0].key), 0.1/math.Sqrt(variance)
			for i := range items {
				items[i].key = items[i].normal[facing] + float32((float64(items[i].key)-origin)*weight)
			}
		}
	}
	cut := (len(items) + MaxTriangles - 1) / MaxTriangles / 2 * MaxTriangles
	selectSmallest(items, cut)
	return items[:cut], items[cut:]
}

// keyByPlace gives items their places along the axis on which those vary most, and returns the variance.
func keyByPlace(items []item) float64 {
	axis, variance := widest(items, func(it *item) vector { return vecmath.Widen(&it.center).Sub(vecmath.Widen(&items[0].center)) })
	for i := range items {
		items[i].key = items[i].center[axis]
	}
	return variance
}

// widest finds the axis along which a feature varies most.
func widest(items []item, feature func(*item) vector) (axis int, variance float64) {
	var sum, squares vector
	count := 0.0
	for i, stride := 0, len(items)/sharedTriangles*2+1; i < len(items); i += stride { // Some thousands tell as much as all.
		v := feature(&items[i])
		sum, squares, count = sum.Add(v), squares.Add(v.MulElem(v)), count+1
	}
	mean, squares := sum.Mul(1/count), squares.Mul(1/count)
	for i, v := range [3]float64{squares.X - mean.X*mean.X, squares.Y - mean.Y*mean.Y, squares.Z - mean.Z*mean.Z} {
		if v > variance {
			axis, variance = i, v
		}
	}
	return axis, variance
}

// selectSmallest moves the n items of least key to the front: quickselect, which sorts if its pivots are poor.
func selectSmallest(items []item, n int) {
	for tries := 2 * bits.Len(uint(len(items))); len(items) > 8 && tries > 0; tries-- {
		a, b, c := items[len(items)/4].key, items[len(items)/2].key, items[len(items)*3/4].key
		pivot := max(min(a, b), min(max(a, b), c))
		i, j := 0, len(items)-1
		for i <= j {
			for items[i].key < pivot {
				i++
			}
			for items[j].key > pivot {
				j--
			}
			if i <= j {
				items[i], items[j] = items[j], items[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case n <= j:
			items = items[:j+1]
		case n > i:
			items, n = items[i:], n-i
		default:
			return
		}
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.key, b.key) })
}
