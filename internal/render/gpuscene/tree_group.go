package gpuscene

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// group is the instances at rest.
//
// A building is often a mesh for each material, each as large as the whole, so a ray would have to
// walk them all. Instances that have a mesh to themselves are therefore scenery, which shares one
// tree in the world's space.
type group struct {
	scenery   *meshTree
	instanced []groupMember
	boxes     []vecmath.AABB // Of the instanced.
	toWorld   []vecmath.Rows // The same, with ray queries.
	work      int

	// Frames keep these. Members has those that have not lost their places since they were planned.
	planned int // The nodes that have been looked at.
	members bitset.BitSet

	topTables // Its build fills and sends them.
}

type groupMember struct {
	instance, flags uint32
	tree            *meshTree
}

// regrouping says how soon the instances are to be grouped again.
type regrouping uint8

const (
	never regrouping = iota
	// gradually plans a few in each frame, and builds in the background. Meanwhile all stay where they are, and new ones become loose.
	gradually
	// atOnce takes in those that have no place too. It is for a change about as large as the scene.
	atOnce
)

const (
	// planStep is the nodes that a frame plans, in under half a millisecond.
	planStep = 4096
	// buildFrames is how long a gradual build has, before a frame that must repeat waits for it.
	buildFrames = 60
)

func (n *node) groupWork() (work int) {
	for i := 0; len(n.model.members) == 1 && i < len(n.model.submeshes); i++ {
		work += n.model.submeshes[i].triangles()
	}
	return work + 1
}

func newGroupBuild(sc *Scene, how regrouping) *treeBuild {
	g := &group{scenery: new(meshTree), instanced: make([]groupMember, 0, sc.nodeSlots), boxes: make([]vecmath.AABB, 0, sc.nodeSlots)}
	if sc.device.HasRayQueries() {
		g.toWorld = make([]vecmath.Rows, 0, sc.nodeSlots)
	}
	return &treeBuild{group: g, gradual: how == gradually}
}

// planGroup takes in those at rest among some more nodes, and reports whether it has seen all.
func (t *Trees) planGroup(sc *Scene, b *treeBuild, nodes int) (done bool) {
	g, queries := b.group, sc.device.HasRayQueries()
	var asked treeOwner // Neighbours mostly share one.
	var tree *meshTree
	for end := min(g.planned+nodes, sc.nodeSlots); g.planned < end; g.planned++ {
		i := g.planned
		n, p, toWorld := &sc.nodes[i], &t.places[i], &sc.instances[i].toWorld
		if p.state == waiting && b.gradual {
			continue
		}
		if t.noteWork(i, 0); !n.isTraced() || n.dynamic.deformed() || t.moved.Test(uint(i)) || queries && t.followsEdits(p.owner) {
			continue
		}
		if g.work += n.groupWork(); p.state == waiting {
			p.state = grouped
		}
		g.members.Set(uint(i))
		alone := len(n.model.members) == 1 && n.flags&spirv.InstanceSkyDome == 0 && *toWorld != (vecmath.Rows{})
		if !alone && p.owner != asked {
			if asked, tree = p.owner, t.readyTree(sc, p.owner); tree == nil && !b.gradual {
				tree = t.request(p.owner)
			}
		}
		if !alone && tree != nil {
			g.instanced, g.boxes = append(g.instanced, groupMember{uint32(i), leafFlags(sc, i) | spirv.RayGrouped, tree}), append(g.boxes, vecmath.AABB(sc.boxOf(i)))
			if queries {
				g.toWorld = append(g.toWorld, *toWorld)
				put(&g.named, tree, true)
			}
			continue
		}
		first := len(g.scenery.parts) // One that has a place and no tree has been scenery so far.
		g.scenery.parts = appendParts(g.scenery.parts, p.owner.model, t.Coarser)
		for j := first; j < len(g.scenery.parts); j++ {
			g.scenery.parts[j].toWorld = *toWorld
			g.scenery.parts[j].flags |= flagIf(n.mirrored, spirv.BatchMirrored) | uint32(i)<<spirv.RayInstanceShift
		}
	}
	if g.planned < sc.nodeSlots {
		return false
	}
	if t.groupWork, b.work = g.work, b.work+len(g.boxes); t.scenery != nil && slices.Equal(t.scenery.parts, g.scenery.parts) {
		g.scenery = t.scenery
	} else {
		b.add(g.scenery)
	}
	return true
}

// build comes after the trees of its meshes.
func (g *group) build(device *gpu.Device) error {
	for i, box := range g.boxes {
		rounding := 1e-6 * max(box.Min.Len(), box.Max.Len())
		g.boxes[i] = vecmath.Grown(box, mgl32.Vec3{rounding, rounding, rounding})
	}
	tree, root := bvh.NewWide(g.boxes, 1, 0), emptyNode
	root.SetBox(0, tree.Bounds)
	root.SetBox(1, g.scenery.bounds)
	root.Children[1] = ^int32(len(tree.Order) << spirv.LeafCountBits)
	g.nodes.items, g.leaves.items = lengthen(g.nodes.items, len(tree.Nodes)+1), lengthen(g.leaves.items, len(tree.Order)+1)
	g.nodes.items[copy(g.nodes.items, tree.Nodes)] = root
	for place, k := range tree.Order {
		member := &g.instanced[k]
		g.leaves.items[place] = member.tree.leaf(member.instance, member.flags)
	}
	scenery := &g.leaves.items[len(tree.Order)]
	*scenery = g.scenery.leaf(0, 0)
	scenery.FromWorld = vecmath.Rows{{0: 1}, {1: 1}, {2: 1}}
	g.nodes.touchAll()
	g.leaves.touchAll()
	return cmp.Or(g.commit(device), device.Setup((*gpu.Commands).Fence))
}

// regroupGradually takes a step. With wait, a group comes in a frame that does not depend on the clock.
func (t *Trees) regroupGradually(sc *Scene, wait bool) error {
	if t.next == nil && t.regroup == gradually && (t.build == nil || t.build.group == nil) {
		t.next, t.regroup = newGroupBuild(sc, gradually), never
	}
	b := t.next
	if b == nil {
		return nil
	}
	if !b.started() {
		if !t.planGroup(sc, b, planStep) {
			return nil
		}
		b.start(sc, false)
	}
	due := b.finished()
	if wait {
		due = b.outdated || b.work <= quickWork || sc.Tick-b.tick >= buildFrames
	}
	if !due {
		return nil
	}
	t.next = nil
	if err := t.install(sc, b); !isShortage(err) { // Otherwise the old group serves on.
		return err
	}
	return nil
}

// abandonNext gives up a gradual regrouping.
func (t *Trees) abandonNext() {
	if t.next != nil && t.next.started() {
		t.next.outdated = true
	} else {
		t.next = nil
	}
}

// setGroup takes time for the loose instances, and next to none for the grouped ones.
func (t *topTree) setGroup(device *gpu.Device, g *group) {
	t.retire(device)
	t.topTables = g.topTables
	t.startAfterGroup()
	g.members.InPlaceDifference(&t.moved)
	for k, word := range g.members.Words() {
		t.bits.items[2*k], t.bits.items[2*k+1] = uint32(word), uint32(word>>32)
	}
	kept := t.loose[:0]
	for _, i := range t.loose {
		if p := &t.places[i]; g.members.Test(uint(i)) {
			p.state = grouped
		} else {
			p.loose, kept = int32(len(kept)), append(kept, i)
		}
	}
	t.loose = kept
}
