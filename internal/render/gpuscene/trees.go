package gpuscene

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/nodelog"
	"github.com/keel/keel/internal/gpu"
)

// Trees is what rays walk: a tree for each mesh, under a tree of the instances. The zero value is empty.
//
// Instances at rest are grouped, in trees that are built once, with care. The rest are loose: those
// that have moved, are deformed or are new. The GPU fits their tree again in each frame.
type Trees struct {
	topTree
	emitters
	// Coarser is how many levels of detail under the finest the meshes are traced, so that their trees fit.
	Coarser int

	scene        *Scene // The one that they follow.
	room, coming int    // In bytes.
	meshes       map[treeOwner]*meshTree
	scenery      *meshTree
	waiting      []int      // The instances that have no place yet.
	build        *treeBuild // What those are waiting for.
	next         *treeBuild // A gradual regrouping.
	// The work that the group took to build, and what the instances that came since would add to that.
	groupWork, newWork int
	regroup            regrouping
	disturbed          bool       // Something has changed since the last restart.
	tick               uint32     // The scene's, when they last followed it.
	origin             mgl64.Vec3 // The same.
}

// TreeOptions says how Trees follow a scene.
type TreeOptions struct {
	// Room is the bytes that they may take, if levels of detail allow that.
	Room int
	// Wait has them whole in this frame. Otherwise rays miss a large mesh until its tree is built.
	Wait bool
	// Restart makes them what they would be if this were the first frame.
	Restart bool
}

// placement is where an instance is among the trees.
type placement struct {
	owner treeOwner
	state placementState
	loose int32 // Its index among the loose ones.
	work  int32 // Its part of newWork.
}

type placementState uint8

const (
	absent placementState = iota
	waiting
	grouped // Or in the group that is being built.
	loose
)

// Close waits for what is being built, and retires them.
func (t *Trees) Close(device *gpu.Device) {
	t.build.retire(device)
	t.next.retire(device)
	t.retire(device)
	t.retireLoose(device)
	device.Retire(t.Grouped)
	device.Retire(t.Emitters)
	for _, tree := range t.meshes {
		tree.retire(device)
	}
	t.scenery.retire(device)
	if t.scene != nil {
		t.expectBytes(0)
		delete(t.scene.trees, t)
	}
	*t = Trees{}
}

// CloseIfUnused frees trees that no longer follow the scene.
func (t *Trees) CloseIfUnused(sc *Scene) {
	if t.Nodes != nil && sc.Tick-t.tick > 1 && !t.build.running() && !t.next.running() {
		t.Close(sc.device)
	}
}

// Forget makes up for a frame that followed the scene, and was not submitted.
func (t *Trees) Forget() { t.tick = 0 }

// Building reports whether rays miss some instance whose tree is not ready.
func (t *Trees) Building() bool { return t.build != nil }

// Follow comes after a scene's Sync. Its cost follows what changed.
func (t *Trees) Follow(sc *Scene, o TreeOptions) (err error) {
	defer func() {
		if err != nil {
			t.Forget()
		}
	}()
	if t.scene != nil && o.Room != t.room { // There may be no room for new trees beside the old.
		t.Close(sc.device)
		if err := sc.device.WaitIdle(); err != nil {
			return err
		}
	}
	if t.begin(); t.scene == nil {
		t.scene, t.room = sc, o.Room
		put(&sc.trees, t, true)
	}
	t.disturbed = t.disturbed || len(sc.altered)+len(sc.Deformation.due) > 0 ||
		slices.ContainsFunc(sc.chunks, func(c changedChunk) bool { return c.moved|c.retraced != 0 })
	shift := t.origin.Sub(sc.Origin)
	shifts, leaps := shift != mgl64.Vec3{}, vecmath.Reach(shift) > 4*vecmath.NearMetres
	if t.tick == 0 || t.tick != sc.Tick-1 || sc.Replaced || o.Restart && t.disturbed || shifts && o.Wait || leaps {
		t.restart(sc)
	} else {
		t.shiftGroup(shift)
		if shifts {
			t.abandonNext()
			t.regroup = max(t.regroup, gradually)
		}
		t.followChanges(sc)
	}
	t.tick, t.origin = sc.Tick, sc.Origin
	if err := t.regroupGradually(sc, o.Wait); err != nil {
		return err
	}
	for {
		if b := t.build; b != nil && (o.Wait || b.finished()) {
			t.build = nil
			if err := t.install(sc, b); err != nil {
				return err
			}
			t.expectBytes(0)
		}
		if t.placeWaiting(sc, o.Wait); t.build == nil || !o.Wait && !t.build.finished() {
			break
		}
	}
	for _, dyn := range sc.Deformation.due {
		if dyn.deformed() && t.places[dyn.node].state == loose {
			t.refit(sc, t.meshes[t.places[dyn.node].owner])
		}
	}
	return cmp.Or(t.commitTop(sc, t.meshes), t.listEmitters(sc))
}

func (t *Trees) restart(sc *Scene) {
	if t.build != nil {
		t.build.outdated = true
	}
	t.abandonNext()
	t.groupLevels.retire(sc.device)
	t.clearTop(len(sc.nodes))
	t.emissive.ClearAll()
	t.waiting, t.Coarser, t.regroup, t.newWork, t.relist, t.disturbed = t.waiting[:0], coarseningFor(sc, t.room), atOnce, 0, true, false
	t.drop(sc, func(owner treeOwner, tree *meshTree) bool {
		return !owner.isIn(sc) || !tree.isAtLevel(owner.model, t.Coarser) || t.followsEdits(owner)
	})
	for i := range sc.nodes {
		t.displace(sc, i)
	}
}

func (t *Trees) drop(sc *Scene, unwanted func(treeOwner, *meshTree) bool) {
	for owner, tree := range t.meshes {
		if unwanted(owner, tree) {
			tree.retire(sc.device)
			delete(t.meshes, owner)
		}
	}
}

func (t *Trees) followChanges(sc *Scene) {
	t.places = lengthen(t.places, len(sc.nodes)-len(t.places))
	newMesh, earlierWork := false, t.newWork
	for _, i := range sc.altered {
		if n := &sc.nodes[i]; n.isTraced() && t.places[i].owner != t.ownerOf(n) {
			newMesh = newMesh || t.meshes[t.ownerOf(n)] == nil
			if t.moved.Clear(uint(i)); n.born == sc.Tick && !n.dynamic.deformed() {
				t.noteWork(i, n.groupWork())
			}
		} else if n.model == nil {
			t.noteWork(i, 0)
		}
		t.displace(sc, i)
	}
	for _, c := range sc.chunks {
		if c.moved != 0 {
			t.followMoves(sc, c.index, c.moved)
		}
		for i := range c.retraced.In(c.index) {
			t.followMaterial(sc, i)
		}
	}
	if sc.ownersGone {
		t.drop(sc, func(owner treeOwner, _ *meshTree) bool { return !owner.isIn(sc) })
		if t.droppedTriangles() > max(t.groupWork/2, quickWork) && t.next == nil {
			t.regroup = max(t.regroup, gradually)
		}
	}
	if t.relist = t.relist || sc.emissionChanged; sc.materialsEdited {
		t.findEmitters(sc)
	}
	if enough := max(t.groupWork/2, quickWork); t.newWork-earlierWork > enough && sc.nodeSlots <= planStep+4*len(t.waiting) {
		t.regroup = atOnce
	} else if t.newWork > enough && t.next == nil {
		t.regroup = max(t.regroup, gradually)
	}
	if newMesh && coarseningFor(sc, t.room) > t.Coarser || sc.materialsEdited && t.hasCoarseEmitter() {
		t.restart(sc)
	}
}

// noteWork counts a new instance only while it stays, so that a world whose parts come and go is not grouped again and again.
func (t *Trees) noteWork(i, work int) {
	t.newWork, t.places[i].work = t.newWork+work-int(t.places[i].work), int32(work)
}

// hasCoarseEmitter reports whether a material has begun to emit since its triangles were taken coarser.
func (t *Trees) hasCoarseEmitter() bool {
	if t.Coarser == 0 {
		return false
	}
	all := append(slices.Collect(maps.Values(t.meshes)), cmp.Or(t.scenery, new(meshTree)))
	for _, b := range [...]*treeBuild{t.build, t.next} {
		if b != nil {
			all = append(all, b.order...)
		}
	}
	return slices.ContainsFunc(all, func(tree *meshTree) bool {
		return slices.ContainsFunc(tree.parts, func(p treePart) bool { return p.level > 0 && p.material.emits() })
	})
}

// followMoves visits only the instances that have not moved before.
func (t *Trees) followMoves(sc *Scene, chunk int, moved nodelog.Mask) {
	t.Fit, t.relist = true, t.relist || uint64(moved)&valueOr(t.emissive.Words(), chunk, 0) != 0
	for i := range (moved &^ nodelog.Mask(valueOr(t.moved.Words(), chunk, 0))).In(chunk) {
		if t.moved.Set(uint(i)); t.places[i].state == grouped {
			t.displace(sc, i)
		}
	}
}

// followMaterial leaves an instance where it is, unless it needs another tree.
func (t *Trees) followMaterial(sc *Scene, i int) {
	if t.places[i].owner != t.ownerOf(&sc.nodes[i]) {
		t.displace(sc, i)
	} else {
		t.noteEmitter(sc, i)
	}
}

// displace takes an instance out of the trees, to wait for a new place if it is still shown.
func (t *Trees) displace(sc *Scene, i int) {
	p, n := &t.places[i], &sc.nodes[i]
	t.removeFromTop(i)
	for _, b := range [...]*treeBuild{t.build, t.next} {
		if b != nil && b.group != nil {
			b.group.members.Clear(uint(i))
		}
	}
	if p.owner = t.ownerOf(n); p.state != waiting {
		p.state, t.waiting = waiting, append(t.waiting, i)
	}
	t.noteEmitter(sc, i)
}

// placeWaiting makes loose those whose trees are ready, and starts building what the others need.
func (t *Trees) placeWaiting(sc *Scene, wait bool) {
	idle := t.build == nil
	if idle && t.regroup == atOnce {
		t.abandonNext()
		t.build, t.regroup = newGroupBuild(sc, atOnce), never
		t.planGroup(sc, t.build, sc.nodeSlots)
	}
	t.waiting = slices.DeleteFunc(t.waiting, func(i int) bool {
		p, n := &t.places[i], &sc.nodes[i]
		switch {
		case p.state != waiting:
		case !n.isTraced():
			p.state = absent
		case t.readyTree(sc, p.owner) != nil:
			if p.state = absent; t.meshes[p.owner].refit.TriangleCount > 0 {
				t.addLoose(i)
			}
		case idle:
			t.request(p.owner)
		}
		return p.state != waiting
	})
	if idle && t.build != nil {
		t.expectBytes(t.build.work * treeBytes(sc.device))
		t.build.start(sc, wait)
	}
}

// expectBytes holds until a build has succeeded, so that textures do not take back what they gave up for one that failed.
func (t *Trees) expectBytes(bytes int) {
	t.scene.assets.comingTrees.Add(int64(bytes - t.coming))
	t.coming = bytes
}

// readyTree returns an owner's tree, unless that has to be built. It follows edits of its vertices.
func (t *Trees) readyTree(sc *Scene, owner treeOwner) *meshTree {
	tree := t.meshes[owner]
	if tree == nil || !tree.fits(owner.model, t.Coarser) {
		return nil
	}
	if owner.dynamicInstance != nil || tree.isEdited(owner.model) {
		t.refit(sc, tree)
	}
	return tree
}

func (t *Trees) refit(sc *Scene, tree *meshTree) {
	if tree.fitted != sc.Tick {
		tree.fitted, t.Fit, t.relist = sc.Tick, true, t.relist || tree.emits()
		t.Refits, t.Deformed = append(t.Refits, tree.refit), append(t.Deformed, tree.structures...)
	}
}

func coarseningFor(sc *Scene, room int) (coarser int) {
	for ; coarser < maxRayLevels-1; coarser++ {
		triangles := 0
		for _, m := range sc.models {
			copies := int(flagIf(m.traced == m, 1))
			if sc.nodes[m.members[0]].dynamic.deformed() {
				copies = int(m.users.Load())
			}
			for i := range m.submeshes {
				triangles += copies * partOf(&m.submeshes[i], coarser).size()
			}
		}
		if triangles*treeBytes(sc.device) <= room {
			break
		}
	}
	return coarser
}
