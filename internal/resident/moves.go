package resident

import (
	"slices"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/parallel"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// motion is the instances that move in this frame. They go to the device in one piece, and a
// shader puts each in its place.
type motion struct {
	moved  []scene.NodeID
	moves  []spirv.Mover
	shares []moveShare
	move   func(first, end int) // moveRange, bound once.
}

// moveShare is what one core learnt from its moves.
type moveShare struct {
	was, now scene.Box
	flipped  bool
}

const movesPerShare = 512

func (w *World) moveInstances() error {
	w.moves = slices.Grow(w.moves[:0], len(w.moved))[:len(w.moved)]
	shares := (len(w.moved) + movesPerShare - 1) / movesPerShare
	w.shares = slices.Grow(w.shares[:0], shares)[:shares]
	parallel.For(len(w.moved), movesPerShare, w.move)
	for _, share := range w.shares {
		w.Disturbed = w.Disturbed.Union(share.was).Union(share.now)
		w.enclose(share.now)
	}
	if slices.ContainsFunc(w.shares, func(s moveShare) bool { return s.flipped }) {
		for _, id := range w.moved {
			w.setMirrored(id.Index(), mirrors(&w.instances.items[id.Index()].ToWorld))
		}
	}
	return w.device.Reserve(&w.Moves, "the scene's moves", gpu.StorageRead, len(w.moves)*sizeOf[spirv.Mover]())
}

func (w *World) moveRange(first, end int) {
	var share moveShare
	for k := first; k < end; k++ {
		id, move := w.moved[k], &w.moves[k]
		n, instance := &w.nodes[id.Index()], &w.instances.items[id.Index()]
		toWorld := rowsOf(w.source.World(id))
		if move.Place[0] = 0; toWorld == instance.ToWorld {
			continue
		}
		instance.PreviousToWorld, instance.ToWorld, instance.Moved = instance.ToWorld, toWorld, w.Tick
		move.Instance, move.Place[0] = *instance, int32(id.Index())
		n.model.noteMove(w.Tick)
		share.flipped = share.flipped || mirrors(&toWorld) != n.mirrored
		if n.actor == nil && !n.hidden {
			share.was = share.was.Union(placed(n.model.bounds, &instance.PreviousToWorld))
			share.now = share.now.Union(placed(n.model.bounds, &toWorld))
		}
	}
	w.shares[first/movesPerShare] = share
}

// keepUnsentMoves makes up for a frame that failed before it sent them.
func (w *World) keepUnsentMoves() {
	for i := range w.moves {
		if place := int(w.moves[i].Place[0]); place != 0 {
			w.instances.touch(place)
		}
	}
	w.moves = w.moves[:0]
}

// Move records the dispatch of the shader that places the instances that moved.
func (w *World) Move(c *gpu.Commands) {
	if count := uint32(len(w.moves)); count > 0 {
		c.Push(gpu.BytesOf(&count))
		c.Dispatch(int(count), 1)
	}
}
