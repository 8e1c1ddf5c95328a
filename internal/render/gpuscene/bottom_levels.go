package gpuscene

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// bottomLevels is what a meshTree has in place of nodes, on a device with ray queries. Its triangles are their input.
type bottomLevels struct {
	// structures is several for a large mesh, so that no build holds up a frame.
	structures []*gpu.Structure
	// changes lets them be refitted. No group may then name them, since it would have to be built again.
	changes bool
	holders int  // The groups that name them.
	dropped bool // Nothing else does.
}

func (b *bottomLevels) isFixed() bool { return len(b.structures) > 0 && !b.changes }

// followsEdits reports whether a model's vertices have been edited, so that it needs structures that change.
func (t *Trees) followsEdits(owner treeOwner) bool {
	tree := t.meshes[owner]
	return tree != nil && owner.dynamicInstance == nil && len(tree.structures) > 0 && (tree.changes || tree.isEdited(owner.model))
}

// treeBytes is about what a tree takes for each triangle.
func treeBytes(device *gpu.Device) int {
	if device.HasRayQueries() {
		return gpu.SizeOf[spirv.RayTriangle](1) + device.StructureBytesPerTriangle()
	}
	return bytesPerTriangle
}

func leafOf(s *gpu.Structure, instance, flags uint32) spirv.RayInstance {
	return spirv.RayInstance{Nodes: s.Address, Triangles: s.Input, Opaque: uint32(s.Opaque), Instance: instance, Flags: flags}
}

// centroid is the index of something, and its centre.
type centroid struct {
	index  int32
	center mgl32.Vec3
}

// divide sorts things into runs of at most some length that each lie close together, and appends those.
func divide(runs [][]centroid, all []centroid, most int) [][]centroid {
	if len(all) == 0 {
		return runs
	} else if len(all) <= most {
		return append(runs, all)
	}
	bounds, axis := vecmath.EmptyAABB, 0
	for i := range all {
		bounds.AddPoint(all[i].center)
	}
	for k, side := range bounds.Size() {
		if side > bounds.Size()[axis] {
			axis = k
		}
	}
	slices.SortFunc(all, func(a, b centroid) int { return cmp.Compare(a.center[axis], b.center[axis]) })
	count := (len(all) + most - 1) / most
	half := len(all) * (count / 2) / count
	return divide(divide(runs, all[:half], most), all[half:], most)
}

// stopsRays says whether its triangles stop all rays but for a few. A shader checks each hit, so this need only be likely.
func (p *treePart) stopsRays() bool {
	return p.flags&(spirv.BatchCasts|spirv.BatchCutout) == spirv.BatchCasts
}

// makeLevels sets up the copy of the triangles, and makes their structures.
func (t *meshTree) makeLevels(device *gpu.Device) (err error) {
	clusters, count := slices.DeleteFunc(clustersOf(t.parts), func(c treeCluster) bool { return c.triangles == 0 }), 0
	places := make([]centroid, len(clusters))
	for i, c := range clusters {
		var first [1]spirv.RayTriangle
		c.rayTriangles(t.parts, first[:])
		places[i], count = centroid{int32(i), first[0].A}, count+c.triangles
	}
	t.buffer, err = device.NewBuffer(gpu.BufferDesc{
		Name: "the triangles that rays meet", Bytes: gpu.SizeOf[spirv.RayTriangle](count),
		Usage: gpu.StorageRead | gpu.StorageWrite | gpu.CopyTarget | gpu.Built, Shared: true, ByAddress: true,
	}, gpu.Memory{})
	if err != nil {
		return err
	}
	t.refit = spirv.Refit{Triangles: t.buffer.Address, TriangleCount: uint32(count)}
	triangles, offset := make([]spirv.RayTriangle, 0, min(count, device.BuildStep())), 0
	for _, run := range divide(nil, places, device.BuildStep()/meshlet.MaxTriangles) {
		triangles = t.appendTriangles(triangles[:0], clusters, run, true)
		opaque := len(triangles)
		triangles = t.appendTriangles(triangles, clusters, run, false)
		s, err := device.NewStructure("a tree of triangles", gpu.StructureDesc{
			Input: t.buffer.Address.Plus(uint64(offset)), Opaque: opaque, Others: len(triangles) - opaque, Changes: t.changes,
		})
		if err != nil {
			return err
		}
		t.structures = append(t.structures, s)
		if err := device.Write(t.buffer, offset, gpu.Bytes(triangles)); err != nil {
			return err
		}
		offset += gpu.SizeOf[spirv.RayTriangle](len(triangles))
	}
	return nil
}

// appendTriangles takes those of some clusters that are opaque, or the rest. One that is not finite becomes a point.
func (t *meshTree) appendTriangles(to []spirv.RayTriangle, clusters []treeCluster, some []centroid, opaque bool) []spirv.RayTriangle {
	for _, place := range some {
		c, first := &clusters[place.index], len(to)
		if t.parts[c.part].stopsRays() != opaque {
			continue
		}
		to = to[:first+c.triangles]
		c.rayTriangles(t.parts, to[first:])
		for i := first; i < len(to); i++ {
			if r := &to[i]; !vecmath.Finite(r.A[0] + r.A[1] + r.A[2] + r.B[0] + r.B[1] + r.B[2] + r.C[0] + r.C[1] + r.C[2]) {
				r.A, r.B, r.C = mgl32.Vec3{}, mgl32.Vec3{}, mgl32.Vec3{}
			}
		}
	}
	return to
}

// buildLevels is run, on a device with ray queries.
func (b *treeBuild) buildLevels(device *gpu.Device) error {
	var all []*gpu.Structure
	for _, tree := range b.order {
		if err := tree.makeLevels(device); err != nil {
			return err
		}
		all = append(all, tree.structures...)
	}
	if err := device.BuildStructures(all); err != nil || b.group == nil {
		return err
	}
	return b.group.buildLevels(device)
}
