package graph

import "slices"

// pairRaster brings the next long raster pass that does not depend on the first, with all that it needs, to just before that.
// It returns the two, or nil if there is no such pass.
func pairRaster(left []*Pass) (pair []*Pass) {
	first := left[0]
	if !first.drawsMuch() {
		return nil
	}
	for i, later := range left {
		if i == 0 || !later.drawsMuch() {
			continue
		}
		ahead := []*Pass{later}
		for _, earlier := range slices.Backward(left[:i]) {
			if slices.ContainsFunc(ahead, func(p *Pass) bool { return p.follows(earlier) }) {
				ahead = slices.Insert(ahead, 0, earlier)
			}
		}
		if ahead[0] != first {
			rest := slices.DeleteFunc(slices.Clone(left), func(p *Pass) bool { return slices.Contains(ahead, p) })
			copy(left, append(ahead, rest...))
			return []*Pass{later, first}
		}
	}
	return nil
}

func (p *Pass) drawsMuch() bool { return p.raster && p.long }

// canOverlap reports whether a pass's barriers may come before the pass that precedes it.
func (p *Pass) canOverlap(before *Pass) bool {
	return p.drawsMuch() && before.drawsMuch() && !p.meets(before, func(a, b access) bool { return a.usage != b.usage || a.usage.Writes() })
}
