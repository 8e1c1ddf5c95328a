package gpuscene

import (
	"iter"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/sys/cpu"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// motion is the instances that move in this frame. They go to the device as a list, and a shader
// puts each in its place.
type motion struct {
	since      scene.Revision
	results    []workerResult
	movedWords []instanceWord // Each worker has a part, with room for all its changes.
	movers     []spirv.Mover  // Staging memory, while it is filled.

	classify, stageMoves func(first, end int) // classifyRange and stageMovesOf, bound once.
}

// workerResult is what one core made of some of the scene's changes.
type workerResult struct {
	moved instanceSet
	// replaced are the changes that were more than a move, and flipped the moves that turned a mesh inside out.
	replaced, flipped, jumped []scene.NodeID
	// These hold the instances that moved, and swaying those of them that are in crowds.
	was, now, swaying vecmath.AABB

	_ cpu.CacheLinePad
}

func newWorkerResult() workerResult {
	return workerResult{was: vecmath.EmptyAABB, now: vecmath.EmptyAABB, swaying: vecmath.EmptyAABB}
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

func (w instanceWord) instances() iter.Seq[int] {
	return func(yield func(int) bool) {
		for left := w.bits; left != 0; left &= left - 1 {
			if !yield(w.index<<6 + bits.TrailingZeros64(left)) {
				return
			}
		}
	}
}

// changesPerWorker is small because a worker mostly waits for memory, which many cores can do at once.
const changesPerWorker = 512

// classifyChanges follows the changes that are only moves, on all cores, and lists the rest.
func (sc *Scene) classifyChanges() {
	sc.since = sc.revision
	sc.changes, sc.revision = sc.source.Changes(sc.changes[:0], sc.since)
	workers := (len(sc.changes) + changesPerWorker - 1) / changesPerWorker
	sc.results, sc.movedWords = slices.Grow(sc.results[:0], workers)[:workers], slices.Grow(sc.movedWords[:0], len(sc.changes))
	parallel.For(len(sc.changes), changesPerWorker, sc.classify)
}

func (sc *Scene) classifyRange(first, end int) {
	s := &sc.results[first/changesPerWorker]
	fresh := newWorkerResult()
	fresh.moved.words, fresh.replaced, fresh.flipped, fresh.jumped = sc.movedWords[first:first:end], s.replaced[:0], s.flipped[:0], s.jumped[:0]
	*s = fresh
	// Nodes lie far apart in memory. A loop that does little lets their loads overlap, and leaves
	// them in the cache for the next.
	var moves [64]spirv.Mover
	for some := range slices.Chunk(sc.changes[first:end], len(moves)) {
		count := 0
		for _, id := range some {
			if sc.source.Teleported(id, sc.since) {
				s.jumped = append(s.jumped, id)
			}
			i := id.Index()
			if i >= len(sc.nodes) || sc.nodes[i].fixture || !sc.source.OnlyMoved(id, sc.since) {
				s.replaced = append(s.replaced, id)
				continue
			}
			if sc.touched[i] = sc.Tick; sc.nodes[i].model != nil && sc.nodes[i].dynamic.skinOrNil() == nil {
				sc.readRows(&moves[count].ToWorld, id)
				moves[count].Instance, count = uint32(i), count+1
			}
		}
		sc.applyMoves(s, moves[:count])
	}
}

// readRows is Scene.World, which would copy the matrix twice more.
func (sc *Scene) readRows(to *vecmath.Rows, id scene.NodeID) {
	m := sc.source.World(id)
	if sc.Origin != (mgl64.Vec3{}) {
		m[12], m[13], m[14] = vecmath.To32(sc.source.Position(id).Sub(sc.Origin)).Elem()
	}
	to[0][0], to[0][1], to[0][2], to[0][3] = m[0], m[4], m[8], m[12]
	to[1][0], to[1][1], to[1][2], to[1][3] = m[1], m[5], m[9], m[13]
	to[2][0], to[2][1], to[2][2], to[2][3] = m[2], m[6], m[10], m[14]
}

// differ compares bits, with one branch, so that many can wait for memory at once.
func differ(a, b *vecmath.Rows) bool {
	x, y := (*[6]uint64)(unsafe.Pointer(a)), (*[6]uint64)(unsafe.Pointer(b))
	return (x[0]^y[0])|(x[1]^y[1])|(x[2]^y[2])|(x[3]^y[3])|(x[4]^y[4])|(x[5]^y[5]) != 0
}

// applyMoves takes up to 64 moves, and drops those that end where they began.
func (sc *Scene) applyMoves(s *workerResult, moves []spirv.Mover) {
	var kept instanceWord
	for k := range moves {
		if move := &moves[k]; differ(&move.ToWorld, &sc.instances.items[move.Instance].ToWorld) {
			kept.bits |= 1 << k
		}
	}
	var noted *model
	for k := range kept.instances() {
		move := &moves[k]
		n, instance := &sc.nodes[move.Instance], &sc.instances.items[move.Instance]
		if n.model != noted {
			noted = n.model
			noted.noteMove(sc.Tick)
		}
		if vecmath.Mirrors(&move.ToWorld) != n.mirrored {
			s.flipped = append(s.flipped, n.id)
		}
		bounds := (*vecmath.AABB)(&n.model.bounds)
		if n.dynamic == nil && !n.hidden {
			s.was.AddTransformed(bounds, &instance.ToWorld)
			s.now.AddTransformed(bounds, &move.ToWorld)
		}
		if n.model.isSwayingCrowd() && !n.hidden {
			s.swaying.AddTransformed(bounds, &move.ToWorld)
		}
		instance.PreviousToWorld = instance.ToWorld
		instance.ToWorld, instance.Moved = move.ToWorld, sc.Tick
		s.moved.add(int(move.Instance))
	}
}

// move follows one node that was replaced, and may also have moved.
func (sc *Scene) move(s *workerResult, id scene.NodeID) {
	moves := [...]spirv.Mover{{Instance: uint32(id.Index())}}
	sc.readRows(&moves[0].ToWorld, id)
	sc.applyMoves(s, moves[:])
}

// gatherMoves takes in what the workers found.
func (sc *Scene) gatherMoves() {
	for i := range sc.results {
		s := &sc.results[i]
		sc.Invalidated = sc.Invalidated.Union(scene.Box(s.was.OrZero())).Union(scene.Box(s.now.OrZero()))
		sc.enclose(scene.Box(s.now.OrZero()))
		for _, id := range s.flipped {
			sc.setMirrored(id.Index(), vecmath.Mirrors(&sc.instances.items[id.Index()].ToWorld))
		}
	}
}

// MoveCount returns the number of instances that move in this frame.
func (m *motion) MoveCount() (count int) {
	for i := range m.results {
		count += m.results[i].moved.count
	}
	return count
}

// keepUnsentMoves makes up for a frame that failed before it sent them.
func (sc *Scene) keepUnsentMoves() {
	for i := range sc.results {
		for _, word := range sc.results[i].moved.words {
			for instance := range word.instances() {
				sc.instances.touch(instance)
			}
		}
	}
	sc.results = sc.results[:0]
}

// UploadMoves records their copy into a buffer.
func (sc *Scene) UploadMoves(c *gpu.Commands, to *gpu.Buffer) {
	count := 0
	for i := range sc.results {
		sc.results[i].moved.first, count = count, count+sc.results[i].moved.count
	}
	if sc.movers = gpu.Stage[spirv.Mover](c, to, count); sc.movers != nil {
		parallel.For(len(sc.results), 1, sc.stageMoves)
	}
}

func (sc *Scene) stageMovesOf(first, end int) {
	for i := first; i < end; i++ {
		next := sc.results[i].moved.first
		for _, word := range sc.results[i].moved.words {
			for instance := range word.instances() {
				sc.movers[next] = spirv.Mover{ToWorld: sc.instances.items[instance].ToWorld, Instance: uint32(instance)}
				next++
			}
		}
	}
}

// followJumps comes after the moves and the dynamic instances.
func (sc *Scene) followJumps() {
	jumped, some := func(id scene.NodeID) bool { return sc.source.Teleported(id, sc.since) }, false
	for i := range sc.results {
		for _, id := range sc.results[i].jumped {
			some = true
			if n := &sc.nodes[id.Index()]; n.model != nil && n.dynamic == nil && !n.hidden && sc.instances.items[id.Index()].Moved == sc.Tick {
				sc.Jumped = sc.Jumped.Union(vecmath.Transformed(n.model.bounds, &sc.instances.items[id.Index()].PreviousToWorld)).Union(sc.boxOf(id.Index()))
			}
		}
	}
	for i := 0; some && i < len(sc.dynamics); i++ {
		if dyn := sc.dynamics[i]; dyn.moved && (jumped(sc.nodes[dyn.node].id) || dyn.skin != nil && slices.ContainsFunc(dyn.skin.Joints, jumped)) {
			sc.Jumped = sc.Jumped.Union(dyn.was).Union(dyn.box)
		}
	}
}
