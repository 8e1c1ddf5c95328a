package workload

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// obstacles is a scene's triangles, as they stood when it was made, for casting rays at.
type obstacles struct {
	origin mgl64.Vec3 // What they, the shots and the sparks are measured from.
	root   *obstacleNode
}

// An obstacleNode is some obstacles, split in half across their longest side down to a few.
type obstacleNode struct {
	bounds scene.Box
	list   []obstacle
	halves []*obstacleNode
}

type obstacle struct {
	bounds  scene.Box // In the world.
	toLocal mgl32.Mat4
	root    *bvhNode
}

// A bvhNode is a run of a primitive's triangles, split in half down to a few. Triangles that are
// close in an index buffer are close in space, so this needs no sorting to be a useful tree.
type bvhNode struct {
	bounds    scene.Box
	positions []mgl32.Vec3
	indices   []uint32
	halves    []*bvhNode
}

// A hit is where a ray ends. Its distance is infinite if the ray leaves the scene.
type hit struct {
	distance float32
	front    bool
}

var miss = hit{distance: vecmath.Inf}

func newObstacles(world *scene.Scene) (all obstacles) {
	all.origin = vecmath.OriginNear(vecmath.To64(world.Bounds().Center()))
	var list []obstacle
	trees := map[*scene.Primitive]*bvhNode{}
	for id, n := range world.Nodes() {
		if n.Mesh == nil {
			continue
		}
		for i := range n.Mesh.Primitives {
			p := &n.Mesh.Primitives[i]
			root, known := trees[p]
			if !known && p.Topology == scene.Triangles && len(p.Indices) >= 3 && p.Validate() == nil {
				root = newBVHNode(p.Positions, p.Indices[:len(p.Indices)/3*3])
			}
			if trees[p] = root; root != nil {
				toWorld := world.MeshToWorldFrom(id, all.origin)
				list = append(list, obstacle{root.bounds.Transformed(toWorld), toWorld.Inv(), root})
			}
		}
	}
	all.root = newObstacleNode(list)
	return all
}

func newObstacleNode(list []obstacle) *obstacleNode {
	const leafObstacles = 32
	n := &obstacleNode{bounds: scene.Box(vecmath.EmptyAABB), list: list}
	for i := range list {
		n.bounds = n.bounds.Union(list[i].bounds)
	}
	if len(list) > leafObstacles {
		size := n.bounds.Max.Sub(n.bounds.Min)
		axis := max(slices.Index(size[:], slices.Max(size[:])), 0)
		slices.SortFunc(list, func(a, b obstacle) int { return cmp.Compare(a.bounds.Min[axis], b.bounds.Min[axis]) })
		n.list, n.halves = nil, []*obstacleNode{newObstacleNode(list[:len(list)/2]), newObstacleNode(list[len(list)/2:])}
	}
	return n
}

func newBVHNode(positions []mgl32.Vec3, indices []uint32) *bvhNode {
	const leafTriangles = 8
	if triangles := len(indices) / 3; triangles > leafTriangles {
		low, high := newBVHNode(positions, indices[:triangles/2*3]), newBVHNode(positions, indices[triangles/2*3:])
		return &bvhNode{bounds: low.bounds.Union(high.bounds), halves: []*bvhNode{low, high}}
	}
	box := vecmath.EmptyAABB
	for _, i := range indices {
		box.AddPoint(positions[i])
	}
	return &bvhNode{bounds: scene.Box(box), positions: positions, indices: indices}
}

// cast returns the nearest hit, in lengths of direction.
func (all obstacles) cast(origin, direction mgl32.Vec3) hit {
	nearest := miss
	all.root.cast(origin, direction, &nearest)
	return nearest
}

func (n *obstacleNode) cast(origin, direction mgl32.Vec3, nearest *hit) {
	if !enters(n.bounds, origin, direction, nearest.distance) {
		return
	}
	for _, half := range n.halves {
		half.cast(origin, direction, nearest)
	}
	for i := range n.list {
		if o := &n.list[i]; enters(o.bounds, origin, direction, nearest.distance) {
			o.root.cast(o.toLocal.Mul4x1(origin.Vec4(1)).Vec3(), o.toLocal.Mul4x1(direction.Vec4(0)).Vec3(), nearest)
		}
	}
}

func (b *bvhNode) cast(origin, direction mgl32.Vec3, nearest *hit) {
	if !enters(b.bounds, origin, direction, nearest.distance) {
		return
	}
	for _, half := range b.halves {
		half.cast(origin, direction, nearest)
	}
	for i := 0; i < len(b.indices); i += 3 {
		corner := b.positions[b.indices[i]]
		edgeU, edgeV := b.positions[b.indices[i+1]].Sub(corner), b.positions[b.indices[i+2]].Sub(corner)
		// Cramer's rule. A ray along the triangle divides by zero, and fails the comparisons.
		normal, offset := edgeU.Cross(edgeV), origin.Sub(corner)
		facing, turn := -direction.Dot(normal), offset.Cross(direction)
		u, v, distance := edgeV.Dot(turn)/facing, -edgeU.Dot(turn)/facing, offset.Dot(normal)/facing
		if u >= 0 && v >= 0 && u+v <= 1 && distance > 0 && distance < nearest.distance {
			*nearest = hit{distance, facing > 0}
		}
	}
}

// enters reports whether a ray touches a box within a distance.
func enters(box scene.Box, origin, direction mgl32.Vec3, within float32) bool {
	var from float32
	for axis := range 3 {
		inverse := 1 / direction[axis]
		in, out := (box.Min[axis]-origin[axis])*inverse, (box.Max[axis]-origin[axis])*inverse
		if inverse < 0 {
			in, out = out, in
		}
		// Not min and max: a ray that lies in a face gives NaN, which must change nothing.
		if in > from {
			from = in
		}
		if out < within {
			within = out
		}
	}
	return from <= within*1.0001
}
