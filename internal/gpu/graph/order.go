package graph

import (
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"
)

// schedule keeps the order of declaration, in which every write precedes its readers. But a pass takes
// along its later namesakes that are ready: they share its barriers, so the device overlaps them.
// With overlapsRaster, long raster passes are paired too.
func (p *Plan) schedule(passes []*Pass, needed *bitset.BitSet, async, overlapsRaster bool) {
	var left, paired []*Pass
	for i := range needed.EachSet() {
		left = append(left, passes[i])
	}
	for len(left) > 0 {
		if overlapsRaster && !slices.Contains(paired, left[0]) {
			paired = append(paired, pairRaster(left)...)
		}
		group := []*Pass{left[0]}
		for i, later := range left {
			if later.canJoin(group) && !slices.ContainsFunc(left[:i], later.follows) {
				group = append(group, later)
			}
		}
		left = slices.DeleteFunc(left, func(pass *Pass) bool { return slices.Contains(group, pass) })
		s := step{Pass: joined(group)}
		if async {
			s.queue = s.Pass.queue
		}
		if n := len(p.steps); overlapsRaster && n > 0 && !p.steps[n-1].overlaps {
			s.overlaps = s.canOverlap(p.steps[n-1].Pass)
		}
		p.steps = append(p.steps, s)
	}
}

func (p *Pass) bareName() string { return strings.TrimPrefix(p.name, p.prefix) }

// canJoin reports whether the pass does the same work as some others, under another prefix.
func (p *Pass) canJoin(group []*Pass) bool {
	first := group[0]
	return p.bareName() == first.bareName() && p.queue == first.queue && p.raster == first.raster && p.shader == first.shader &&
		!slices.ContainsFunc(group, func(other *Pass) bool {
			return other.prefix == p.prefix || p.meets(other, func(a, b access) bool { return a.usage != b.usage })
		})
}

// follows reports whether the pass must come after one that was declared earlier.
func (p *Pass) follows(earlier *Pass) bool {
	if p.disjoint && earlier.disjoint && p.prefix != earlier.prefix {
		return false
	}
	return p.meets(earlier, func(a, b access) bool { return (a.usage | b.usage).Writes() })
}

// meets reports whether two passes use one subresource in some way.
func (p *Pass) meets(other *Pass, way func(a, b access) bool) bool {
	for _, a := range p.accesses {
		for _, b := range other.accesses {
			if a.slot == b.slot && way(a, b) && p.graph.resources[a.index()].partsOverlap(a.part, b.part) {
				return true
			}
		}
	}
	return false
}

// joined returns a pass that does all that a group does.
func joined(group []*Pass) *Pass {
	if len(group) == 1 {
		return group[0]
	}
	all := *group[0]
	all.name, all.members, all.accesses = all.bareName(), group, nil
	for _, p := range group {
		for _, a := range p.accesses {
			if !slices.ContainsFunc(all.accesses, func(b access) bool { return a.slot == b.slot && a.part == b.part }) {
				all.accesses = append(all.accesses, a)
			}
		}
	}
	return &all
}
