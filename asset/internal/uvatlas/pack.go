package uvatlas

import (
	"cmp"
	"math"
	"slices"
)

// Pack places rectangles side by side, in as small an area as it can that is within limit.
// It returns no places if they do not fit.
func Pack(sizes [][2]int, limit [2]int) (places [][2]int, size [2]int) {
	order, area, widest := make([]int, len(sizes)), 0.0, 1
	for i, s := range sizes {
		order[i], area, widest = i, area+float64(s[0])*float64(s[1]), max(widest, s[0])
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b][1], sizes[a][1]) })
	for _, stretch := range [...]float64{1, 1.2, 1.5, 2.2} {
		line := make(skyline, min(max(int(math.Sqrt(area)*stretch), widest), limit[0]))
		tried, used, fits := make([][2]int, len(sizes)), [2]int{1, 1}, true
		for _, i := range order {
			if tried[i], fits = line.place(sizes[i], limit[1]); !fits {
				break
			}
			used = [2]int{max(used[0], tried[i][0]+sizes[i][0]), max(used[1], tried[i][1]+sizes[i][1])}
		}
		if fits && (places == nil || used[0]*used[1] < size[0]*size[1]) {
			places, size = tried, used
		}
	}
	return places, size
}

// skyline says how far down each column is taken.
type skyline []int

// place puts a rectangle at the step that is nearest the top. Tallest first suits it best.
func (line skyline) place(size [2]int, bottom int) (at [2]int, fits bool) {
	at = [2]int{0, bottom}
	for x := 0; x+size[0] <= len(line); x++ {
		if line[x] < at[1] && (x == 0 || line[x] != line[x-1]) {
			if y := slices.Max(line[x : x+size[0]]); y < at[1] {
				at = [2]int{x, y}
			}
		}
	}
	if at[1]+size[1] > bottom {
		return at, false
	}
	for x := range size[0] {
		line[at[0]+x] = at[1] + size[1]
	}
	return at, true
}
