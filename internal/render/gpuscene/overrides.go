package gpuscene

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/nodelog"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// swap is what it takes to give an instance another model of its family, and so another material.
// The instance keeps its vertices, its motion and its place among the trees.
type swap struct {
	from, to *model
	// inPlace says that its cluster groups can stay where they are.
	inPlace bool
	// These say that its shadows may change, that the trees must know, and that it needs vertices of its own.
	recasts, retraces, deforms bool

	count int32 // The instances that have made it.
}

func (sc *Scene) swapOf(from, to *model) swap {
	w := swap{
		from: from, to: to, inPlace: !from.unlit && !to.unlit, recasts: from.reach != to.reach, deforms: sc.deforms(to, nil),
		retraces: from.traced != to.traced || from.emits() || to.emits(),
	}
	for i := range from.submeshes {
		was, now := &from.submeshes[i], &to.submeshes[i]
		w.inPlace, w.recasts = w.inPlace && was.runs == now.runs, w.recasts || !castsAlike(&was.material.Material, &now.material.Material)
	}
	return w
}

func (w *swap) settle(tick uint32) {
	if w.count > 0 {
		w.from.count(-w.count, tick)
		w.to.count(w.count, tick)
	}
}

// overrideScratch is what a worker keeps from one swap to the next, so that it seldom writes what other cores do.
type overrideScratch struct {
	recent [4]swap
	oldest int
	// These are the bits of one word, for the cluster groups of a batch that it has rewritten.
	word *uint64
	bits uint64
}

// find returns nil if the scene lacks the model.
func (r *overrideScratch) find(sc *Scene, from *model, override *scene.Material) *swap {
	for k := range r.recent {
		if w := &r.recent[k]; w.from == from && w.to.override == override {
			return w
		}
	}
	to := sc.models[modelKey{from.source, override}]
	if to == nil {
		return nil
	}
	w := &r.recent[r.oldest]
	w.settle(sc.Tick)
	*w, r.oldest = sc.swapOf(from, to), (r.oldest+1)%len(r.recent)
	return w
}

func (r *overrideScratch) touch(b *Batch, place int32) {
	if word := &b.groups.unsent.Words()[place/64]; word != r.word {
		r.flushWord()
		r.word = word
	}
	r.bits |= 1 << (place & 63)
}

func (r *overrideScratch) flushWord() {
	if r.bits != 0 {
		atomic.OrUint64(r.word, r.bits)
		r.bits = 0
	}
}

func (r *overrideScratch) finish(tick uint32) {
	r.flushWord()
	for k := range r.recent {
		r.recent[k].settle(tick)
	}
}

// followOverride gives an instance another material, on any core. It reports false if it has left that for later.
// If the cluster groups must move, the node keeps its model until [Scene.regroup].
func (sc *Scene) followOverride(s *workerResult, r *overrideScratch, c *changedChunk, i int, override *scene.Material) bool {
	in := &sc.instances[i]
	w := r.find(sc, in.model, override)
	switch {
	case w == nil:
		c.waiting |= nodelog.Bit(i)
		return false
	case w.deforms || in.is&isDynamic != 0:
		c.deferred |= nodelog.Bit(i)
		return false
	}
	if sc.beginSwap(s, c, w, i); !w.inPlace {
		c.regrouped |= nodelog.Bit(i)
		return true
	}
	n := &sc.nodes[i]
	n.model, s.swaps = w.to, true
	for k, place := range n.groups {
		p := &w.to.submeshes[k]
		b := p.runs[in.is&isMirrored].Batch
		b.groups.items[place].Submesh = uint32(p.index)
		r.touch(b, place)
	}
	return true
}

func (sc *Scene) beginSwap(s *workerResult, c *changedChunk, w *swap, i int) {
	sc.instances[i].model, w.count = w.to, w.count+1
	if w.recasts {
		sc.addBox(&s.was, i)
	}
	if w.to.isSwayingCrowd() {
		sc.addBox(&s.swaying, i)
	}
	if w.retraces {
		c.retraced |= nodelog.Bit(i)
	}
}

// finishOverrides comes after the models are added, and before the nodes that one core follows.
func (sc *Scene) finishOverrides() {
	if slices.ContainsFunc(sc.chunks, func(c changedChunk) bool { return c.waiting != 0 }) {
		parallel.For(len(sc.chunks), sc.grain, sc.restyleWaiting)
		sc.takeDeferred()
	}
	for _, c := range sc.chunks {
		for left := c.regrouped; left != 0; {
			left &^= sc.regroupAlike(c.index, left)
		}
	}
}

// regroupAlike is regroup for the first of some instances that are not dynamic, and for all that make the same swap. It returns those.
func (sc *Scene) regroupAlike(chunk int, some nodelog.Mask) (alike nodelog.Mask) {
	first := chunk*nodelog.ChunkSize + bits.TrailingZeros64(uint64(some))
	from, to, mirrored := sc.nodes[first].model, sc.instances[first].model, sc.nodes[first].mirrored
	if from.unlit || to.unlit { // It may be a sky dome.
		sc.regroup(first)
		return nodelog.Bit(first)
	}
	for i := range some.In(chunk) {
		if n, in := &sc.nodes[i], &sc.instances[i]; n.model == from && in.model == to && n.mirrored == mirrored {
			alike |= nodelog.Bit(i)
		}
	}
	count := bits.OnesCount64(uint64(alike))
	sc.countClusters(first, -count)
	for k := range to.submeshes {
		p := &to.submeshes[k]
		was, now := from.submeshes[k].runs[flagIf(mirrored, 1)], p.runs[flagIf(mirrored, 1)]
		sc.admit(now.Batch, p)
		for i := range alike.In(chunk) {
			n := &sc.nodes[i]
			was.give(n.groups[k])
			was.groups.replace(int(n.groups[k]), spirv.ClusterGroup{Batch: uint32(was.Index)})
			n.model, n.groups[k] = to, now.take()
			now.groups.replace(int(n.groups[k]), spirv.ClusterGroup{Instance: uint32(i), Submesh: uint32(p.index), Batch: uint32(now.Index)})
		}
	}
	sc.countClusters(first, count)
	return alike
}

// regroup gives a node its instance's model.
func (sc *Scene) regroup(i int) {
	n, in := &sc.nodes[i], &sc.instances[i]
	sc.removeGroups(i)
	n.model.removeDome(i)
	n.model = in.model
	n.model.addDome(i)
	sc.addGroups(i)
}

// trySwap is followOverride for one core, and for any instance. It reports false if that needs other vertices.
func (sc *Scene) trySwap(i int, to *model) bool {
	from, dyn := sc.nodes[i].model, sc.nodes[i].dynamic
	if to == nil || to.family != from.family || dyn.deformed() != sc.deforms(to, dyn.skinOrNil()) || dyn.deformed() && !to.sharesPrimitives(from) {
		return false
	}
	w := sc.swapOf(from, to)
	w.retraces = w.retraces || dyn.deformed() && from.twin != to.twin
	sc.beginSwap(sc.ownResult(), sc.ownChunk(i), &w, i)
	w.settle(sc.Tick)
	if sc.regroup(i); dyn == nil {
		return true
	}
	if dyn.caster != nil && w.recasts {
		dyn.caster.Regrouped = true
	}
	for k, index := range dyn.submeshes {
		sc.submeshes.items[index].Material = to.submeshes[k].material.index
		sc.submeshes.touch(index)
	}
	dyn.fresh = dyn.fresh || dyn.deformed() && (from.sways() || to.sways())
	return true
}
