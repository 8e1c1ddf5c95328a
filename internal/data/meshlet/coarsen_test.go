package meshlet

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestACoarsenedMeshIsTheWholeOneAtAnErrorOfAtLeastThat(t *testing.T) {
	m := torus(60, 30)
	h := Build(m, rigid)
	for _, most := range []int{3600, 2000, 500, 1} {
		floor := h.ErrorWithin(most)
		cut := h.Coarsened(floor)
		if count := cut.Triangles(0); !cut.isSound() || most > 1 && (count > most || count < most/3) {
			t.Fatalf("within %d triangles it has %d", most, count)
		}
		ranks := make([]int32, len(m.Positions)+len(h.Added))
		for _, allowed := range []float32{0, floor / 2, floor, 3 * floor, 1e9} {
			if !slices.Equal(cut.sortedAt(allowed, ranks), h.sortedAt(max(allowed, floor), ranks)) {
				t.Errorf("within %d triangles, it has others at an error of %g", most, allowed)
			}
		}
	}
}

// Of two translucent sheets in one plane, the later must stay on top.
func TestLevelsInOrderKeepTheOrderOfPieces(t *testing.T) {
	sheet := plane(24)
	m := Mesh{Positions: slices.Concat(sheet.Positions, sheet.Positions), Indices: slices.Clone(sheet.Indices)}
	for _, v := range sheet.Indices {
		m.Indices = append(m.Indices, v+uint32(len(sheet.Positions)))
		m.Positions[len(sheet.Positions)+int(v)] = sheet.Positions[v].Add(mgl32.Vec3{0.013, 0.017, 0})
	}
	whole := Build(m, Options{Simplify: true})
	h, last := whole.InOrder(m.Indices, m.Positions), len(m.Indices)
	if first, count := h.RunAt(0); !h.isSound() || !slices.Equal(h.Indices[first:][:count], m.Indices) {
		t.Fatal("its finest level is not the mesh")
	}
	for _, c := range slices.Backward(h.Clusters) {
		first, count := h.RunAt(c.Own.Error)
		inSecond := func(a, b uint32) int { return int(a)/len(sheet.Positions) - int(b)/len(sheet.Positions) }
		if count != 3*whole.Triangles(c.Own.Error) || count > last || !slices.IsSortedFunc(h.Indices[first:][:count], inSecond) {
			t.Fatalf("at an error of %g, its %d indices are the wrong ones, or out of order", c.Own.Error, count)
		}
		last = count
	}
	if last > len(m.Indices)/3 {
		t.Errorf("its coarsest level has %d indices of %d", last, len(m.Indices))
	}
}
