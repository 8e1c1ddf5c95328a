package gpuscene

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// Copies of some hills go in as subtrees, and a box around each as single triangles.
func TestADenseTreeHoldsEachTriangleOnceInTightBoxes(t *testing.T) {
	var parts []treePart
	triangles := 0
	for _, p := range []scene.Primitive{hills(1, mgl32.Vec3{}, rolling), meshgen.Box(2, 1, 2)} {
		s := new(shape)
		s.setGeometry(meshlet.Build(meshlet.Mesh{Indices: p.Indices, Positions: p.Positions}, meshlet.Options{}), p.Positions)
		for i := range 120 {
			parts = append(parts, treePart{shape: s, submesh: uint32(len(parts)), toWorld: vecmath.RowsOf(mgl32.Translate3D(float32(i%11), 0, float32(i/11)))})
			triangles += len(p.Indices) / 3
		}
	}
	var tree restTree
	tree.build(parts)
	nodes, leaves := make([]spirv.TreeNode, tree.nodeBytes()/gpu.SizeOf[spirv.TreeNode](1)), make([]spirv.RayTriangle, tree.triangleCount())
	if err := tree.send(parts, func(offset int, data []byte) error {
		if offset < tree.nodeBytes() {
			copy(gpu.Bytes(nodes)[offset:], data)
		} else {
			copy(gpu.Bytes(leaves)[offset-tree.nodeBytes():], data)
		}
		return nil
	}); err != nil || len(tree.Order) != 120*12 || len(leaves) != triangles {
		t.Fatalf("it has %d triangles of %d, and %d are single: %v", len(leaves), triangles, len(tree.Order), err)
	}
	seen := make([][48 * 48 * 2]bool, len(parts))
	var visit func(node int32, after int32) vecmath.AABB
	visit = func(node, after int32) vecmath.AABB {
		depth, all, want := 0, vecmath.EmptyAABB, nodes[node]
		for tree.FirstNodes[depth] <= uint32(node) {
			depth++
		}
		if node < after {
			t.Fatalf("node %d would be refitted no sooner than its parent", node)
		}
		for slot, child := range want.Children {
			box := vecmath.EmptyAABB
			if child > 0 {
				box = visit(child, int32(tree.FirstNodes[depth]))
			}
			for i := int32(0); child < 0 && i <= ^child&3; i++ {
				leaf, own := &leaves[^child>>spirv.LeafCountBits+i], vecmath.AABB{}
				leaf.Bound(&own)
				if box.Add(&own); !seen[leaf.Submesh][leaf.FirstIndex/3] {
					seen[leaf.Submesh][leaf.FirstIndex/3], triangles = true, triangles-1
				}
			}
			want.SetBox(slot, box)
			all.Add(&box)
		}
		if want != nodes[node] {
			t.Fatalf("node %d is %v, want %v", node, nodes[node], want)
		}
		return all
	}
	if bounds := visit(0, 0); bounds != tree.Bounds || triangles != 0 {
		t.Errorf("%d triangles are missing, within %v of %v", triangles, bounds, tree.Bounds)
	}
}
