// Package nodelog holds where a scene's nodes stand and when each last changed, in arrays that a
// renderer can follow on all cores. A scene writes it. It has no bits that a reader would have to
// clear, so any number may read it.
package nodelog

import (
	"iter"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Scene is what Keel reads of a scene.Scene, beside what that exports.
type Scene[ID, Appearance any] interface {
	Log() *Log
	// Appearances has the inherited ones, by node. It ends after the last that has not always been zero.
	Appearances() []Appearance
	// AppendReplaced appends the nodes that were Replaced after a revision, oldest first.
	AppendReplaced(ids []ID, since uint64) []ID
	// StandsIn reports whether a draw range says that a node's mesh stands in for a finer one, so that rays and bakes pass it by.
	StandsIn(id ID) bool
}

var open func(scene any) any

// Register is how package scene, which imports this one, gives Open its function.
func Register(opener func(scene any) any) { open = opener }

// Open returns the Scene of a *scene.Scene.
func Open[ID, Appearance any](scene any) Scene[ID, Appearance] {
	return open(scene).(Scene[ID, Appearance])
}

// Kind is a kind of change.
type Kind int

// The kinds of change.
const (
	Placed   Kind = iota // The node has another place, or other morph weights.
	Jumped               // It did not pass through the places in between. It is Placed too.
	Restyled             // It has another appearance.
	Replaced             // It was added or removed, or anything else about it has changed.
	kinds
)

// ChunkSize is as many nodes as a word has bits. A block is as many chunks.
const ChunkSize = 64

// Log is by the index of a node. Its zero value has none.
type Log struct {
	// Revision counts the changes.
	Revision uint64
	// Worlds has whole chunks of transforms, each of which fills a cache line.
	Worlds []mgl32.Mat4
	// Remainders has what their translations have lost by rounding. That is zero near the world's origin.
	Remainders []mgl32.Vec3

	// These have the revision of the last change. Those of nodes are by chunk, so that growing copies none.
	nodes  []*[kinds][ChunkSize]uint64
	chunks [][kinds]uint64
	blocks []uint64
}

// Lengthened adds zeros. Append's own steps would copy a long slice four times as much.
func Lengthened[T any](s []T, by int) []T {
	if len(s)+by > cap(s) {
		s = append(make([]T, 0, max(2*len(s), len(s)+by)), s...)
	}
	return s[:len(s)+by]
}

// Admit makes room for a new node. Its index is the next, or one that has been used before.
func (l *Log) Admit(i int) {
	if i < len(l.Worlds) {
		l.nodes[i/ChunkSize][Jumped][i%ChunkSize] = 0
		return
	}
	l.Worlds, l.Remainders = Lengthened(l.Worlds, ChunkSize), Lengthened(l.Remainders, ChunkSize)
	l.nodes = append(l.nodes, new([kinds][ChunkSize]uint64))
	if l.chunks = append(l.chunks, [kinds]uint64{}); len(l.chunks) > ChunkSize*len(l.blocks) {
		l.blocks = append(l.blocks, 0)
	}
}

// Note makes a new revision, with a change of one node.
func (l *Log) Note(kind Kind, i int) {
	l.Revision++
	l.nodes[i/ChunkSize][kind][i%ChunkSize], l.chunks[i/ChunkSize][kind], l.blocks[i/(ChunkSize*ChunkSize)] = l.Revision, l.Revision, l.Revision
}

// Last returns the revision of a node's last change of some kind, or zero.
func (l *Log) Last(kind Kind, i int) uint64 { return l.nodes[i/ChunkSize][kind][i%ChunkSize] }

// Position returns where a node is in the world.
func (l *Log) Position(i int) mgl64.Vec3 {
	m, r := &l.Worlds[i], &l.Remainders[i]
	return mgl64.Vec3{float64(m[12]) + float64(r[0]), float64(m[13]) + float64(r[1]), float64(m[14]) + float64(r[2])}
}

// Chunks yields, in order, those that have had any change after a revision.
func (l *Log) Chunks(since uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for block, changed := range l.blocks {
			for c := block * ChunkSize; changed > since && c < min((block+1)*ChunkSize, len(l.chunks)); c++ {
				if last := &l.chunks[c]; max(last[Placed], last[Restyled], last[Replaced]) > since && !yield(c) {
					return
				}
			}
		}
	}
}

// Has reports whether any node of a chunk has had a change of some kind after a revision.
func (l *Log) Has(kind Kind, chunk int, since uint64) bool { return l.chunks[chunk][kind] > since }

// Changed returns those nodes.
func (l *Log) Changed(kind Kind, chunk int, since uint64) (changed Mask) {
	if !l.Has(kind, chunk, since) {
		return 0
	}
	for _, last := range &l.nodes[chunk][kind] {
		changed = changed>>1 | Mask(since-last)&(1<<63) // A branch would be mispredicted where changes are scattered.
	}
	return changed
}

// Mask has a bit for each node of a chunk.
type Mask uint64

// Bit returns that of a node.
func Bit(i int) Mask { return 1 << (i & (ChunkSize - 1)) }

// In yields the indices of its nodes.
func (m Mask) In(chunk int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for left := uint64(m); left != 0; left &= left - 1 {
			if !yield(chunk*ChunkSize + bits.TrailingZeros64(left)) {
				return
			}
		}
	}
}
