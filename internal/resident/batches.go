package resident

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// shape is what nodes must have in common to be drawn together.
type shape struct {
	mesh     *scene.Mesh
	mirrored bool
	deformed bool
	skin     *scene.Skin
	caster   scene.NodeID
	shadows  scene.Shadows
	alone    scene.NodeID // Set for a node that needs vertices or bounds of its own.
}

// group is the nodes of one shape.
type group struct {
	// Mirrored says that its triangles wind clockwise.
	Mirrored bool
	// Moving says that some vertex is not where it was in the last frame.
	Moving bool
	// Caster is the object that it is a part of, if that has shadows of its own.
	Caster *Caster
	// ToPrevious is how far on in the positions each vertex's last one is.
	ToPrevious uint32

	shape   shape
	nodes   []uint32
	first   int // In DrawOrder.
	batches []*Batch
	pose    []mgl32.Vec4 // Its part of the world's, if it is deformed.
}

// Batch is all the instances of one primitive.
type Batch struct {
	*group
	part
	Material *Material
	// Bounds holds every instance.
	Bounds scene.Box
}

// Instances returns the number of the batch's instances.
func (b *Batch) Instances() int { return len(b.nodes) }

// Triangles returns the number in one instance.
func (b *Batch) Triangles() int {
	if b.Topology != scene.Triangles {
		return 0
	}
	return b.indices / 3
}

// Draw records the draw of a range of the batch's instances.
func (b *Batch) Draw(c *gpu.Commands, first, count int) {
	c.DrawIndexed(b.firstIndex, b.indices, b.firstVertex, b.first+first, count)
}

// InstanceBounds returns the box around one of a batch's instances.
func (w *World) InstanceBounds(b *Batch, instance int) scene.Box {
	return b.bounds.Transformed(matrixOf(w.instances[b.nodes[instance]].ToWorld))
}

// disturbed returns the box in which a group's moves are noted.
func (w *World) disturbed(g *group) *scene.Box {
	if g.Caster != nil {
		return &g.Caster.Disturbed
	}
	return &w.Disturbed
}

// disturb notes that shadows are out of date where an instance was.
func (w *World) disturb(g *group, toWorld mgl32.Mat4) {
	disturbed := w.disturbed(g)
	for _, b := range g.batches {
		*disturbed = disturbed.Union(b.bounds.Transformed(toWorld))
	}
}

// enclose makes bounds hold an instance at its new place, where shadows are out of date too.
func (w *World) enclose(g *group, toWorld mgl32.Mat4) {
	disturbed := w.disturbed(g)
	for _, b := range g.batches {
		if len(g.nodes) == 1 {
			b.Bounds = scene.Box{}
		}
		placed := b.bounds.Transformed(toWorld)
		*disturbed, b.Bounds = disturbed.Union(placed), b.Bounds.Union(placed)
		w.Bounds = w.Bounds.Union(b.Bounds)
	}
}

// rebuild makes the batches again, and uploads the meshes and textures that are new to them.
func (w *World) rebuild() error {
	if err := w.device.WaitIdle(); err != nil {
		return err
	}
	w.closeBatches()
	groups, meshes, deformed := w.groupNodes()
	if err := w.Geometry.sync(w.device, meshes, deformed); err != nil {
		return err
	}
	var materials materialTable
	var order []uint32
	for _, g := range groups {
		g.first, order = len(order), append(order, g.nodes...)
		for _, p := range w.parts[g.shape.mesh] {
			b := &Batch{group: g, part: *p, Material: materials.add(p.material)}
			if g.batches = append(g.batches, b); b.Material.translucent() || b.Topology != scene.Triangles {
				w.Translucent = append(w.Translucent, b)
			} else {
				w.Batches = append(w.Batches, b)
			}
		}
	}
	// Solid surfaces go first, to hide as much as they can from the costlier cut-outs.
	slices.SortStableFunc(w.Batches, func(a, b *Batch) int {
		return cmp.Or(cmp.Compare(a.Material.AlphaMode, b.Material.AlphaMode), cmp.Compare(a.Material.Index, b.Material.Index))
	})
	if err := w.planDeformation(groups); err != nil {
		return err
	}
	before := w.Bounds
	w.Bounds = scene.Box{}
	for _, g := range groups {
		for _, i := range g.nodes {
			w.enclose(g, matrixOf(w.instances[i].ToWorld))
		}
	}
	w.Disturbed, w.InstanceCount = w.Disturbed.Union(before), len(order)
	w.findCasters(groups)
	if err := w.textures.sync(w.device, materials.list); err != nil {
		return err
	}
	return w.uploadBatches(order, materials.packed)
}

// groupNodes also returns each mesh in use once, and the mesh of each deformed group.
func (w *World) groupNodes() (groups []*group, meshes, deformed []*scene.Mesh) {
	byShape, seen := map[shape]*group{}, map[*scene.Mesh]bool{}
	for i := range w.nodes {
		n := &w.nodes[i]
		if n.shape.mesh == nil {
			continue
		}
		if n.group = byShape[n.shape]; n.group == nil {
			n.group = &group{shape: n.shape, Mirrored: n.shape.mirrored}
			byShape[n.shape], groups = n.group, append(groups, n.group)
		}
		if !seen[n.shape.mesh] {
			seen[n.shape.mesh], meshes = true, append(meshes, n.shape.mesh)
		}
		if n.shape.deformed {
			deformed = append(deformed, n.shape.mesh)
		}
		n.group.nodes = append(n.group.nodes, uint32(i))
		n.group.Moving = n.group.Moving || w.instances[i].ToWorld != w.instances[i].PreviousToWorld
	}
	return groups, meshes, deformed
}

func (w *World) uploadBatches(order []uint32, materials []spirv.Material) (err error) {
	if w.DrawOrder.Buffer, err = w.device.NewBufferWith("the draw order", gpu.StorageRead, gpu.Bytes(order)); err != nil {
		return err
	}
	if w.Materials.Buffer, err = w.device.NewBufferWith("the materials", gpu.StorageRead, gpu.Bytes(materials)); err != nil {
		return err
	}
	if w.Instances, err = w.device.NewBufferWith("the instances", gpu.StorageRead, gpu.Bytes(w.instances)); err != nil {
		return err
	}
	// Whatever moves later then finds room in these.
	w.unsent.Set(uint(len(w.instances))).ClearAll()
	w.moving = slices.Grow(w.moving, len(w.instances))
	return w.device.Flush()
}

func (w *World) closeBatches() {
	closeBuffers(&w.Instances, &w.DrawOrder.Buffer, &w.Materials.Buffer, &w.Jobs.Buffer, &w.Pose)
	w.Batches, w.Translucent, w.Casters, w.Deformation = nil, nil, nil, Deformation{}
}
