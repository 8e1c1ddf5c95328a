package vecmath

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestAddTransformedAgreesWithItsGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float32 {
		if odd := []float32{0, Inf, -Inf, float32(math.NaN())}; random.IntN(30) == 0 {
			return odd[random.IntN(len(odd))]
		}
		return float32(random.IntN(129)-64) / 8 // Sums of their products are exact, fused or not.
	}
	for trial := range 2000 {
		got, want := EmptyAABB, EmptyAABB
		for range 3 {
			var local AABB
			var r Rows
			for i := range 12 {
				if r[i/4][i%4] = number(); i < 3 && trial%10 != 0 {
					local.Min[i] = number()
					local.Max[i] = local.Min[i] + Abs(number())
				}
			}
			got.AddTransformed(&local, &r)
			if addTransformedInGo(&want, &local, &r); got != want {
				t.Fatalf("with %v placed by %v it is %v, want %v", local, r, got, want)
			}
		}
	}
}

func TestAddingSomeOfAnArrayIsAddingEach(t *testing.T) {
	var all [64][RowsStride / 16]mgl32.Vec4
	for i := range all {
		x := float32(i * 37 % 64)
		all[i] = [...]mgl32.Vec4{{1, x, 0, -x}, {0, -2, 1, x}, {x, 0, 1, 3}, {Inf, Inf, Inf, Inf}}
	}
	all[5][1][1] = Inf
	local := AABB{mgl32.Vec3{-1, 0, 2}, mgl32.Vec3{1, 3, 4}}
	for _, mask := range []uint64{0, 1, 1 << 5, 1 << 63, 0x1234_5678_9abc_def0, 1<<64 - 1} {
		got, want := EmptyAABB, EmptyAABB
		got.AddEach(&local, (*Rows)(all[0][:]), mask)
		if addEachInGo(&want, &local, (*Rows)(all[0][:]), mask); got != want {
			t.Errorf("mask %x: got %v, want %v", mask, got, want)
		}
	}
}
