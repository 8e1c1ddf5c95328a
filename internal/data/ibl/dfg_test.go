package ibl

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/test/panoramatest"
)

// sampledReflectance takes another route to the same integral: an even grid of visible normals.
func sampledReflectance(nv, alpha float64) (f0, f90 float64) {
	const heights, azimuths = 600, 100
	v := mgl64.Vec3{math.Sqrt(1 - nv*nv), 0, nv}
	stretched := mgl64.Vec3{alpha * v[0], 0, nv}.Normalize()
	smith := func(cos float64) float64 { return math.Sqrt(alpha*alpha+(1-alpha*alpha)*cos*cos) / cos }
	for j := range azimuths {
		sin, cos := math.Sincos(math.Pi * (float64(j) + 0.5) / azimuths)
		for i := range heights {
			z := 1 - (float64(i)+0.5)/heights*(1+stretched[2])
			r := math.Sqrt(1 - z*z)
			h := mgl64.Vec3{alpha * (r*cos + stretched[0]), alpha * r * sin, z + stretched[2]}.Normalize()
			vh := v.Dot(h)
			if nl := 2*vh*h[2] - nv; nl > 0 {
				unshadowed := (1 + smith(nv)) / (smith(nv) + smith(nl)) / (heights * azimuths)
				fresnel := math.Pow(1-vh, 5)
				f0, f90 = f0+unshadowed*(1-fresnel), f90+unshadowed*fresnel
			}
		}
	}
	return f0, f90
}

func TestDFG(t *testing.T) {
	table := DFG()
	if table.Width != 64 || table.Height != 64 || len(table.Texels) != 4*64*64 {
		t.Fatalf("the table is %d×%d with %d values", table.Width, table.Height, len(table.Texels))
	}
	spots := []int{0, 1, 2, 4, 7, 12, 20, 32, 48, 63}
	var worst float64
	for _, j := range spots {
		for _, i := range spots {
			roughness := (float64(j) + 0.5) / 64
			f0, f90 := sampledReflectance((float64(i)+0.5)/64, roughness*roughness)
			got := texel(table.Texels, 64*j+i, 1)
			// Neither a metal nor a dielectric may be off.
			e := panoramatest.RelativeError(mgl64.Vec3{got[0], got[0] + got[1], 0.04*got[0] + got[1]}, mgl64.Vec3{f0, f0 + f90, 0.04*f0 + f90})
			if worst = max(worst, e); !(e < 0.005) {
				t.Errorf("texel (%d, %d) is %.5f, %.5f; want %.5f, %.5f", i, j, got[0], got[1], f0, f90)
			}
		}
	}
	t.Logf("worst error %.2f%%", 100*worst)
}

func BenchmarkDFG(b *testing.B) {
	for b.Loop() {
		computeDFG()
	}
}
