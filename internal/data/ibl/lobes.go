package ibl

import (
	"math"
	"slices"
	"sync"

	"github.com/x448/float16"
)

// The anisotropic table has four sides of this many nodes, and the sheen's two of that many texels.
const anisotropicNodes, sheenSize = 8, dfgSize / 2

// leastSheenRoughness keeps the sheen's lobe wide enough to tabulate.
const leastSheenRoughness = 0.1

// LobeTables returns the two levels of a texture that takes the place of [DFG] in a scene with sheen
// or anisotropy. Every call returns the same memory, which must not be changed.
//
// The first level is DFG, with what anisotropy adds to R and G in B and A. Those are 8×8 tiles, by
// strength and roughness, of 8×8 views: by the angle that they lean along the tangent, and then toward the
// bitangent. Each side runs from 0 to its end. What they add to is DFG at the [roughnessSeen].
//
// The second has the albedo of white sheen in R, by the roots of N·V and of the roughness above its least, from 0 to 1.
func LobeTables() [2]Texture { return lobeTables() }

var lobeTables = sync.OnceValue(func() [2]Texture { return [2]Texture{anisotropicTable(), sheenTable()} })

func anisotropicTable() Texture {
	level := slices.Clone(DFG().Texels)
	place := func(i int) float64 { return float64(i%anisotropicNodes) / (anisotropicNodes - 1) }
	inParallel(dfgSize, func(j int) {
		for i := range dfgSize {
			const flattest = 0.98 * math.Pi / 2
			sinT, cosT := math.Sincos(place(i) * flattest)
			sinB, cosB := math.Sincos(place(j) * flattest)
			v := [3]float64{sinT * cosB, sinB, cosT * cosB}
			across := math.Pow(max(place(j/anisotropicNodes), 0.045), 2)
			along := across + (1-across)*math.Pow(place(i/anisotropicNodes), 2)
			seen := math.Pow(roughnessSeen(along, across, v), 2)
			f0, f90 := stretchedReflectance(along, across, v)
			roundF0, roundF90 := stretchedReflectance(seen, seen, v)
			texel := level[4*(j*dfgSize+i):]
			texel[2], texel[3] = float16.Fromfloat32(float32(f0-roundF0)).Bits(), float16.Fromfloat32(float32(f90-roundF90)).Bits()
		}
	})
	return Texture{dfgSize, dfgSize, level}
}

// roughnessSeen is that of the round lobe which is most like a stretched one, from some view.
func roughnessSeen(along, across float64, v [3]float64) float64 {
	share := v[0]*v[0] + 0.5*v[2]*v[2]
	return math.Sqrt(across + (along-across)*share)
}

// sphericalCap is a Fibonacci lattice: a height from 0 to 1, its weight, and a direction around the axis.
// It is densest at 1, where microfacets are steep.
var sphericalCap = sync.OnceValue(func() (points [233]struct{ u, weight, sin, cos float64 }) {
	for i := range points {
		p, rest := &points[i], 1-(float64(i)+0.5)/float64(len(points))
		p.u, p.weight = 1-rest*rest, 2*rest/float64(len(points))
		p.sin, p.cos = math.Sincos(2 * math.Pi * math.Phi * float64(i))
	}
	return points
})

// stretchedReflectance is [reflectance] for a lobe with two alphas, over the microfacets that v sees.
func stretchedReflectance(along, across float64, v [3]float64) (f0, f90 float64) {
	stretched := func(x, y, z float64) float64 { return math.Sqrt(along*along*x*x + across*across*y*y + z*z) }
	toEye := stretched(v[0], v[1], v[2])
	seenX, seenY, seenZ := along*v[0]/toEye, across*v[1]/toEye, v[2]/toEye
	for _, p := range sphericalCap() {
		z := (1-p.u)*(1+seenZ) - seenZ
		radius := math.Sqrt(1 - z*z)
		hx, hy, hz := (radius*p.cos+seenX)*along, (radius*p.sin+seenY)*across, z+seenZ
		length := math.Sqrt(hx*hx + hy*hy + hz*hz)
		vh := (v[0]*hx + v[1]*hy + v[2]*hz) / length
		k := 2 * vh / length
		if nl := k*hz - v[2]; nl > 0 {
			reflected := p.weight * nl * (v[2] + toEye) / (v[2]*stretched(k*hx-v[0], k*hy-v[1], nl) + nl*toEye)
			grazing := (1 - vh) * (1 - vh)
			fresnel := grazing * grazing * (1 - vh)
			f0, f90 = f0+reflected*(1-fresnel), f90+reflected*fresnel
		}
	}
	return f0, f90
}

func sheenTable() Texture {
	level, heights, azimuths := make([]uint16, 4*sheenSize*sheenSize), gaussLegendre(24), gaussLegendre(12)
	inParallel(sheenSize, func(j int) {
		roughness := leastSheenRoughness + (1-leastSheenRoughness)*math.Pow(float64(j)/(sheenSize-1), 2)
		alpha := roughness * roughness
		for i := range sheenSize {
			nv, albedo := max(math.Pow(float64(i)/(sheenSize-1), 2), 1e-3), 0.0
			towardEye := 1 + sheenLambda(nv, alpha)
			for _, height := range heights {
				nl, around := height.x*height.x, 0.0 // The lobe is sharpest near the horizon.
				for _, a := range azimuths {
					vl := nv*nl + math.Sqrt((1-nv*nv)*(1-nl*nl))*math.Cos(math.Pi*a.x)
					around += a.weight * math.Pow(max(1-(nv+nl)*(nv+nl)/(2+2*vl), 0), 0.5/alpha)
				}
				albedo += 2 * height.x * height.weight * (2 + 1/alpha) * around / (4 * nv * (towardEye + sheenLambda(nl, alpha)))
			}
			store(level, j*sheenSize+i, vec{X: float32(albedo)})
		}
	})
	return Texture{sheenSize, sheenSize, level}
}

// sheenLambda is Conty and Kulla's fit to the shadowing of fibres.
func sheenLambda(cosine, alpha float64) float64 {
	between := func(rough, smooth float64) float64 { return rough + (smooth-rough)*(1-alpha)*(1-alpha) }
	fit := func(x float64) float64 {
		return between(21.5473, 25.3245)/(1+between(3.82987, 3.32435)*math.Pow(x, between(0.19823, 0.16801))) + between(-1.9776, -1.27393)*x + between(-4.32054, -4.85967)
	}
	if cosine < 0.5 {
		return math.Exp(fit(cosine))
	}
	return math.Exp(2*fit(0.5) - fit(1-cosine))
}
