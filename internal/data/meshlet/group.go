package meshlet

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
)

// groupTriangles is the most in a group. Most have about two thirds as many.
const groupTriangles = 24 * MaxTriangles

// border is the points that two clusters, or two groups, have in common.
type border struct {
	a, b, points int32
	weight       float32
}

// group joins clusters in pairs, and those in pairs again, across their longest borders first.
// A border that was locked in the last round has the most points, so it ends up inside a group.
func group(clusters []*draft, owner []int32) [][]*draft {
	groups, sizes := make([][]*draft, len(clusters)), make([]int, len(clusters))
	for i, c := range clusters {
		groups[i], sizes[i] = clusters[i:i+1:i+1], int(c.Triangles)
	}
	into := make([]int32, len(clusters)) // Where a group has gone, in this pass, or -1.
	borders := bordersOf(clusters, owner)
	for len(borders) > 0 {
		for i := range into {
			into[i] = -1
		}
		for i, e := range borders {
			borders[i].weight = float32(e.points) / vecmath.Sqrt(float32(min(sizes[e.a], sizes[e.b])))
		}
		slices.SortFunc(borders, func(x, y border) int { return cmp.Or(cmp.Compare(y.weight, x.weight), int(x.a-y.a), int(x.b-y.b)) })
		for _, e := range borders {
			if into[e.a] < 0 && into[e.b] < 0 && sizes[e.a]+sizes[e.b] <= groupTriangles {
				groups[e.a], groups[e.b], sizes[e.a] = append(groups[e.a], groups[e.b]...), nil, sizes[e.a]+sizes[e.b]
				into[e.a], into[e.b] = e.a, e.a
			}
		}
		left := borders[:0]
		for _, e := range borders {
			a, b := cmp.Or(into[e.a]+1, e.a+1)-1, cmp.Or(into[e.b]+1, e.b+1)-1
			if a != b && sizes[a]+sizes[b] <= groupTriangles {
				left = append(left, border{a: min(a, b), b: max(a, b), points: e.points})
			}
		}
		borders = sumBorders(left)
	}
	return joinSmall(slices.DeleteFunc(groups, func(g []*draft) bool { return g == nil }))
}

// bordersOf leaves, for each point, the last cluster that has it, plus 1.
func bordersOf(clusters []*draft, owner []int32) (borders []border) {
	clear(owner)
	for i, c := range clusters {
		first := len(borders)
		for _, p := range c.points {
			if other := owner[p] - 1; other >= 0 {
				k := slices.IndexFunc(borders[first:], func(e border) bool { return e.a == other })
				if k < 0 {
					k, borders = len(borders)-first, append(borders, border{a: other, b: int32(i)})
				}
				borders[first+k].points++
			}
			owner[p] = int32(i) + 1
		}
	}
	return borders
}

// sumBorders makes one of all that lie between the same two groups.
func sumBorders(borders []border) []border {
	slices.SortFunc(borders, func(x, y border) int { return cmp.Or(int(x.a-y.a), int(x.b-y.b)) })
	sums := borders[:0]
	for _, e := range borders {
		if last := len(sums) - 1; last >= 0 && sums[last].a == e.a && sums[last].b == e.b {
			sums[last].points += e.points
		} else {
			sums = append(sums, e)
		}
	}
	return sums
}

// joinSmall joins the small groups that touch no other small one, by where they lie.
func joinSmall(groups [][]*draft) (joined [][]*draft) {
	var small [][]*draft
	var items []item
	for _, g := range groups {
		if trianglesIn(g) > groupTriangles/3 {
			joined = append(joined, g)
		} else {
			small, items = append(small, g), append(items, item{center: vecmath.AABB{Min: g[0].Min.Mul(0.5), Max: g[0].Max.Mul(0.5)}.Center(), index: uint32(len(small))})
		}
	}
	var join func(items []item)
	join = func(items []item) {
		triangles := 0
		for _, it := range items {
			triangles += trianglesIn(small[it.index])
		}
		if triangles > groupTriangles {
			keyByPlace(items)
			selectSmallest(items, len(items)/2)
			join(items[:len(items)/2])
			join(items[len(items)/2:])
		} else if triangles > 0 {
			var g []*draft
			for _, it := range items {
				g = append(g, small[it.index]...)
			}
			joined = append(joined, g)
		}
	}
	join(items)
	return joined
}

func markShared(groups [][]*draft, owner []int32, shared []bool) {
	clear(owner)
	clear(shared)
	for i, g := range groups {
		for _, c := range g {
			for _, p := range c.points {
				shared[p], owner[p] = shared[p] || owner[p] != 0 && owner[p] != int32(i)+1, int32(i)+1
			}
		}
	}
}
