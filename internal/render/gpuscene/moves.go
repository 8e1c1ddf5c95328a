package gpuscene

import (
	"slices"
	"unsafe"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/nodelog"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// moveChunk follows some nodes that were placed, and returns how many updates it has listed.
//
// Nodes may lie far apart in memory. Loops that do little let their loads overlap, and leave them in the cache for the next.
func (sc *Scene) moveChunk(s *workerResult, c *changedChunk, placed nodelog.Mask, updates []spirv.InstanceChange) int {
	count := 0
	for i := range placed.In(c.index) {
		if in := &sc.instances[i]; in.is&followedAlone != 0 {
			c.deferred |= nodelog.Bit(i)
		} else if in.model != nil && in.is&isSkinned == 0 {
			sc.readRows(&updates[count].ToWorld, i)
			updates[count].Instance, count = uint32(i), count+1
		}
	}
	return sc.applyMoves(s, c, updates[:count], sc.log.Changed(nodelog.Jumped, c.index, sc.since))
}

// readRows is Scene.World, which would copy the matrix twice more.
func (sc *Scene) readRows(to *vecmath.Rows, i int) {
	vecmath.SetRows(to, &sc.log.Worlds[i])
	if origin := &sc.Origin; origin[0] != 0 || origin[1] != 0 || origin[2] != 0 {
		p := sc.log.Position(i)
		to[0][3], to[1][3], to[2][3] = float32(p[0]-origin[0]), float32(p[1]-origin[1]), float32(p[2]-origin[2])
	}
}

// differ compares bits, with one branch.
func differ(a, b *vecmath.Rows) bool {
	x, y := (*[6]uint64)(unsafe.Pointer(a)), (*[6]uint64)(unsafe.Pointer(b))
	return (x[0]^y[0])|(x[1]^y[1])|(x[2]^y[2])|(x[3]^y[3])|(x[4]^y[4])|(x[5]^y[5]) != 0
}

// applyMoves takes those of one chunk. It drops those that end where they began, and returns how many are left.
func (sc *Scene) applyMoves(s *workerResult, c *changedChunk, updates []spirv.InstanceChange, jumped nodelog.Mask) (kept int) {
	for k := range updates {
		if move := &updates[k]; differ(&move.ToWorld, &sc.instances[move.Instance].toWorld) {
			if kept != k {
				updates[kept] = *move
			}
			kept++
		}
	}
	for left := updates[:kept]; len(left) > 0; {
		left = left[sc.applyRun(s, c, left, jumped):]
	}
	return kept
}

// applyRun takes the first updates, as long as they have one model, and returns their number.
func (sc *Scene) applyRun(s *workerResult, c *changedChunk, updates []spirv.InstanceChange, jumped nodelog.Mask) (count int) {
	chunk := (*[nodelog.ChunkSize]instance)(sc.instances[c.index*nodelog.ChunkSize:])
	m := chunk[updates[0].Instance%nodelog.ChunkSize].model
	var moved, shown, bounded nodelog.Mask // Dynamic instances are bounded by themselves.
	for ; count < len(updates); count++ {
		move := &updates[count]
		in, bit := &chunk[move.Instance%nodelog.ChunkSize], nodelog.Bit(int(move.Instance))
		if in.model != m {
			break
		}
		if vecmath.Mirrors(&move.ToWorld) != (in.is&isMirrored != 0) {
			c.flipped |= bit
		}
		if moved |= bit; in.is&isHidden == 0 {
			shown |= bit
		}
		if in.is&(isDynamic|isHidden) == 0 {
			bounded |= bit
		}
	}
	bounds, first := (*vecmath.AABB)(&m.bounds), &chunk[0].toWorld
	s.was.AddEach(bounds, first, uint64(bounded))
	s.jumped.AddEach(bounds, first, uint64(bounded&jumped))
	for k := range updates[:count] {
		in, to := &chunk[updates[k].Instance%nodelog.ChunkSize], &updates[k].ToWorld
		in.toWorld[0], in.toWorld[1], in.toWorld[2], in.moved = to[0], to[1], to[2], sc.Tick // Whole, it would be a call.
	}
	s.now.AddEach(bounds, first, uint64(bounded))
	s.jumped.AddEach(bounds, first, uint64(bounded&jumped))
	if c.moved |= moved; m.isSwayingCrowd() {
		s.swaying.AddEach(bounds, first, uint64(shown))
	}
	return count
}

// move follows one node that was replaced, and may also have moved.
func (sc *Scene) move(i int) {
	updates := [...]spirv.InstanceChange{{Instance: uint32(i)}}
	if sc.readRows(&updates[0].ToWorld, i); !differ(&updates[0].ToWorld, &sc.instances[i].toWorld) {
		return
	}
	var jumped nodelog.Mask
	if sc.log.Last(nodelog.Jumped, i) > sc.since {
		jumped = nodelog.Bit(i)
	}
	sc.applyMoves(sc.ownResult(), sc.ownChunk(i), updates[:], jumped)
	sc.moves.rest = append(sc.moves.rest, updates[0])
}

// followJumps comes after the dynamic instances, whose jumps it finds.
func (sc *Scene) followJumps() {
	if !slices.ContainsFunc(sc.results, func(s workerResult) bool { return s.jumps }) {
		return
	}
	jumped := func(id scene.NodeID) bool { return sc.source.Teleported(id, scene.Revision(sc.since)) }
	for _, dyn := range sc.dynamics {
		if dyn.moved && (jumped(sc.nodes[dyn.node].id) || dyn.skin != nil && slices.ContainsFunc(dyn.skin.Joints, jumped)) {
			sc.Jumped = sc.Jumped.Union(dyn.was).Union(dyn.box)
		}
	}
}
