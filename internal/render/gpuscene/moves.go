package gpuscene

import (
	"slices"
	"sort"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// motion is the instances that move in this frame, or get another appearance.
type motion struct {
	changeLists
	since     scene.Revision
	onlyMoved int // The changes start with so many of those.
	results   []workerResult
	words     [changeKinds][]instanceWord // Each worker has a part, with room for all its changes.
	counts    [changeKinds]int
	classify  func(first, end int) // classifyRange, bound once.
}

// workerResult is what one core made of some of the scene's changes.
type workerResult struct {
	changed [changeKinds]instanceSet
	// replaced are the changes that were more than a move, and flipped the moves that turned a mesh inside out.
	replaced, flipped, jumped []scene.NodeID
	// These hold the instances whose shadows changed, and swaying those that moved in crowds.
	was, now, swaying vecmath.AABB
	// These are what it adds to the scene's counts.
	outlined, unshadowed int

	_ cpu.CacheLinePad
}

func newWorkerResult() workerResult {
	return workerResult{was: vecmath.EmptyAABB, now: vecmath.EmptyAABB, swaying: vecmath.EmptyAABB}
}

// changesPerWorker is small because a worker mostly waits for memory, which many cores can do at once.
const changesPerWorker = 512

// classifyChanges follows the changes of place and of appearance, on all cores, and lists the rest.
func (sc *Scene) classifyChanges() {
	sc.since = sc.revision
	sc.changes, sc.revision = sc.source.Changes(sc.changes[:0], sc.since)
	sc.onlyMoved = sort.Search(len(sc.changes), func(k int) bool { return !sc.source.OnlyMoved(sc.changes[k], sc.since) })
	workers := (len(sc.changes) + changesPerWorker - 1) / changesPerWorker
	sc.results = slices.Grow(sc.results[:0], workers)[:workers]
	for kind, words := range sc.words {
		sc.words[kind] = slices.Grow(words, len(sc.changes))
	}
	parallel.For(len(sc.changes), changesPerWorker, sc.classify)
}

func (sc *Scene) classifyRange(first, end int) {
	s := &sc.results[first/changesPerWorker]
	fresh := newWorkerResult()
	fresh.replaced, fresh.flipped, fresh.jumped = s.replaced[:0], s.flipped[:0], s.jumped[:0]
	for kind, words := range sc.words {
		fresh.changed[kind].words = words[first:first:end]
	}
	*s = fresh
	for ; first < end; first += moversAtOnce {
		sc.classifySome(s, first, min(first+moversAtOnce, end))
	}
}

// Nodes lie far apart in memory. A loop that does little lets their loads overlap, and leaves so many in the cache for the next.
const moversAtOnce = 64

func (sc *Scene) classifySome(s *workerResult, first, end int) {
	var movers [moversAtOnce]spirv.Mover
	source, since, nodes, count := sc.source, sc.since, sc.nodes, 0
	for k, id := range sc.changes[first:end] {
		if source.Teleported(id, since) {
			s.jumped = append(s.jumped, id)
		}
		i := id.Index()
		followed := first+k < sc.onlyMoved && i < len(nodes) && !nodes[i].fixture
		if followed && source.AppearanceChanged(id, since) && nodes[i].model != nil {
			followed = sc.followAppearance(s, id)
		}
		if !followed {
			s.replaced = append(s.replaced, id)
		} else if sc.touched[i] = sc.Tick; nodes[i].model != nil && nodes[i].dynamic.skinOrNil() == nil {
			sc.readRows(&movers[count].ToWorld, id)
			movers[count].Instance, count = uint32(i), count+1
		}
	}
	sc.applyMoves(s, movers[:count])
}

// readRows is Scene.World, which would copy the matrix twice more.
func (sc *Scene) readRows(to *vecmath.Rows, id scene.NodeID) {
	m := sc.source.World(id)
	to[0][0], to[0][1], to[0][2], to[0][3] = m[0], m[4], m[8], m[12]
	to[1][0], to[1][1], to[1][2], to[1][3] = m[1], m[5], m[9], m[13]
	to[2][0], to[2][1], to[2][2], to[2][3] = m[2], m[6], m[10], m[14]
	if origin := &sc.Origin; origin[0] != 0 || origin[1] != 0 || origin[2] != 0 {
		p := sc.source.Position(id)
		to[0][3], to[1][3], to[2][3] = float32(p[0]-origin[0]), float32(p[1]-origin[1]), float32(p[2]-origin[2])
	}
}

// differ compares bits, with one branch, so that many can wait for memory at once.
func differ(a, b *vecmath.Rows) bool {
	x, y := (*[6]uint64)(unsafe.Pointer(a)), (*[6]uint64)(unsafe.Pointer(b))
	return (x[0]^y[0])|(x[1]^y[1])|(x[2]^y[2])|(x[3]^y[3])|(x[4]^y[4])|(x[5]^y[5]) != 0
}

// applyMoves takes up to moversAtOnce, and drops those that end where they began.
func (sc *Scene) applyMoves(s *workerResult, movers []spirv.Mover) {
	var kept instanceWord
	for k := range movers {
		if move := &movers[k]; differ(&move.ToWorld, &sc.instances.items[move.Instance].ToWorld) {
			kept.bits |= 1 << k
		}
	}
	var noted *model
	for k := range kept.instances() {
		move := &movers[k]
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
		s.changed[moves].add(int(move.Instance))
	}
}

// move follows one node that was replaced, and may also have moved.
func (sc *Scene) move(s *workerResult, id scene.NodeID) {
	movers := [...]spirv.Mover{{Instance: uint32(id.Index())}}
	sc.readRows(&movers[0].ToWorld, id)
	sc.applyMoves(s, movers[:])
}

// gatherMoves takes in what the workers found.
func (sc *Scene) gatherMoves() {
	sc.numberChanges()
	for i := range sc.results {
		s := &sc.results[i]
		sc.Invalidated = sc.Invalidated.Union(scene.Box(s.was.OrZero())).Union(scene.Box(s.now.OrZero()))
		sc.enclose(scene.Box(s.now.OrZero()))
		sc.Outlined, sc.Unshadowed = sc.Outlined+s.outlined, sc.Unshadowed+s.unshadowed
		for _, id := range s.flipped {
			sc.setMirrored(id.Index(), vecmath.Mirrors(&sc.instances.items[id.Index()].ToWorld))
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
