package gpuscene

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// quickWork is the triangles and instances whose trees are built within a frame, in about a millisecond.
const quickWork = 2048

// treeBuild is some trees that are being built, perhaps on another goroutine. It reads nothing that a frame changes.
type treeBuild struct {
	meshes map[treeOwner]*meshTree
	order  []*meshTree
	group  *group // Nil if the old one stays.
	work   int

	tick     uint32
	origin   mgl64.Vec3
	outdated bool // The trees have restarted since.
	done     chan struct{}
	err      error
}

// group is the instances at rest.
//
// A building is often a mesh for each material, each as large as the whole, so a ray would have to
// walk them all. Instances that have a mesh to themselves are therefore scenery, which shares one
// tree in the world's space.
type group struct {
	inScenery, instanced []int
	scenery              *meshTree
	boxes                []vecmath.AABB // Of the instanced.
	tree                 *bvh.Wide
}

func (n *node) groupWork() (work int) {
	for i := 0; len(n.model.members) == 1 && i < len(n.model.submeshes); i++ {
		work += n.model.submeshes[i].triangles()
	}
	return work + 1
}

// request adds an owner's tree to the build, which it may be the first to need.
func (t *Trees) request(owner treeOwner) {
	if t.build == nil {
		t.build = new(treeBuild)
	}
	if t.build.meshes[owner] != nil {
		return
	}
	tree := &meshTree{parts: appendParts(nil, owner.model, t.Coarser)}
	if owner.dynamicInstance != nil {
		for i := range tree.parts {
			tree.parts[i].submesh = uint32(owner.dynamicInstance.submeshes[i])
		}
		tree.rest = t.restOf(owner.model)
	}
	put(&t.build.meshes, owner, tree)
	t.build.add(tree)
}

// restOf returns the shape that the trees of a model's deformed instances share.
func (t *Trees) restOf(m *model) *restTree {
	for _, i := range m.members {
		owner := t.places[i].owner
		if tree := cmp.Or(t.build.meshes[owner], t.meshes[owner]); owner.model == m && tree != nil && tree.rest != nil && tree.fits(m, t.Coarser) {
			return tree.rest
		}
	}
	return new(restTree)
}

func (b *treeBuild) add(tree *meshTree) {
	b.order = append(b.order, tree)
	for _, part := range tree.parts {
		b.work += part.size()
	}
}

// planGroup takes in every instance that is at rest. Until the build is over, each stays where it is.
func (t *Trees) planGroup(sc *Scene) {
	g := &group{scenery: new(meshTree), instanced: make([]int, 0, len(sc.nodes)), boxes: make([]vecmath.AABB, 0, len(sc.nodes))}
	var asked treeOwner // Neighbours mostly share one.
	t.build, t.regroup, t.groupWork, t.newWork = &treeBuild{group: g}, false, 0, 0
	for i := range sc.nodes {
		n, p := &sc.nodes[i], &t.places[i]
		if p.work = 0; !n.isTraced() || n.dynamic.deformed() || t.moved.Test(uint(i)) {
			continue
		}
		if t.groupWork += n.groupWork(); p.state == waiting {
			p.state = grouped
		}
		if toWorld := &sc.instances[i].toWorld; len(n.model.members) == 1 && n.flags&spirv.InstanceSkyDome == 0 && *toWorld != (vecmath.Rows{}) {
			first := len(g.scenery.parts)
			g.inScenery, g.scenery.parts = append(g.inScenery, i), appendParts(g.scenery.parts, p.owner.model, t.Coarser)
			for j := first; j < len(g.scenery.parts); j++ {
				g.scenery.parts[j].toWorld = *toWorld
				g.scenery.parts[j].flags |= flagIf(n.mirrored, spirv.BatchMirrored) | uint32(i)<<spirv.RayInstanceShift
			}
			continue
		}
		g.instanced, g.boxes = append(g.instanced, i), append(g.boxes, vecmath.AABB(sc.boxOf(i)))
		if p.owner != asked && t.readyTree(sc, p.owner) == nil {
			t.request(p.owner)
		}
		asked = p.owner
	}
	if t.build.work += len(g.boxes); t.scenery != nil && slices.Equal(t.scenery.parts, g.scenery.parts) {
		g.scenery = t.scenery
	} else {
		t.build.add(g.scenery)
	}
}

func (b *treeBuild) start(sc *Scene, wait bool) {
	b.tick, b.origin, b.done = sc.Tick, sc.Origin, make(chan struct{})
	if wait || b.work <= quickWork {
		b.err = b.run(sc.device)
		close(b.done)
		return
	}
	device := sc.device.Background()
	go func() {
		defer close(b.done)
		b.err = cmp.Or(b.run(device), device.Close())
	}()
}

func (b *treeBuild) run(device *gpu.Device) error {
	for _, tree := range b.order {
		if err := tree.build(device); err != nil {
			return err
		}
	}
	if b.group != nil {
		for i, box := range b.group.boxes {
			rounding := 1e-6 * max(box.Min.Len(), box.Max.Len())
			b.group.boxes[i] = vecmath.Grown(box, mgl32.Vec3{rounding, rounding, rounding})
		}
		b.group.tree = bvh.NewWide(b.group.boxes, 1, 0)
	}
	return nil
}

func (b *treeBuild) finished() bool {
	select {
	case <-b.done:
		return true
	default:
		return false
	}
}

func (b *treeBuild) retire(device *gpu.Device) {
	for _, tree := range b.order {
		tree.retire(device)
	}
}

// install waits for the build, and takes in what the scene still has a use for.
func (t *Trees) install(sc *Scene) error {
	b := t.build
	<-b.done
	if t.build = nil; b.err != nil || b.outdated {
		b.retire(sc.device)
		return b.err
	}
	for owner, tree := range b.meshes {
		if !owner.isIn(sc) || t.meshes[owner] != nil && t.meshes[owner].fits(owner.model, t.Coarser) {
			tree.retire(sc.device)
			continue
		}
		t.meshes[owner].retire(sc.device) // It no longer fitted, so its instances have lost their places.
		put(&t.meshes, owner, tree)
	}
	if g := b.group; g != nil {
		if g.scenery != t.scenery {
			t.scenery.retire(sc.device)
		}
		t.scenery = g.scenery
		t.setGroup(sc, g, t.meshes, b.tick)
		t.shiftGroup(b.origin.Sub(sc.Origin))
	}
	return nil
}
