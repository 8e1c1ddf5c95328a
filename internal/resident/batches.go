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
}

// group is the nodes of one shape.
type group struct {
	// Mirrored says that its triangles wind clockwise.
	Mirrored bool
	// Moving says that some instance is not where it was in the last frame.
	Moving bool

	nodes   []uint32
	first   int       // In DrawOrder.
	local   scene.Box // Around the mesh.
	batches []*Batch
}

// Batch is one draw: all the instances of one primitive.
type Batch struct {
	*group
	*part
	Material *Material
	// Bounds holds every instance.
	Bounds scene.Box
}

// Triangles returns the number that the batch draws.
func (b *Batch) Triangles() int { return len(b.nodes) * b.indices / 3 }

// Draw records the batch's draw.
func (b *Batch) Draw(c *gpu.Commands) {
	c.DrawIndexed(b.firstIndex, b.indices, b.firstVertex, b.first, len(b.nodes))
}

// enclose makes bounds hold an instance at its new place.
func (w *World) enclose(g *group, toWorld mgl32.Mat4) {
	for _, b := range g.batches {
		if len(g.nodes) == 1 {
			b.Bounds = scene.Box{}
		}
		b.Bounds = b.Bounds.Union(b.part.bounds.Transformed(toWorld))
		w.Bounds = w.Bounds.Union(b.Bounds)
	}
}

// rebuild makes the batches again, and uploads the meshes and textures that are new to them.
func (w *World) rebuild() error {
	if err := w.device.WaitIdle(); err != nil {
		return err
	}
	w.closeBatches()
	groups, meshes := w.groupNodes()
	if err := w.Geometry.sync(w.device, meshes); err != nil {
		return err
	}
	var materials materialTable
	var order []uint32
	before := w.Bounds
	w.Bounds = scene.Box{}
	for _, g := range groups {
		g.first, order = len(order), append(order, g.nodes...)
		for _, p := range w.parts[w.nodes[g.nodes[0]].shape.mesh] {
			g.local = g.local.Union(p.bounds)
			g.batches = append(g.batches, &Batch{group: g, part: p, Material: materials.add(p.material)})
		}
		for _, i := range g.nodes {
			w.enclose(g, matrixOf(w.instances[i].ToWorld))
		}
		w.Batches = append(w.Batches, g.batches...)
	}
	w.Disturbed, w.InstanceCount = before.Union(w.Bounds), len(order)

	// Solid surfaces go first, to hide as much as they can from the costlier cut-outs.
	slices.SortStableFunc(w.Batches, func(a, b *Batch) int {
		return cmp.Or(cmp.Compare(a.Material.AlphaMode, b.Material.AlphaMode), cmp.Compare(a.Material.Index, b.Material.Index))
	})
	if err := w.textures.sync(w.device, materials.list); err != nil {
		return err
	}
	return w.uploadBatches(order, materials.packed)
}

func (w *World) groupNodes() (groups []*group, meshes []*scene.Mesh) {
	byShape := map[shape]*group{}
	for i := range w.nodes {
		n := &w.nodes[i]
		if n.shape.mesh == nil {
			continue
		}
		if n.group = byShape[n.shape]; n.group == nil {
			if byShape[shape{n.shape.mesh, !n.shape.mirrored}] == nil {
				meshes = append(meshes, n.shape.mesh)
			}
			n.group = &group{Mirrored: n.shape.mirrored}
			byShape[n.shape], groups = n.group, append(groups, n.group)
		}
		n.group.nodes = append(n.group.nodes, uint32(i))
		n.group.Moving = n.group.Moving || w.instances[i].ToWorld != w.instances[i].PreviousToWorld
	}
	return groups, meshes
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
	for _, b := range []**gpu.Buffer{&w.Instances, &w.DrawOrder.Buffer, &w.Materials.Buffer} {
		(*b).Close()
		*b = nil
	}
	w.Batches = nil
}
