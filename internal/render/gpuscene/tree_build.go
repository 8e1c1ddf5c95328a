package gpuscene

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/gpu"
)

// quickWork is the triangles and instances whose trees are built within a frame, in about a millisecond.
const quickWork = 2048

// treeBuild is some trees that are being built, perhaps on another goroutine. It reads nothing that a frame changes.
type treeBuild struct {
	meshes  map[treeOwner]*meshTree
	order   []*meshTree
	group   *group // Nil if the old one stays.
	work    int
	gradual bool // No ray waits for it.

	tick     uint32
	origin   mgl64.Vec3
	outdated bool // A later group has taken its place.
	done     chan struct{}
	err      error
}

// request adds an owner's tree to the build, which it may be the first to need.
func (t *Trees) request(owner treeOwner) *meshTree {
	if t.build == nil {
		t.build = new(treeBuild)
	}
	if tree := t.build.meshes[owner]; tree != nil {
		return tree
	}
	tree := &meshTree{parts: appendParts(nil, owner.model, t.Coarser)}
	tree.changes = owner.dynamicInstance != nil || t.followsEdits(owner)
	if owner.dynamicInstance != nil {
		for i := range tree.parts {
			tree.parts[i].submesh = uint32(owner.dynamicInstance.submeshes[i])
		}
		tree.rest = t.restOf(owner.model)
	}
	put(&t.build.meshes, owner, tree)
	t.build.add(tree)
	return tree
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

func (b *treeBuild) start(sc *Scene, wait bool) {
	b.tick, b.origin, b.done = sc.Tick, sc.Origin, make(chan struct{})
	if b.group != nil && sc.device.HasRayQueries() {
		b.group.hold()
	}
	if wait || b.work <= quickWork {
		b.err = b.run(sc.device)
		close(b.done)
		return
	}
	device := sc.device.Background()
	go func() {
		defer close(b.done)
		if b.gradual {
			defer parallel.Halve()()
		}
		b.err = cmp.Or(b.run(device), device.Close())
	}()
}

func (b *treeBuild) run(device *gpu.Device) error {
	if device.HasRayQueries() {
		return b.buildLevels(device)
	}
	for _, tree := range b.order {
		if err := tree.build(device); err != nil {
			return err
		}
	}
	if b.group != nil {
		return b.group.build(device)
	}
	return nil
}

func (b *treeBuild) started() bool { return b.done != nil }

func (b *treeBuild) running() bool { return b != nil && b.started() && !b.finished() }

func (b *treeBuild) finished() bool {
	select {
	case <-b.done:
		return true
	default:
		return false
	}
}

// retire waits for it. It does nothing to nil, or to one that has not started.
func (b *treeBuild) retire(device *gpu.Device) {
	if b == nil || !b.started() {
		return
	}
	if <-b.done; b.group != nil {
		b.group.retire(device)
	}
	for _, tree := range b.order {
		tree.retire(device)
	}
}

// install waits for a build, and takes in what the scene still has a use for.
func (t *Trees) install(sc *Scene, b *treeBuild) error {
	if <-b.done; b.err != nil || b.outdated {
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
		t.setGroup(sc.device, g)
		t.shiftGroup(b.origin.Sub(sc.Origin))
	}
	return nil
}
