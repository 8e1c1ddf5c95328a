package gpuscene

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// Trees is what rays walk: a tree for each mesh, under a tree of the instances. The zero value is empty.
//
// A building is often a mesh for each material, each as large as the whole, so a ray would have to
// walk them all. Instances that have a mesh to themselves and have never moved are therefore
// scenery, which shares one tree in the world's space.
type Trees struct {
	// Top has the nodes of the tree of instances, and Instances its leaves.
	Top, Instances *gpu.Buffer
	// Emitters has a spirv.Emitter for each.
	Emitters     *gpu.Buffer
	EmitterCount int
	// Refits lists the trees that this frame must fit to their vertices.
	Refits []spirv.Refit
	// Coarser is how many levels of detail under the finest the meshes are traced, so that their trees fit.
	Coarser int

	meshes map[treeOwner]*meshTree
	tick   uint32 // The scene's, when they last followed it.
}

// Close retires them.
func (t *Trees) Close(device *gpu.Device) {
	for _, b := range [...]*gpu.Buffer{t.Top, t.Instances, t.Emitters} {
		device.Retire(b)
	}
	for _, tree := range t.meshes {
		device.Retire(tree.buffer)
	}
	*t = Trees{}
}

// Follow comes after a scene's Sync. It builds the trees of new meshes, within so many bytes for all
// if their levels of detail allow that. After any change it builds the tree of instances again.
func (t *Trees) Follow(sc *Scene, room int) error {
	current := t.tick != 0 && t.tick == sc.Tick-1 && !sc.Changed && sc.Deformation.Vertices == 0
	if t.tick, t.Refits = sc.Tick, t.Refits[:0]; current {
		return nil
	}
	var shown []int
	for i := range sc.nodes {
		if n := &sc.nodes[i]; n.model != nil && !n.hidden {
			shown = append(shown, i)
		}
	}
	t.Coarser = coarseningFor(sc, room)
	apart, scenery := t.sortOutScenery(sc, shown)
	err := t.buildMeshes(sc, apart, scenery)
	if err == nil {
		err = cmp.Or(t.buildTop(sc, apart), t.listEmitters(sc, shown))
	}
	if err != nil {
		t.tick = 0
	}
	return err
}

func (n *node) treeOwner() treeOwner {
	if n.dynamic.deformed() {
		return treeOwner{n.model, n.dynamic}
	}
	return treeOwner{model: n.model}
}

func coarseningFor(sc *Scene, room int) (coarser int) {
	for ; coarser < spirv.MaxLevels-1; coarser++ {
		bytes := 0
		for _, m := range sc.models {
			copies := 1
			if sc.nodes[m.instances[0]].dynamic.deformed() {
				copies = len(m.instances)
			}
			for i := range m.submeshes {
				bytes += copies * partOf(&m.submeshes[i], coarser).bytes()
			}
		}
		if bytes <= room {
			break
		}
	}
	return coarser
}

func (t *Trees) appendParts(parts []treePart, m *model) []treePart {
	for i := range m.submeshes {
		parts = append(parts, partOf(&m.submeshes[i], t.Coarser))
	}
	return parts
}

func (t *Trees) sortOutScenery(sc *Scene, shown []int) (apart []int, scenery []treePart) {
	for _, i := range shown {
		n, instance, first := &sc.nodes[i], &sc.instances.items[i], len(scenery)
		if len(n.model.instances) > 1 || n.dynamic.deformed() || instance.Moved != 0 || instance.Flags&spirv.InstanceSkyDome != 0 || instance.ToWorld == (vecmath.Rows{}) {
			apart = append(apart, i)
			continue
		}
		scenery = t.appendParts(scenery, n.model)
		for j := first; j < len(scenery); j++ {
			scenery[j].toWorld = instance.ToWorld
			scenery[j].flags |= flagIf(n.mirrored, spirv.BatchMirrored) | uint32(i)<<spirv.RayInstanceShift
		}
	}
	return apart, scenery
}

// ensure gives an owner a tree of some parts. Deformed instances share the shape of theirs, which rest keeps.
func (t *Trees) ensure(sc *Scene, owner treeOwner, parts []treePart, rest map[*model]*restTree) (err error) {
	if old := t.meshes[owner]; old == nil || !slices.Equal(old.parts, parts) {
		built := rest[owner.model]
		if built == nil {
			if built, err = newRestTree(parts); err != nil {
				return err
			}
		}
		if owner.dynamicInstance != nil {
			rest[owner.model] = built
		}
		tree, err := built.upload(sc.device, owner, parts)
		if err != nil {
			return err
		} else if old != nil {
			sc.device.Retire(old.buffer)
		}
		put(&t.meshes, owner, tree)
	}
	t.meshes[owner].tick = sc.Tick
	return nil
}

func (t *Trees) buildMeshes(sc *Scene, apart []int, scenery []treePart) error {
	rest := map[*model]*restTree{}
	if err := t.ensure(sc, treeOwner{}, scenery, rest); err != nil {
		return err
	}
	for _, i := range apart {
		owner := sc.nodes[i].treeOwner()
		if tree := t.meshes[owner]; tree == nil || tree.tick != sc.Tick {
			if err := t.ensure(sc, owner, t.appendParts(nil, owner.model), rest); err != nil {
				return err
			}
		}
	}
	maps.DeleteFunc(t.meshes, func(_ treeOwner, tree *meshTree) bool {
		if tree.tick != sc.Tick {
			sc.device.Retire(tree.buffer)
		}
		return tree.tick != sc.Tick
	})
	return nil
}

func (t *Trees) buildTop(sc *Scene, shown []int) error {
	scenery, boxes := t.meshes[treeOwner{}], make([]vecmath.AABB, len(shown), len(shown)+1)
	for k, i := range shown {
		box := sc.boxOf(i)
		rounding := 1e-6 * max(box.Min.Len(), box.Max.Len())
		boxes[k] = vecmath.AABB(vecmath.Grown(box, mgl32.Vec3{rounding, rounding, rounding}))
	}
	top := bvh.NewWide(append(boxes, scenery.bounds), 1)
	leaves := make([]spirv.RayInstance, len(top.Order))
	for place, k := range top.Order {
		if int(k) == len(shown) {
			leaves[place] = spirv.RayInstance{FromWorld: vecmath.RowsOf(mgl32.Ident4()), Nodes: scenery.buffer.Address, Triangles: scenery.triangles}
			continue
		}
		n, instance := &sc.nodes[shown[k]], &sc.instances.items[shown[k]]
		tree := t.meshes[n.treeOwner()]
		leaves[place] = spirv.RayInstance{
			FromWorld: vecmath.InverseRows(withVolume(vecmath.MatrixOf(&instance.ToWorld))), Nodes: tree.buffer.Address, Triangles: tree.triangles, Instance: uint32(shown[k]),
			Flags: flagIf(instance.Flags&spirv.InstanceSkyDome != 0, spirv.RaySkyDome) | flagIf(n.mirrored != vecmath.Mirrors(&instance.ToWorld), spirv.RayInsideOut),
		}
		if n.dynamic.deformed() {
			tree.refit.RayInstance = uint32(place)
			t.Refits = append(t.Refits, tree.refit)
		}
	}
	return cmp.Or(replace(sc.device, &t.Top, "the tree of instances", top.Nodes), replace(sc.device, &t.Instances, "the instances that rays meet", leaves))
}

// withVolume gives a little depth to a transform that flattens one axis, so that it has an inverse.
func withVolume(m mgl32.Mat4) mgl32.Mat4 {
	for axis := range 3 {
		if u, v := m.Col((axis+1)%3).Vec3(), m.Col((axis+2)%3).Vec3(); m.Col(axis).Len() == 0 {
			m.SetCol(axis, vecmath.UnitOr(u.Cross(v), u).Mul(1e-7*min(u.Len(), v.Len())).Vec4(0))
		}
	}
	return m
}

func (m *Material) emits() bool { return !m.Unlit && m.Emissive != mgl32.Vec3{} }

// listEmitters weighs each as emitterWeight in shaders/emitters.glsl does.
func (t *Trees) listEmitters(sc *Scene, shown []int) error {
	var emitters []spirv.Emitter
	var sum float64
	for _, i := range shown {
		n, toWorld := &sc.nodes[i], vecmath.MatrixOf(&sc.instances.items[i].ToWorld)
		for j := range n.model.submeshes {
			p := &n.model.submeshes[j]
			if !p.material.emits() || p.triangles() == 0 {
				continue
			}
			index := p.index
			if n.dynamic.deformed() {
				index = n.dynamic.submeshes[j]
			}
			side := func(axis int) float32 { return sc.submeshes.items[index].Extent[axis] * toWorld.Col(axis).Len() }
			if weight := float64(p.material.Emissive.Len() * (side(0)*side(1) + side(1)*side(2) + side(2)*side(0))); weight > 0 && vecmath.Finite(weight) {
				sum += weight
				emitters = append(emitters, spirv.Emitter{Instance: uint32(i), Submesh: uint32(index), UpTo: float32(sum)})
			}
		}
	}
	t.EmitterCount = len(emitters)
	return replace(sc.device, &t.Emitters, "the emitters", emitters)
}

func replace[T any](device *gpu.Device, b **gpu.Buffer, name string, items []T) error {
	if err := device.Reserve(b, name, gpu.StorageRead|gpu.StorageWrite, gpu.SizeOf[T](len(items))); err != nil {
		return err
	}
	return device.Write(*b, 0, gpu.Bytes(items))
}
