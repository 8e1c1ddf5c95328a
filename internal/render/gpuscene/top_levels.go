package gpuscene

import (
	"cmp"

	"github.com/bits-and-blooms/bitset"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// With ray queries, the tree of instances keeps its leaves, and has top-level structures in place of its nodes.

// groupLevels is those of the grouped instances and the scenery, which are built once. An instance that has left the
// group is still in them, so they keep its tree alive.
type groupLevels struct {
	levels []*gpu.Structure
	named  map[*meshTree]bool
}

// looseLevel is that of the loose instances, which the GPU builds again in a frame that must Fit.
type looseLevel struct {
	LooseTop *gpu.Structure
	// Deformed lists the structures of the Refits.
	Deformed []*gpu.Structure

	input *gpu.Buffer
	// divided has the loose ones that have several structures. The further ones' leaves come after all the rest.
	divided bitset.BitSet
	// tops lists all the top levels.
	tops       table[spirv.TopLevel]
	topsBuffer *gpu.Buffer
	topCount   int
}

// hold comes before its build starts. Trees that were dropped while it was planned are left out.
func (g *group) hold() {
	put(&g.named, g.scenery, true)
	for tree := range g.named {
		if tree.dropped && tree.holders == 0 {
			delete(g.named, tree)
		} else {
			tree.holders++
		}
	}
}

func (g *groupLevels) retire(device *gpu.Device) {
	for _, s := range g.levels {
		device.Retire(s)
	}
	for tree := range g.named {
		if tree.holders--; tree.dropped {
			tree.retire(device)
		}
	}
	*g = groupLevels{}
}

// droppedTriangles counts those that only the group keeps.
func (g *groupLevels) droppedTriangles() (triangles int) {
	for tree := range g.named {
		if tree.dropped {
			triangles += int(tree.refit.TriangleCount)
		}
	}
	return triangles
}

func (l *looseLevel) retireLoose(device *gpu.Device) {
	device.Retire(l.LooseTop)
	device.Retire(l.input)
	device.Retire(l.topsBuffer)
}

// withVolume gives a little depth to a transform that flattens one axis, as place.comp does, and reports whether it has an inverse.
func withVolume(toWorld vecmath.Rows) (_ vecmath.Rows, ok bool) {
	var axes [4]vecmath.Vec[float64]
	for k := range axes {
		axes[k] = vecmath.Widen(&mgl32.Vec3{toWorld[0][k], toWorld[1][k], toWorld[2][k]})
	}
	for k := range 3 {
		if u, v := axes[(k+1)%3], axes[(k+2)%3]; axes[k] == (vecmath.Vec[float64]{}) {
			axes[k] = u.Cross(v).Unit().Mul(1e-7 * min(u.Len(), v.Len()))
			toWorld[0][k], toWorld[1][k], toWorld[2][k] = axes[k].Vec3().Elem()
		}
	}
	volume, size := axes[0].Cross(axes[1]).Dot(axes[2]), 0.0 // Size is about that of the inverse.
	for k := range 3 {
		size += axes[k].Cross(axes[(k+1)%3]).Mul(1/volume).Len() * (1 + axes[3].Len())
	}
	return toWorld, size < 1e25
}

// buildLevels comes after the structures of its meshes. The last leaf stands for no triangles, and follows the origin.
func (g *group) buildLevels(device *gpu.Device) error {
	instances, places := make([]spirv.StructureInstance, 0, len(g.instanced)), make([]centroid, 0, len(g.instanced))
	add := func(m groupMember, toWorld vecmath.Rows, center mgl32.Vec3) {
		mask := cmp.Or(flagIf(m.flags&spirv.RaySkyDome != 0, spirv.MaskOfDome), spirv.MaskOfMesh)
		for _, s := range m.tree.structures {
			places = append(places, centroid{int32(len(instances)), center})
			instances = append(instances, spirv.StructureInstance{ToWorld: toWorld, Leaf: uint32(len(instances)) | mask<<spirv.MaskShift, Structure: s.Address})
			g.leaves.items = append(g.leaves.items, leafOf(s, m.instance, m.flags))
		}
	}
	for k, m := range g.instanced {
		if toWorld, ok := withVolume(g.toWorld[k]); ok && g.named[m.tree] {
			add(m, toWorld, g.boxes[k].Center())
		}
	}
	add(groupMember{tree: g.scenery}, vecmath.Rows{{0: 1}, {1: 1}, {2: 1}}, mgl32.Vec3{})
	g.nodes.set(0, emptyNode)
	g.leaves.items = lengthen(g.leaves.items, 1)
	g.leaves.touchAll()
	if err := cmp.Or(checkLeaves(device, len(g.leaves.items)), g.commit(device)); err != nil {
		return err
	}
	for _, run := range divide(nil, places, 2*device.BuildStep()) { // Each further one costs every ray a query.
		some := make([]spirv.StructureInstance, len(run))
		for i, place := range run {
			some[i] = instances[place.index]
		}
		if err := g.addLevel(device, some); err != nil {
			return err
		}
	}
	return device.Setup((*gpu.Commands).Fence)
}

func (g *groupLevels) addLevel(device *gpu.Device, instances []spirv.StructureInstance) error {
	input, err := device.NewBufferWith("the instances at rest", gpu.StorageRead|gpu.Built, gpu.Bytes(instances))
	if err != nil {
		return err
	}
	defer device.Retire(input)
	s, err := device.NewStructure("a tree of instances at rest", gpu.StructureDesc{Input: input.Address, Instances: len(instances)})
	if err != nil {
		return err
	}
	g.levels = append(g.levels, s)
	return device.BuildStructures([]*gpu.Structure{s})
}

func checkLeaves(device *gpu.Device, count int) error {
	if count > gpu.MaxInstances {
		return gpu.Unsupported("rays would meet %d instances, and %s allows %d", count, device.Name, gpu.MaxInstances)
	}
	return nil
}

// commitLevels is commitTop, on a device with ray queries.
func (t *topTree) commitLevels(sc *Scene, meshes map[treeOwner]*meshTree) error {
	t.fillLeaves(sc, meshes)
	if t.Fit, t.regrown = t.Fit || t.leaves.dirty || t.regrown, false; !t.Fit {
		return nil
	}
	first := int(t.ToPlace.FirstLoose)
	end := t.fillFurtherLeaves(sc, meshes, first+len(t.loose))
	if err := cmp.Or(checkLeaves(sc.device, end), t.commit(sc.device), t.reserve(sc.device, end-first)); err != nil {
		return err
	}
	t.ToPlace.First, t.ToPlace.End, t.ToPlace.Nodes = uint32(first), uint32(end), t.input.Address

	count, shift := 0, &t.leaves.items[first-1].FromWorld
	list := func(s *gpu.Structure, offset mgl32.Vec4) {
		if top := (spirv.TopLevel{Offset: offset, Structure: s.Address}); count >= len(t.tops.items) || t.tops.items[count] != top {
			t.tops.set(count, top)
		}
		count++
	}
	for _, s := range t.levels {
		list(s, mgl32.Vec4{shift[0][3], shift[1][3], shift[2][3]})
	}
	if end > first {
		list(t.LooseTop, mgl32.Vec4{})
	}
	err := t.tops.commit(sc.device, &t.topsBuffer, "the trees of instances")
	t.topCount = count
	return err
}

func (t *topTree) fillFurtherLeaves(sc *Scene, meshes map[treeOwner]*meshTree, next int) (end int) {
	for i := range t.divided.EachSet() {
		if int(i) >= len(t.places) || t.places[i].state != loose || len(meshes[t.places[i].owner].structures) < 2 {
			t.divided.Clear(i)
			continue
		}
		for _, s := range meshes[t.places[i].owner].structures[1:] {
			if leaf := leafOf(s, uint32(i), leafFlags(sc, int(i))); next >= len(t.leaves.items) || t.leaves.items[next] != leaf {
				t.leaves.set(next, leaf)
			}
			next++
		}
	}
	return next
}

// reserve makes room for so many instances.
func (l *looseLevel) reserve(device *gpu.Device, instances int) error {
	size := gpu.SizeOf[spirv.StructureInstance](1)
	err := device.ReserveAs(&l.input, gpu.BufferDesc{Name: "the loose instances", Bytes: instances * size, Usage: gpu.StorageWrite | gpu.Built, ByAddress: true})
	if err != nil {
		return err
	}
	desc := gpu.StructureDesc{Input: l.input.Address, Instances: min(l.input.Bytes/size, gpu.MaxInstances), Changes: true}
	if l.LooseTop == nil || l.LooseTop.StructureDesc != desc {
		device.Retire(l.LooseTop)
		l.LooseTop, err = device.NewStructure("the tree of loose instances", desc)
	}
	return err
}

// Entry returns where rays start, as spirv.RayScene has it.
func (t *topTree) Entry() (top gpu.Address, root uint32) {
	if t.topsBuffer != nil {
		return t.topsBuffer.Address, uint32(t.topCount)
	}
	return t.Nodes.Address, t.Root()
}
