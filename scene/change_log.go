package scene

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/keel/keel/internal/base/parallel"
)

// A chunk is as many slots as a word has bits, and a block is as many chunks.
const (
	chunkSize       = 64
	chunksPerWorker = 128
)

// changeLog has the revision of the last change in each slot, chunk and block. It holds no
// bits that a reader would have to clear, so any number may follow it.
type changeLog struct {
	slots, chunks, blocks []Revision
	stamps                []stamp // By slot.
	mark                  *mark

	// One call of list at a time uses the rest.
	listing    sync.Mutex
	since      Revision
	dirty      []dirtyChunk
	listed     []NodeID
	scan, fill func(first, end int) // scanChunks and fillChunks, bound once.
}

// stamp repeats a slot's generation, so that listing reads no slot.
type stamp struct {
	replaced   Revision // The last change that was more than a move.
	generation uint32
}

type dirtyChunk struct {
	index int
	// These have a bit for each slot that only moved, and for each that changed in more. Their places in the list follow.
	moved, replaced           uint64
	firstMoved, firstReplaced int
}

// admit makes room for a slot, which has a new node.
func (l *changeLog) admit(i int32, generation uint32) {
	if int(i) >= len(l.slots) {
		l.slots, l.stamps, l.chunks = lengthened(l.slots, chunkSize), lengthened(l.stamps, chunkSize), append(l.chunks, 0)
		if len(l.chunks) > chunkSize*len(l.blocks) {
			l.blocks = append(l.blocks, 0)
		}
	}
	l.stamps[i].generation = generation
}

// lengthened adds zeros. Append's own steps would copy a long slice four times as much.
func lengthened[T any](s []T, by int) []T {
	if len(s)+by > cap(s) {
		s = append(make([]T, 0, max(2*len(s), len(s)+by)), s...)
	}
	return s[:len(s)+by]
}

func (l *changeLog) note(i int32, now Revision) {
	l.slots[i], l.chunks[i/chunkSize], l.blocks[i/(chunkSize*chunkSize)] = now, now, now
}

// list appends the nodes that only moved, by their index, and then the rest, oldest first.
func (l *changeLog) list(ids []NodeID, since Revision) []NodeID {
	l.listing.Lock()
	defer l.listing.Unlock()
	if l.scan == nil { // Not before, since a scene with functions in it is never deeply equal to another.
		l.scan, l.fill = l.scanChunks, l.fillChunks
	}
	l.since, l.dirty = since, slices.Grow(l.dirty[:0], len(l.chunks))
	for block, changed := range l.blocks {
		for c := block * chunkSize; changed > since && c < min((block+1)*chunkSize, len(l.chunks)); c++ {
			if l.chunks[c] > since {
				l.dirty = append(l.dirty, dirtyChunk{index: c})
			}
		}
	}
	parallel.For(len(l.dirty), chunksPerWorker, l.scan)
	end := len(ids)
	for i := range l.dirty {
		l.dirty[i].firstMoved, end = end, end+bits.OnesCount64(l.dirty[i].moved)
	}
	firstReplaced := end
	for i := range l.dirty {
		l.dirty[i].firstReplaced, end = end, end+bits.OnesCount64(l.dirty[i].replaced)
	}
	l.listed = slices.Grow(ids, end-len(ids))[:end]
	parallel.For(len(l.dirty), chunksPerWorker, l.fill)
	ids, l.listed = l.listed, nil
	slices.SortFunc(ids[firstReplaced:], func(a, b NodeID) int { return cmp.Compare(l.stamps[a.index].replaced, l.stamps[b.index].replaced) })
	return ids
}

func (l *changeLog) scanChunks(first, end int) {
	since := l.since
	for i := first; i < end; i++ {
		c := &l.dirty[i]
		stamps := (*[chunkSize]stamp)(l.stamps[c.index*chunkSize:])
		var moved, replaced uint64
		for k, changed := range (*[chunkSize]Revision)(l.slots[c.index*chunkSize:]) {
			switch {
			case changed <= since:
			case stamps[k].replaced <= since:
				moved |= 1 << k
			default:
				replaced |= 1 << k
			}
		}
		c.moved, c.replaced = moved, replaced
	}
}

func (l *changeLog) fillChunks(first, end int) {
	for _, c := range l.dirty[first:end] {
		l.name(l.listed[c.firstMoved:], c.index, c.moved)
		l.name(l.listed[c.firstReplaced:], c.index, c.replaced)
	}
}

// name writes the IDs of some of a chunk's slots.
func (l *changeLog) name(ids []NodeID, chunk int, slots uint64) {
	for k := 0; slots != 0; k, slots = k+1, slots&(slots-1) {
		i := chunk*chunkSize + bits.TrailingZeros64(slots)
		ids[k] = NodeID{l.mark, int32(i), l.stamps[i].generation}
	}
}
