package gpuscene

import (
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/nodelog"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// changes is what has happened to the scene's nodes since the last frame. All cores follow the changes
// of place and of appearance, a chunk at a time, and leave the rest to one.
type changes struct {
	opened nodelog.Scene[scene.NodeID, scene.Appearance]
	log    *nodelog.Log
	since  uint64

	chunks   []changedChunk
	grain    int            // The chunks of one worker.
	results  []workerResult // The last is for what one core follows.
	replaced []scene.NodeID // The nodes that it must follow.

	followSome, restyleWaiting func(first, end int) // followChunks and restyleWaitingChunks, bound once.
}

// changedChunk says what became of some nodes.
type changedChunk struct {
	index int
	// These are instances that moved, and those of them that were turned inside out.
	moved, flipped nodelog.Mask
	// These have another material. They need other cluster groups, or concern the trees.
	regrouped, retraced nodelog.Mask
	// These need a model that the scene lacks, or more than their own data.
	waiting, deferred nodelog.Mask
}

// workerResult is what one core made of some chunks.
type workerResult struct {
	// These hold the instances whose shadows changed, those that are in crowds, and those that were teleported.
	was, now, swaying, jumped vecmath.AABB
	// These are what it adds to the scene's counts.
	outlined, unshadowed int
	// These say that some node was teleported, and that some cluster group was given another submesh.
	jumps, swaps bool

	_ cpu.CacheLinePad
}

const (
	// chunksPerWorker is small because a worker mostly waits for memory, which many cores can do at once.
	chunksPerWorker = 8
	// mostWorkers bounds the results that one core must gather.
	mostWorkers = 64
	// fewChanges take less time than waking a core does.
	fewChanges = chunksPerWorker * nodelog.ChunkSize
)

// followPlacesAndAppearances also lists the nodes that have changed in more.
func (sc *Scene) followPlacesAndAppearances() error {
	sc.since, sc.revision, sc.chunks = uint64(sc.revision), scene.Revision(sc.log.Revision), sc.chunks[:0]
	if missing := len(sc.log.Worlds) - len(sc.nodes); missing > 0 {
		sc.addNodes(missing)
	}
	var placed, restyled int
	for index := range sc.log.Chunks(sc.since) {
		sc.chunks = append(sc.chunks, changedChunk{index: index})
		placed += int(flagIf(sc.log.Has(nodelog.Placed, index, sc.since), nodelog.ChunkSize))
		restyled += int(flagIf(sc.log.Has(nodelog.Restyled, index, sc.since), nodelog.ChunkSize))
	}
	most := int(min(sc.log.Revision-sc.since, uint64(sc.nodeSlots)))
	if sc.grain = max(chunksPerWorker, len(sc.chunks)/mostWorkers); most <= fewChanges {
		sc.grain = max(len(sc.chunks), 1)
	}
	sc.results = lengthen(sc.results[:0], (len(sc.chunks)+sc.grain-1)/sc.grain+1)
	for i := range sc.results {
		s := &sc.results[i]
		s.was, s.now, s.swaying, s.jumped = vecmath.EmptyAABB, vecmath.EmptyAABB, vecmath.EmptyAABB, vecmath.EmptyAABB
	}
	if restyled > 0 {
		sc.reserveAppearances(min(len(sc.opened.Appearances()), sc.nodeSlots))
	}
	if err := sc.moves.begin(sc.device, "the instances that move", min(placed, most)); err != nil {
		return err
	}
	if err := sc.restyles.begin(sc.device, "the appearances that change", min(restyled, most)); err != nil {
		return err
	}
	parallel.For(len(sc.chunks), sc.grain, sc.followSome)
	sc.replaced = sc.replaced[:0]
	sc.takeDeferred()
	sc.replaced = sc.opened.AppendReplaced(sc.replaced, sc.since)
	return nil
}

func (sc *Scene) followChunks(first, end int) {
	s, log, since := &sc.results[first/sc.grain], sc.log, sc.since
	var updates changeBuffer[spirv.InstanceChange]
	var r appearanceScratch
	for k := first; k < end; k++ {
		c := &sc.chunks[k]
		kept := ^log.Changed(nodelog.Replaced, c.index, since)
		placed, restyled := log.Changed(nodelog.Placed, c.index, since)&kept, log.Changed(nodelog.Restyled, c.index, since)&kept
		for i := range (placed | restyled).In(c.index) {
			sc.touched[i] = sc.Tick
		}
		s.jumps = s.jumps || log.Has(nodelog.Jumped, c.index, since)
		sc.restyleChunk(s, &r, c, restyled)
		updates.count += sc.moveChunk(s, c, placed, updates.room(&sc.moves))
	}
	updates.flush(&sc.moves)
	r.finish(sc)
}

func (sc *Scene) takeDeferred() {
	for k := range sc.chunks {
		c := &sc.chunks[k]
		for i := range c.deferred.In(c.index) {
			sc.replaced = append(sc.replaced, sc.nodes[i].id)
		}
		c.deferred = 0
	}
}

// ownResult and ownChunk are for what one core follows.
func (sc *Scene) ownResult() *workerResult { return &sc.results[len(sc.results)-1] }

func (sc *Scene) ownChunk(i int) *changedChunk {
	if last := len(sc.chunks) - 1; last < 0 || sc.chunks[last].index != i/nodelog.ChunkSize {
		sc.chunks = append(sc.chunks, changedChunk{index: i / nodelog.ChunkSize})
	}
	return &sc.chunks[len(sc.chunks)-1]
}

// gatherChanges takes in what the workers found.
func (sc *Scene) gatherChanges() {
	for i := range sc.results {
		s := &sc.results[i]
		sc.Invalidated = sc.Invalidated.Union(scene.Box(s.was.OrZero())).Union(scene.Box(s.now.OrZero()))
		sc.enclose(scene.Box(s.now.OrZero()))
		sc.Jumped, sc.Sway.bounds = sc.Jumped.Union(scene.Box(s.jumped.OrZero())), sc.Sway.bounds.Union(scene.Box(s.swaying.OrZero()))
		sc.Outlined, sc.Unshadowed = sc.Outlined+s.outlined, sc.Unshadowed+s.unshadowed
	}
	if slices.ContainsFunc(sc.results, func(s workerResult) bool { return s.swaps }) {
		for _, b := range sc.Batches {
			b.groups.dirty, sc.batchesChanged = true, true
		}
	}
	for _, c := range sc.chunks {
		for i := range c.flipped.In(c.index) {
			sc.setMirrored(i, vecmath.Mirrors(&sc.instances[i].toWorld))
		}
	}
}
