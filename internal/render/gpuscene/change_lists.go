package gpuscene

import (
	"iter"
	"math/bits"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// The kinds of change that go to the device as a list, for a shader to put each in its place.
const (
	moves = iota
	restyles
	changeKinds
)

// changeLists is the staging memory of those lists, while workers fill it.
type changeLists struct {
	movers   []spirv.Mover
	restyled []spirv.Appearance

	stageMoves, stageRestyles func(first, end int) // stageMovesOf and stageRestylesOf, bound once.
}

// instanceSet is those words of a set of bits that are not zero. It is shortest if it is filled in order.
type instanceSet struct {
	words []instanceWord
	count int
	first int // The place of its instances among those of all workers.
}

type instanceWord struct {
	index int
	bits  uint64
}

func (s *instanceSet) add(instance int) {
	if len(s.words) == 0 || s.words[len(s.words)-1].index != instance>>6 {
		s.words = append(s.words, instanceWord{index: instance >> 6})
	}
	s.words[len(s.words)-1].bits |= 1 << (instance & 63)
	s.count++
}

// instances yields each with its place among those of all workers.
func (s *instanceSet) instances() iter.Seq2[int, int] {
	return func(yield func(place, instance int) bool) {
		place := s.first
		for _, w := range s.words {
			for left := w.bits; left != 0; left, place = left&(left-1), place+1 {
				if !yield(place, w.index<<6+bits.TrailingZeros64(left)) {
					return
				}
			}
		}
	}
}

func (w instanceWord) instances() iter.Seq[int] {
	return func(yield func(int) bool) {
		for left := w.bits; left != 0; left &= left - 1 {
			if !yield(w.index<<6 + bits.TrailingZeros64(left)) {
				return
			}
		}
	}
}

// numberChanges gives each worker's changes their places in the lists.
func (m *motion) numberChanges() {
	m.counts = [changeKinds]int{}
	for i := range m.results {
		for kind := range m.counts {
			set := &m.results[i].changed[kind]
			set.first, m.counts[kind] = m.counts[kind], m.counts[kind]+set.count
		}
	}
}

// MoveCount returns the number of instances that move in this frame.
func (m *motion) MoveCount() int { return m.counts[moves] }

// RestyleCount returns the number that get another appearance.
func (m *motion) RestyleCount() int { return m.counts[restyles] }

func (m *motion) forgetChanges() { m.results, m.counts = m.results[:0], [changeKinds]int{} }

// keepUnsentChanges makes up for a frame that failed before it sent them.
func (sc *Scene) keepUnsentChanges() {
	for i := range sc.results {
		for _, instance := range sc.results[i].changed[moves].instances() {
			sc.instances.touch(instance)
		}
		for _, instance := range sc.results[i].changed[restyles].instances() {
			sc.appearanceTable.touch(instance)
		}
	}
	sc.forgetChanges()
}

// UploadMoves records their copy into a buffer.
func (sc *Scene) UploadMoves(c *gpu.Commands, to *gpu.Buffer) {
	if sc.movers = gpu.Stage[spirv.Mover](c, to, sc.MoveCount()); sc.movers != nil {
		parallel.For(len(sc.results), 1, sc.stageMoves)
	}
}

// UploadRestyles is the same for appearances.
func (sc *Scene) UploadRestyles(c *gpu.Commands, to *gpu.Buffer) {
	if sc.restyled = gpu.Stage[spirv.Appearance](c, to, sc.RestyleCount()); sc.restyled != nil {
		parallel.For(len(sc.results), 1, sc.stageRestyles)
	}
}

func (sc *Scene) stageMovesOf(worker, _ int) {
	for place, i := range sc.results[worker].changed[moves].instances() {
		sc.movers[place] = spirv.Mover{ToWorld: sc.instances.items[i].ToWorld, Instance: uint32(i)}
	}
}

func (sc *Scene) stageRestylesOf(worker, _ int) {
	for place, i := range sc.results[worker].changed[restyles].instances() {
		a := sc.appearanceTable.items[i]
		a.Instance = uint32(i)
		sc.restyled[place] = a
	}
}
