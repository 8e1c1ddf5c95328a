package vecmath

import (
	"math"
	"math/rand/v2"
	"testing"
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
