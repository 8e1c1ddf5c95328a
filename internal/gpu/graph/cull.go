package graph

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// needed returns the passes that lead to an output, in this frame or a later one.
func (g *Graph) needed() *bitset.BitSet {
	// For each subresource, the passes that write it, in order.
	writers := make([][][]int, len(g.resources))
	for i, r := range g.resources {
		writers[i] = make([][]int, r.subresourceCount())
	}
	for i, p := range g.passes {
		for _, a := range p.accesses {
			if a.usage.Writes() {
				for _, s := range g.resources[a.index()].subresources(a.part) {
					writers[a.index()][s] = append(writers[a.index()][s], i)
				}
			}
		}
	}
	needed := bitset.New(uint(len(g.passes)))
	var need func(h handle, reader int)
	run := func(pass int) {
		if needed.Test(uint(pass)) {
			return
		}
		needed.Set(uint(pass))
		for _, a := range g.passes[pass].accesses {
			if !a.discards {
				need(a.handle, pass)
			}
		}
	}
	need = func(h handle, reader int) {
		r := g.resources[h.index()]
		for _, s := range r.subresources(h.part) {
			own, lastFrame := writers[h.index()][s], writers[min(h.index(), r.pair)][s] // Of a pair, only the first half is written.
			if earlier, _ := slices.BinarySearch(own, reader); earlier > 0 {
				run(own[earlier-1])
			} else if len(lastFrame) > 0 && !r.startsEmpty() {
				run(lastFrame[len(lastFrame)-1])
			}
		}
	}
	for i, p := range g.passes {
		if p.kept {
			run(i)
		}
	}
	for i, r := range g.resources {
		if r.output {
			need(handle{slot: i + 1}, len(g.passes))
		}
	}
	return needed
}
