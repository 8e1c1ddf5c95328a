package ibl

import (
	"math"
	"sync"
)

const dfgSize = 64

// DFG returns the BRDF's half of the split sum: the share of uniform light that a surface
// reflects is R·F0 + G·F90, for height-correlated Smith GGX with Schlick's Fresnel term.
// Texel (i, j) of the 64×64 table is for N·V = (i+0.5)/64 and a perceptual roughness of
// (j+0.5)/64. Every call returns the same memory, which must not be changed.
func DFG() Texture { return dfg() }

var dfg = sync.OnceValue(computeDFG)

func computeDFG() Texture {
	// At grazing views the integrand turns sharply where the half vector starts to lean
	// away from the viewer, so each side gets its own rule. The other half is a mirror image.
	var azimuths []abscissa
	for _, a := range gaussLegendre(6) {
		cos := math.Cos(a.x * math.Pi / 2)
		azimuths = append(azimuths, abscissa{cos, a.weight / 2}, abscissa{-cos, a.weight / 2})
	}
	slopes := gaussLegendre(16)
	level := make([]uint16, 4*dfgSize*dfgSize)
	inParallel(dfgSize, func(j int) {
		roughness := (float64(j) + 0.5) / dfgSize
		for i := range dfgSize {
			f0, f90 := reflectance((float64(i)+0.5)/dfgSize, roughness*roughness, azimuths, slopes)
			store(level, j*dfgSize+i, vec{X: float32(f0), Y: float32(f90), Z: 0})
		}
	})
	return Texture{dfgSize, dfgSize, level}
}

// reflectance integrates over half vectors, by the cosine of their azimuth and by t, where
// their slope is α·t/(1-t). In t the lobe has one smooth shape for every roughness, and the
// range ends exactly where the light sinks below the horizon.
func reflectance(nv, alpha float64, azimuths, slopes []abscissa) (f0, f90 float64) {
	alpha2, sinView := alpha*alpha, math.Sqrt(1-nv*nv)
	smithView := math.Sqrt(alpha2 + (1-alpha2)*nv*nv)
	for _, azimuth := range azimuths {
		lean := sinView * azimuth.x
		steepest := (lean + math.Sqrt(lean*lean+nv*nv)) / nv
		end := steepest / (steepest + alpha)
		for _, s := range slopes {
			t := s.x * end
			slope := alpha * t / (1 - t)
			nh := 1 / math.Sqrt(1+slope*slope)
			vhOverNH := nv + lean*slope
			vh := vhOverNH * nh
			nl := 2*vh*nh - nv

			spread := t*t + (1-t)*(1-t)
			probability := 2 * t * (1 - t) / (spread * spread) * end * s.weight * azimuth.weight
			visibility := 0.5 / (nv*math.Sqrt(alpha2+(1-alpha2)*nl*nl) + nl*smithView)
			reflected := 4 * visibility * nl * vhOverNH * probability
			grazing := (1 - vh) * (1 - vh)
			fresnel := grazing * grazing * (1 - vh)
			f0 += reflected * (1 - fresnel)
			f90 += reflected * fresnel
		}
	}
	return f0, f90
}

type abscissa struct{ x, weight float64 }

// gaussLegendre returns the n-point quadrature rule for the range 0 to 1.
func gaussLegendre(n int) []abscissa {
	rule := make([]abscissa, n)
	for i := range rule {
		// Newton's method, from a close guess at a root of the n-th Legendre polynomial.
		x, derivative := math.Cos(math.Pi*(float64(i)+0.75)/(float64(n)+0.5)), 0.0
		for range 5 {
			p, previous := x, 1.0
			for k := 2.0; k <= float64(n); k++ {
				p, previous = ((2*k-1)*x*p-(k-1)*previous)/k, p
			}
			derivative = float64(n) * (x*p - previous) / (x*x - 1)
			x -= p / derivative
		}
		rule[i] = abscissa{(1 - x) / 2, 1 / ((1 - x*x) * derivative * derivative)}
	}
	return rule
}
