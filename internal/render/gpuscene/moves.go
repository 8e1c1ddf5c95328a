package gpuscene

import (
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// motion is the instances that move in this frame. They go to the device as a list, and a shader
// puts each in its place.
type motion struct {
	since    scene.Revision
	results  []workerResult
	classify func(first, end int) // classifyRange, bound once.
}

// workerResult is what one core made of some of the scene's changes.
type workerResult struct {
	moves []spirv.Mover
	// replaced are the changes that were more than a move, and flipped the moves that turned a mesh inside out.
	replaced, flipped []scene.NodeID
	was, now          vecmath.AABB
}

// changesPerWorker is small because a worker mostly waits for memory, which many cores can do at once.
const changesPerWorker = 512

// classifyChanges follows the changes that are only moves, on all cores, and lists the rest, oldest first.
func (sc *Scene) classifyChanges() {
	sc.since = sc.revision
	sc.changes, sc.revision = sc.source.Changes(sc.changes[:0], sc.since)
	slices.Reverse(sc.changes)
	workers := (len(sc.changes) + changesPerWorker - 1) / changesPerWorker
	sc.results = slices.Grow(sc.results[:0], workers)[:workers]
	parallel.For(len(sc.changes), changesPerWorker, sc.classify)
}

func (sc *Scene) classifyRange(first, end int) {
	stored := &sc.results[first/changesPerWorker]
	s := workerResult{moves: stored.moves[:0], replaced: stored.replaced[:0], flipped: stored.flipped[:0], was: vecmath.EmptyAABB, now: vecmath.EmptyAABB}
	// Nodes lie far apart in memory. A loop that does little lets their loads overlap, and leaves
	// them in the cache for the next.
	for _, id := range sc.changes[first:end] {
		i := id.Index()
		if i >= len(sc.nodes) || sc.nodes[i].fixture || !sc.source.OnlyMoved(id, sc.since) {
			s.replaced = append(s.replaced, id)
			continue
		}
		if sc.touched[i] = sc.Tick; sc.nodes[i].model != nil && sc.nodes[i].dynamic.skinOrNil() == nil {
			sc.listMove(&s, id)
		}
	}
	sc.applyMoves(&s, 0)
	*stored = s
}

func (sc *Scene) listMove(s *workerResult, id scene.NodeID) {
	m := sc.source.World(id) // Scene.World would copy it twice more.
	if sc.Origin != (mgl64.Vec3{}) {
		m[12], m[13], m[14] = vecmath.To32(sc.source.Position(id).Sub(sc.Origin)).Elem()
	}
	s.moves = append(s.moves, spirv.Mover{Instance: uint32(id.Index())})
	to := &s.moves[len(s.moves)-1].ToWorld
	to[0][0], to[0][1], to[0][2], to[0][3] = m[0], m[4], m[8], m[12]
	to[1][0], to[1][1], to[1][2], to[1][3] = m[1], m[5], m[9], m[13]
	to[2][0], to[2][1], to[2][2], to[2][3] = m[2], m[6], m[10], m[14]
}

// differ compares bits, with one branch, so that many can wait for memory at once.
func differ(a, b *vecmath.Rows) bool {
	x, y := (*[6]uint64)(unsafe.Pointer(a)), (*[6]uint64)(unsafe.Pointer(b))
	return (x[0]^y[0])|(x[1]^y[1])|(x[2]^y[2])|(x[3]^y[3])|(x[4]^y[4])|(x[5]^y[5]) != 0
}

// applyMoves takes the moves from first on, and drops those that end where they began.
func (sc *Scene) applyMoves(s *workerResult, first int) {
	kept := first
	for k := first; k < len(s.moves); k++ {
		if move := &s.moves[k]; differ(&move.ToWorld, &sc.instances.items[move.Instance].ToWorld) {
			if kept != k {
				s.moves[kept] = *move
			}
			kept++
		}
	}
	s.moves = s.moves[:kept]
	for k := first; k < len(s.moves); k++ {
		move := &s.moves[k]
		n, instance := &sc.nodes[move.Instance], &sc.instances.items[move.Instance]
		if n.model.noteMove(sc.Tick); vecmath.Mirrors(&move.ToWorld) != n.mirrored {
			s.flipped = append(s.flipped, n.id)
		}
		if n.dynamic == nil && !n.hidden {
			s.was.AddTransformed((*vecmath.AABB)(&n.model.bounds), &instance.ToWorld)
			s.now.AddTransformed((*vecmath.AABB)(&n.model.bounds), &move.ToWorld)
		}
		instance.PreviousToWorld = instance.ToWorld
		instance.ToWorld, instance.Moved = move.ToWorld, sc.Tick
	}
}

// move follows one node that was replaced, and may also have moved.
func (sc *Scene) move(s *workerResult, id scene.NodeID) {
	first := len(s.moves)
	sc.listMove(s, id)
	sc.applyMoves(s, first)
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
		count += len(m.results[i].moves)
	}
	return count
}

// keepUnsentMoves makes up for a frame that failed before it sent them.
func (sc *Scene) keepUnsentMoves() {
	for i := range sc.results {
		for _, move := range sc.results[i].moves {
			sc.instances.touch(int(move.Instance))
		}
	}
	sc.results = sc.results[:0]
}

// UploadMoves records their copy into a buffer.
func (sc *Scene) UploadMoves(c *gpu.Commands, to *gpu.Buffer) {
	offset := 0
	for i := range sc.results {
		data := gpu.Bytes(sc.results[i].moves)
		c.Write(to, offset, data)
		offset += len(data)
	}
}

// followJumps comes after the moves and the dynamic instances.
func (sc *Scene) followJumps() {
	jumped, some := func(id scene.NodeID) bool { return sc.source.Teleported(id, sc.since) }, false
	for _, id := range sc.changes {
		if !jumped(id) {
			continue
		}
		some = true
		if n := &sc.nodes[id.Index()]; n.model != nil && n.dynamic == nil && !n.hidden && sc.instances.items[id.Index()].Moved == sc.Tick {
			sc.Jumped = sc.Jumped.Union(vecmath.Transformed(n.model.bounds, &sc.instances.items[id.Index()].PreviousToWorld)).Union(sc.boxOf(id.Index()))
		}
	}
	for i := 0; some && i < len(sc.dynamics); i++ {
		if dyn := sc.dynamics[i]; dyn.moved && (jumped(sc.nodes[dyn.node].id) || dyn.skin != nil && slices.ContainsFunc(dyn.skin.Joints, jumped)) {
			sc.Jumped = sc.Jumped.Union(dyn.was).Union(dyn.box)
		}
	}
}
