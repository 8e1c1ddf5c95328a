package graph

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// alias lets transient resources share memory where one is dead before any subresource of the other is born.
// Only an order that the data already forces counts, so that sharing never makes one queue
// wait for the other within a frame.
func (p *Plan) alias() {
	awaited := p.dataOrder()
	precedes := func(a, b *placement) bool {
		return !slices.ContainsFunc(b.births, func(birth int) bool {
			if birth < 0 {
				return false
			}
			if p.steps[birth].overlaps {
				birth--
			}
			q := p.steps[birth].queue
			return a.last[q] >= birth || a.last[q.Other()] > awaited[birth]
		})
	}
	var largestFirst []*placement
	for i := range p.placements {
		if p.placements[i].aliasable() {
			largestFirst = append(largestFirst, &p.placements[i])
		}
	}
	slices.SortStableFunc(largestFirst, func(a, b *placement) int { return cmp.Compare(b.needs.Size, a.needs.Size) })

	p.heaps = map[uint32]gpu.Needs{}
	for i, at := range largestFirst {
		rivals := slices.DeleteFunc(slices.Clone(largestFirst[:i]), func(other *placement) bool {
			return precedes(at, other) || precedes(other, at)
		})
		slices.SortFunc(rivals, func(a, b *placement) int { return cmp.Compare(a.offset, b.offset) })
		for _, rival := range rivals {
			if at.overlaps(rival) {
				at.offset = gpu.AlignUp(rival.end(), at.needs.Align)
			}
		}
		heap := p.heaps[at.needs.Type]
		p.heaps[at.needs.Type] = gpu.Needs{Size: max(heap.Size, at.end()), Align: max(heap.Align, at.needs.Align), Type: at.needs.Type}
	}
}

// dataOrder returns, for each step, the last step on the other queue that is sure to be over, or -1.
func (p *Plan) dataOrder() []int {
	t := newTracker(p, false)
	awaited := make([]int, len(p.steps))
	for i := range p.steps {
		q := p.steps[i].queue
		t.step(i)
		awaited[i] = t.known[q][q.Other()]
	}
	return awaited
}

func (p *placement) end() uint64 { return p.offset + p.needs.Size }

// overlaps reports whether two transient resources share any memory.
func (p *placement) overlaps(other *placement) bool {
	return p.aliasable() && other.aliasable() && p.needs.Type == other.needs.Type &&
		p.offset < other.end() && other.offset < p.end()
}

// Memory is what the frame's resources take, in bytes.
type Memory struct {
	// Transient is what the transient resources take, Unaliased is what they would if none
	// shared, and Peak is the most of them that is alive at one step.
	Transient, Unaliased, Peak uint64
	Persistent                 uint64
}

// Memory returns what the frame's resources take.
func (p *Plan) Memory() (m Memory) {
	for _, heap := range p.heaps {
		m.Transient += heap.Size
	}
	alive := make([]uint64, len(p.steps))
	for _, at := range p.placements {
		if !at.aliasable() {
			m.Persistent += at.needs.Size
			continue
		}
		m.Unaliased += at.needs.Size
		for i := at.first; i <= slices.Max(at.last[:]); i++ {
			alive[i] += at.needs.Size
			m.Peak = max(m.Peak, alive[i])
		}
	}
	return m
}
