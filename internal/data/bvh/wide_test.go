package bvh

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
)

func TestAWideTreeHoldsEachBoxOnceAndStaysShallow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, place := range map[string]func(i int) float32{
		"scattered":          func(int) float32 { return random.Float32() },
		"all in one place":   func(int) float32 { return 1 },
		"ever farther apart": func(i int) float32 { return float32(math.Pow(1.015, float64(i)) * 1e-15) },
	} {
		boxes := make([]vecmath.AABB, 5000)
		for i := range boxes {
			at := mgl32.Vec3{place(i), place(i), place(i)}
			boxes[i] = vecmath.AABB{Min: at, Max: at.Mul(1.01)}
		}
		tree, seen := NewWide(boxes, 4, 0), map[int32]int{}
		var visit func(node int32, depth int, around vecmath.AABB)
		visit = func(node int32, depth int, around vecmath.AABB) {
			if uint32(node) < tree.FirstNodes[depth] || uint32(node) >= tree.FirstNodes[depth+1] {
				t.Fatalf("%s: node %d is not among those of depth %d", name, node, depth)
			}
			n := &tree.Nodes[node]
			for slot, child := range n.Children {
				box := vecmath.AABB{Min: mgl32.Vec3{n.Sides[0][slot], n.Sides[2][slot], n.Sides[4][slot]}, Max: mgl32.Vec3{n.Sides[1][slot], n.Sides[3][slot], n.Sides[5][slot]}}
				both, holds := around, box
				if both.Add(&box); child > 0 {
					visit(child, depth+1, box)
				}
				for i := int32(0); child < 0 && i <= ^child&3; i++ {
					index := tree.Order[^child>>spirv.LeafCountBits+i]
					holds.Add(&boxes[index])
					seen[index]++
				}
				if child != 0 && (both != around || holds != box) {
					t.Fatalf("%s: a child of node %d sticks out", name, node)
				}
			}
		}
		visit(0, 0, vecmath.AABB{Max: mgl32.Vec3{1e38, 1e38, 1e38}})
		if len(seen) != len(boxes) || slices.Max(slices.Collect(maps.Values(seen))) != 1 || len(tree.FirstNodes)-1 > spirv.MaxTreeDepth {
			t.Errorf("%s: %d of %d boxes are in %d depths", name, len(seen), len(boxes), len(tree.FirstNodes)-1)
		}
	}
}
