package gpuscene

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// topTree is the tree of instances. Its root has three children: the tree of the grouped instances,
// the scenery, and the tree of the loose ones. Nodes and leaves lie in that order, with the root
// in the scenery's turn.
//
// The tree of the loose ones is complete, over a list that is kept near the order of a Morton curve.
type topTree struct {
	topTables
	looseLevel
	// Grouped has a bit for each instance that is still where its group has it.
	Grouped *gpu.Buffer
	// Refits lists the trees of meshes that this frame must fit to their vertices.
	Refits []spirv.Refit
	// Fit says that this frame must place the leaves of ToPlace, and then fit the nodes of Above.
	Fit     bool
	ToPlace spirv.LeafRange
	Above   spirv.Refit
	// Rounding is how far the scenery may be from its instances, while it is measured from an earlier origin.
	Rounding float32

	places  []placement
	moved   bitset.BitSet // Since the last restart.
	bits    table[uint32]
	loose   []int32
	laidOut int  // The number of loose ones that the nodes are for, or -1.
	regrown bool // The group's leaves are new to the device.

	added      int // Loose ones, in this frame.
	sortBounds vecmath.AABB
	sortedTo   int
	sortKeys   []uint64
	centers    []mgl32.Vec3
}

// topTables is the nodes and the leaves of a tree of instances.
type topTables struct {
	Nodes, Leaves *gpu.Buffer

	nodes  table[spirv.TreeNode]
	leaves table[spirv.RayInstance]
	groupLevels
}

func (t *topTables) commit(device *gpu.Device) error {
	return cmp.Or(t.nodes.commit(device, &t.Nodes, "the tree of instances"), t.leaves.commit(device, &t.Leaves, "the instances that rays meet"))
}

func (t *topTables) retire(device *gpu.Device) {
	device.Retire(t.Nodes)
	device.Retire(t.Leaves)
	t.groupLevels.retire(device)
}

// Root is the index of the root among the nodes.
func (t *topTree) Root() uint32 { return t.Above.FirstNodes[0] }

// sortWindow is how many of the loose ones a frame puts in order.
const sortWindow = 1024

var emptyNode = func() (n spirv.TreeNode) {
	for slot := range n.Children {
		n.SetBox(slot, vecmath.EmptyAABB)
	}
	return n
}()

func (t *topTree) begin() {
	t.Refits, t.Deformed, t.Fit, t.added = t.Refits[:0], t.Deformed[:0], false, 0
}

func (t *topTree) clearTop(instances int) {
	t.places, t.loose, t.sortedTo = lengthen(t.places[:0], instances), t.loose[:0], 0
	t.moved.ClearAll()
	t.nodes.items, t.leaves.items = append(t.nodes.items[:0], emptyNode), append(t.leaves.items[:0], spirv.RayInstance{})
	t.nodes.touchAll()
	t.leaves.touchAll()
	t.startAfterGroup()
}

// startAfterGroup takes tables that end with the root and with the scenery, and clears all the bits.
func (t *topTree) startAfterGroup() {
	t.bits.items = lengthen(t.bits.items[:0], 2*(len(t.places)/64+1))
	t.bits.touchAll()
	t.Above.FirstNodes[0], t.ToPlace.FirstLoose = uint32(len(t.nodes.items)-1), uint32(len(t.leaves.items))
	t.laidOut, t.regrown, t.Rounding = -1, true, 0
}

func (t *meshTree) leaf(instance, flags uint32) spirv.RayInstance {
	if len(t.structures) > 0 {
		return leafOf(t.structures[0], instance, flags)
	}
	return spirv.RayInstance{Nodes: t.refit.Nodes, Triangles: t.refit.Triangles, Instance: instance, Flags: flags}
}

func leafFlags(sc *Scene, i int) uint32 {
	n := &sc.nodes[i]
	return flagIf(n.flags&spirv.InstanceSkyDome != 0, spirv.RaySkyDome) | flagIf(n.mirrored != vecmath.Mirrors(&sc.instances[i].toWorld), spirv.RayInsideOut)
}

func (t *topTree) removeFromTop(i int) {
	switch p := &t.places[i]; {
	case p.state == loose:
		last := len(t.loose) - 1
		t.setLoose(int(p.loose), t.loose[last])
		t.loose, t.Fit = t.loose[:last], true
	case p.state == grouped && i/32 < len(t.bits.items):
		t.bits.set(i/32, t.bits.items[i/32]&^(1<<(i%32)))
	}
}

func (t *topTree) addLoose(i int) {
	t.places[i].state, t.loose, t.added = loose, append(t.loose, 0), t.added+1
	t.setLoose(len(t.loose)-1, int32(i))
}

// setLoose leaves the leaf blank, for fillLeaves.
func (t *topTree) setLoose(place int, i int32) {
	t.loose[place], t.places[i].loose, t.Fit = i, int32(place), true
	if leaf := int(t.ToPlace.FirstLoose) + place; leaf < len(t.leaves.items) {
		t.leaves.set(leaf, spirv.RayInstance{})
	}
}

// sort orders all the loose ones if many are new, and otherwise a window that sweeps over them.
func (t *topTree) sort(sc *Scene) {
	first, some := 0, t.loose
	all := len(some) <= sortWindow || 4*t.added > len(some)
	if !all {
		if t.sortedTo += sortWindow / 2; t.sortedTo >= len(some) {
			t.sortedTo = 0
		}
		first, some = t.sortedTo, some[t.sortedTo:min(t.sortedTo+sortWindow, len(some))]
	}
	t.centers, t.sortKeys = lengthen(t.centers[:0], len(some)), slices.Grow(t.sortKeys[:0], len(some))
	for k, i := range some { // It does little, so that many instances can wait for memory at once.
		sc.findCenter(&t.centers[k], int(i))
	}
	if all {
		t.sortBounds = vecmath.EmptyAABB
		for _, center := range t.centers {
			if vecmath.Finite(center[0] + center[1] + center[2]) {
				t.sortBounds.AddPoint(center)
			}
		}
	}
	for k, i := range some {
		t.sortKeys = append(t.sortKeys, uint64(t.sortBounds.MortonCode(t.centers[k]))<<32|uint64(i))
	}
	slices.Sort(t.sortKeys)
	for k, key := range t.sortKeys {
		if some[k] != int32(key) {
			t.setLoose(first+k, int32(key))
		}
	}
}

// layOut links the nodes over the loose ones, whose boxes are left to the GPU.
func (t *topTree) layOut() {
	root, span := int(t.Root()), 4
	for span < len(t.loose) {
		span *= 4
	}
	t.nodes.items[root].Children[2] = int32(root + 1)
	t.nodes.touch(root)
	t.Above.Depths, t.laidOut = 0, len(t.loose)
	for first := root + 1; span > 1; span /= 4 {
		count, children := max((len(t.loose)+span-1)/span, 1), (len(t.loose)+span/4-1)/(span/4)
		for k := range count {
			n := emptyNode
			for slot, child := 0, 4*k; slot < 4 && child < children; slot, child = slot+1, child+1 {
				if n.Children[slot] = int32(first + count + child); span == 4 {
					n.Children[slot] = ^int32((int(t.ToPlace.FirstLoose) + child) << spirv.LeafCountBits)
				}
			}
			if first+k >= len(t.nodes.items) || t.nodes.items[first+k] != n {
				t.nodes.set(first+k, n)
			}
		}
		t.Above.Depths++
		t.Above.FirstNodes[t.Above.Depths], t.ToPlace.FirstParent = uint32(first), uint32(first)
		first += count
	}
}

// fillLeaves writes those of the loose ones that are blank.
func (t *topTree) fillLeaves(sc *Scene, meshes map[treeOwner]*meshTree) {
	first := int(t.ToPlace.FirstLoose)
	for place := len(t.leaves.items) - first; place < len(t.loose); place++ {
		t.leaves.set(first+place, spirv.RayInstance{})
	}
	for leaf, more := t.leaves.unsent.NextSet(uint(first)); more && int(leaf) < first+len(t.loose); leaf, more = t.leaves.unsent.NextSet(leaf + 1) {
		i := int(t.loose[int(leaf)-first])
		tree := meshes[t.places[i].owner]
		if t.leaves.items[leaf] = tree.leaf(uint32(i), leafFlags(sc, i)); len(tree.structures) > 1 {
			t.divided.Set(uint(i))
		}
	}
}

func (t *topTree) commitTop(sc *Scene, meshes map[treeOwner]*meshTree) error {
	if err := t.bits.commit(sc.device, &t.Grouped, "the grouped instances"); err != nil {
		return err
	}
	if sc.device.HasRayQueries() {
		return t.commitLevels(sc, meshes)
	}
	if t.Fit {
		t.sort(sc)
	}
	if t.fillLeaves(sc, meshes); t.laidOut != len(t.loose) {
		t.layOut()
	}
	t.Fit = t.Fit || t.nodes.dirty || t.leaves.dirty
	if err := t.commit(sc.device); err != nil {
		return err
	}
	t.ToPlace.First, t.ToPlace.End = t.ToPlace.FirstLoose, t.ToPlace.FirstLoose+uint32(len(t.loose))
	if t.regrown {
		t.ToPlace.First, t.regrown = 0, false
	}
	t.Above.Nodes, t.ToPlace.Nodes = t.Nodes.Address, t.Nodes.Address
	return nil
}
