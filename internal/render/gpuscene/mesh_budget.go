package gpuscene

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/keel/keel/internal/data/meshlet"
)

// meshBudget is how the meshes on a device give up their finest levels. The assets' lock guards it.
//
// The largest give first: no primitive keeps over so many triangles, unless its coarsest level has more.
// Each scene follows a new limit by loading all its meshes again, so that the pools never hold both.
type meshBudget struct {
	mostTriangles int // 0 for no limit.
	// leastFree is the least memory that has been free since the limit changed. Only what is freed beyond it counts toward a higher one.
	leastFree int
	// tooLittle is the most of that which has been found not to allow one.
	tooLittle int
	// preloaded is the references that give up their primitives when a scene does.
	preloaded map[*References]bool
}

// bytesWithTree is about what a triangle of a primitive's finest level takes, with its coarser levels and its tree.
const bytesWithTree = 32 + bytesPerTriangle

// meshSizes is the triangles of some primitives, at their finest and at their coarsest.
type meshSizes [][2]int

func sizeOf(h *meshlet.Hierarchy) [2]int {
	return [2]int{h.Triangles(0), h.Triangles(h.ErrorWithin(0))}
}

// bytes is what they take under a limit.
func (sizes meshSizes) bytes(mostTriangles int) (sum int) {
	for _, size := range sizes {
		sum += bytesWithTree * max(min(size[0], cmp.Or(mostTriangles, size[0])), size[1])
	}
	return sum
}

func (sizes meshSizes) spareBytes(mostTriangles int) int {
	return sizes.bytes(mostTriangles) - sizes.bytes(1)
}

// limitWithin returns the highest under which they take so many bytes, or else the lowest.
func (sizes meshSizes) limitWithin(bytes int) int {
	if sizes.bytes(0) <= bytes {
		return 0
	}
	return max(sort.Search(math.MaxInt32, func(most int) bool { return sizes.bytes(most+1) > bytes }), 1)
}

// meshSizes returns those of the primitives on the device and of some more, and the present limit.
func (a *Assets) meshSizes(more map[*meshlet.Hierarchy]bool) (sizes meshSizes, mostTriangles int) {
	all := maps.Clone(more)
	a.mu.Lock()
	for _, list := range a.primitives {
		for _, p := range list {
			if p.levels != nil {
				put(&all, p.levels, true)
			}
		}
	}
	mostTriangles = a.meshBudget.mostTriangles
	a.mu.Unlock()
	for h := range all {
		sizes = append(sizes, sizeOf(h))
	}
	return sizes, mostTriangles
}

// spareMeshBytes returns those that the primitives on the device, and some more, could give up.
func (a *Assets) spareMeshBytes(more map[*meshlet.Hierarchy]bool) int {
	sizes, most := a.meshSizes(more)
	return sizes.spareBytes(most)
}

func (a *Assets) triangleLimit() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.meshBudget.mostTriangles
}

func (a *Assets) setTriangleLimit(most int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.meshBudget.mostTriangles, a.meshBudget.leastFree, a.meshBudget.tooLittle = most, math.MaxInt, 0
}

// lowerTriangleLimit has the meshes give up a third of what they can, or so many bytes if that is more.
func (sc *Scene) lowerTriangleLimit(bytes int) {
	sizes, most := sc.assets.meshSizes(sc.loader.hierarchies)
	sc.assets.setTriangleLimit(sizes.limitWithin(sizes.bytes(most) - max(sizes.spareBytes(most)/3, bytes)))
}

// reviewTriangleLimit follows a frame that was drawn. It lowers the limit if the driver's budget has
// fallen, since some drivers then page and fail nothing. It raises it once there is room for much more.
func (sc *Scene) reviewTriangleLimit() {
	a := sc.assets
	budget, used := sc.device.MemoryBudget()
	free := int(budget) - int(used)
	a.mu.Lock()
	b, textures := &a.meshBudget, spareBytes(a.streaming.states)
	b.leastFree = min(b.leastFree, max(free, 0))
	gained := free - b.leastFree
	mayRise := b.mostTriangles != 0 && gained > b.tooLittle
	b.tooLittle = max(b.tooLittle, gained)
	a.mu.Unlock()
	if free+textures < 0 && a.spareMeshBytes(nil) >= leastSpare {
		sc.lowerTriangleLimit(-free - textures)
	} else if mayRise {
		sizes, most := a.meshSizes(nil)
		if higher := sizes.limitWithin(sizes.bytes(most) + gained/2); higher == 0 || sizes.bytes(higher) >= sizes.bytes(most)/2*3 {
			a.setTriangleLimit(higher)
		}
	}
}

// followTriangleLimit leaves the scene empty if it has to load its meshes again.
func (sc *Scene) followTriangleLimit() error {
	was := sc.mostTriangles
	if sc.mostTriangles = sc.assets.triangleLimit(); sc.mostTriangles == was {
		return nil
	}
	for _, m := range sc.models {
		if slices.ContainsFunc(m.submeshes, func(p submesh) bool { return p.differsUnder(sc.mostTriangles) }) {
			return sc.unload()
		}
	}
	return nil
}

// Coarsened reports whether some of the scene's meshes lack their finest levels, for want of memory.
func (sc *Scene) Coarsened() bool { return sc.coarsened && sc.mostTriangles != 0 }

// unload frees the scene's meshes and trees, and the preloaded meshes. The textures, and the levels of
// detail on the host, stay for the next Sync.
func (sc *Scene) unload() error {
	a := sc.assets
	if err := sc.Send(); err != nil {
		return err
	}
	sc.giveBack()
	for t := range sc.trees {
		t.Close(sc.device)
	}
	a.mu.Lock()
	for _, m := range sc.materials {
		for _, t := range m.held {
			if t != nil {
				t.references, sc.kept = t.references+1, append(sc.kept, t)
			}
		}
	}
	for _, m := range sc.models {
		for _, p := range m.submeshes {
			sc.loader.keep(p.primitive.levels)
		}
	}
	for refs := range a.meshBudget.preloaded {
		refs.dropPrimitives()
	}
	a.mu.Unlock()
	sc.forget(nil)()
	if err := sc.device.WaitIdle(); err != nil {
		return err
	}
	if err := a.trim(sc.device); err != nil && !isShortage(err) {
		return err
	}
	return sc.device.WaitIdle()
}

// dropPrimitives keeps their levels of detail on the host. It needs the assets locked.
func (refs *References) dropPrimitives() {
	for key, held := range refs.byKey {
		if p, ok := held.(*primitive); ok {
			put(&refs.hierarchies, p.levels, true)
			delete(refs.byKey, key)
			refs.assets.releaseLocked(p)
		}
	}
}

// releaseKept lets go of what was kept for a load that had to be tried again.
func (sc *Scene) releaseKept() {
	for _, t := range sc.kept {
		sc.assets.release(t)
	}
	sc.kept, sc.loader.hierarchies = nil, nil
}

// MakeRoom calls try, which draws a frame, until it does not run out of memory. Each time that it
// does, the textures or the meshes give up some of theirs.
func (sc *Scene) MakeRoom(try func() error) error {
	before, unloaded := sc.assets.triangleLimit(), false
	err := sc.assets.makeRoom(sc.device, try, func() int { return sc.assets.spareMeshBytes(sc.loader.hierarchies) }, func() error {
		if unloaded || !sc.Replaced { // Otherwise what is left of the last scene may be all that is in the way.
			sc.lowerTriangleLimit(0)
		}
		unloaded = true
		return sc.unload()
	})
	if sc.releaseKept(); err != nil && before != sc.assets.triangleLimit() {
		sc.assets.setTriangleLimit(before) // It did not help.
	}
	return err
}

// MakeRoomForTargets is MakeRoom between two frames. The meshes leave the device, and the next frame loads as much of them as fits.
func (sc *Scene) MakeRoomForTargets(try func() error) error {
	unloaded := false
	return sc.assets.makeRoom(sc.device, try, func() int { return sc.assets.spareMeshBytes(nil) * int(flagIf(!unloaded, 1)) }, func() error {
		unloaded = true
		return sc.unload()
	})
}
