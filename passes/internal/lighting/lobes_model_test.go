package lighting

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// lobed is a material in float64, as Khronos' specifications state it. Its normal is +Z.
type lobed struct {
	base                     mgl64.Vec3
	metallic, roughness      float64
	anisotropy, rotation     float64
	f0                       mgl64.Vec3
	f90                      float64
	sheen                    mgl64.Vec3
	sheenRoughness           float64
	film, filmIOR, thickness float64
	transmitted              mgl64.Vec3
	transmission             float64
}

func lerp(a, b, t float64) float64 { return a + (b-a)*t }

func largest(v mgl64.Vec3) float64 { return max(v[0], v[1], v[2]) }

func schlick(f0, f90, cosine float64) float64 { return lerp(f0, f90, math.Pow(1-cosine, 5)) }

func (m *lobed) alphas() (along, across float64) {
	across = m.roughness * m.roughness
	return lerp(across, 1, m.anisotropy*m.anisotropy), across
}

// ggx is D × V of KHR_materials_anisotropy, times N·L.
func (m *lobed) ggx(v, l mgl64.Vec3) float64 {
	if l.Z() <= 0 {
		return 0
	}
	turn := mgl64.Rotate3DZ(-m.rotation)
	v, l = turn.Mul3x1(v), turn.Mul3x1(l)
	at, ab := m.alphas()
	h := v.Add(l).Normalize()
	w := at * ab / mgl64.Vec3{ab * h.X(), at * h.Y(), at * ab * h.Z()}.LenSqr()
	stretched := func(d mgl64.Vec3) float64 { return mgl64.Vec3{at * d.X(), ab * d.Y(), d.Z()}.Len() }
	return at * ab * w * w / math.Pi * 0.5 / (l.Z()*stretched(v) + v.Z()*stretched(l)) * l.Z()
}

// overLobe integrates ggx times a function of V·H, over the microfacets' slopes.
func (m *lobed) overLobe(v mgl64.Vec3, f func(vh float64) float64) (sum float64) {
	const points = 4000
	at, ab := m.alphas()
	for i := range points {
		t := (float64(i) + 0.5) / points
		sin, cos := math.Sincos(2 * math.Pi * math.Phi * float64(i))
		slope := t / (1 - t)
		h := mgl64.Rotate3DZ(m.rotation).Mul3x1(mgl64.Vec3{at * slope * cos, ab * slope * sin, 1}).Normalize()
		if vh := v.Dot(h); vh > 0 {
			steradians := 2 * math.Pi * at * ab * slope / ((1 - t) * (1 - t)) / points * math.Pow(h.Z(), 3) * 4 * vh
			sum += m.ggx(v, h.Mul(2*vh).Sub(v)) * f(vh) * steradians
		}
	}
	return sum
}

// charlie is the white lobe of KHR_materials_sheen, times N·L.
func (m *lobed) charlie(v, l mgl64.Vec3) float64 {
	alpha := m.sheenRoughness * m.sheenRoughness
	fit := func(x float64) float64 {
		s := (1 - alpha) * (1 - alpha)
		return lerp(21.5473, 25.3245, s)/(1+lerp(3.82987, 3.32435, s)*math.Pow(x, lerp(0.19823, 0.16801, s))) + lerp(-1.9776, -1.27393, s)*x + lerp(-4.32054, -4.85967, s)
	}
	lambda := func(cosine float64) float64 {
		if cosine < 0.5 {
			return math.Exp(fit(cosine))
		}
		return math.Exp(2*fit(0.5) - fit(1-cosine))
	}
	h := v.Add(l).Normalize()
	return (2 + 1/alpha) * math.Pow(1-h.Z()*h.Z(), 0.5/alpha) / (2 * math.Pi) / ((1 + lambda(v.Z()) + lambda(l.Z())) * 4 * v.Z())
}

func (m *lobed) sheenAlbedo(v mgl64.Vec3) (sum float64) {
	const points = 1000
	for i := range points {
		root := (float64(i) + 0.5) / points
		sin, cos := math.Sincos(2 * math.Pi * math.Phi * float64(i))
		radius := math.Sqrt(1 - math.Pow(root, 4))
		sum += m.charlie(v, mgl64.Vec3{radius * cos, radius * sin, root * root}) * 4 * math.Pi * root / points
	}
	return sum
}

// sensitivity takes a path difference in nanometres.
func sensitivity(difference float64, shift mgl64.Vec3) mgl64.Vec3 {
	phase := 2 * math.Pi * difference * 1e-9
	peak := func(value, position, variance, shift float64) float64 {
		return value * math.Sqrt(2*math.Pi*variance) * math.Cos(position*phase+shift) * math.Exp(-phase*phase*variance) / 1.0685e-7
	}
	return mgl64.Mat3{3.2404542, -0.969266, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.041556, 1.0572252}.Mul3x1(mgl64.Vec3{
		peak(5.4856e-13, 1.681e6, 4.3278e9, shift[0]) + peak(9.747e-14, 2.2399e6, 4.5282e9, shift[0]),
		peak(4.4201e-13, 1.7953e6, 9.3046e9, shift[1]), peak(5.2481e-13, 2.2084e6, 6.6121e9, shift[2]),
	})
}

// fresnel is Schlick's term under the film of KHR_materials_iridescence.
func (m *lobed) fresnel(f0 mgl64.Vec3, f90, cosine float64) (f mgl64.Vec3) {
	headOn := func(a, b float64) float64 { return (a - b) * (a - b) / ((a + b) * (a + b)) }
	inside := math.Sqrt(1 - (1-cosine*cosine)/(m.filmIOR*m.filmIOR))
	r12 := schlick(headOn(m.filmIOR, 1), 1, cosine)
	var r23, shift mgl64.Vec3
	for c := range 3 {
		root := math.Sqrt(min(f0[c]+1e-4, 0.9999))
		ior := (1 + root) / (1 - root)
		if r23[c], shift[c] = schlick(headOn(ior, m.filmIOR), 1, inside), math.Pi; ior < m.filmIOR {
			shift[c] += math.Pi
		}
	}
	difference := 2 * m.filmIOR * m.thickness * inside
	orders := [...]mgl64.Vec3{sensitivity(difference, shift), sensitivity(2*difference, shift.Mul(2))}
	for c := range 3 {
		r123 := mgl64.Clamp(r12*r23[c], 1e-5, 0.9999)
		rs := (1 - r12) * (1 - r12) * r23[c] / (1 - r123)
		sum, amplitude := r12+rs, rs-(1-r12)
		for _, order := range orders {
			amplitude *= math.Sqrt(r123)
			sum += 2 * amplitude * order[c]
		}
		f[c] = lerp(schlick(f0[c], f90, cosine), mgl64.Clamp(sum, 0, 1), m.film)
	}
	return f
}

// shade returns the probe's first four results. To the specifications it adds Keel's rules for energy: the
// light that single scattering loses is given back, and each layer passes on what its albedo leaves.
func (m *lobed) shade(v, l mgl64.Vec3) (specular, sheen, fromBehind, diffuse mgl64.Vec3) {
	lost, albedo := 1/m.overLobe(v, func(float64) float64 { return 1 })-1, m.sheenAlbedo(v)
	underSheen, vh := 1-largest(m.sheen)*min(albedo, 1), v.Dot(v.Add(l).Normalize())
	dielectric, metal := m.fresnel(m.f0, m.f90, vh), m.fresnel(m.base, 1, vh)
	const steps = 64
	var table [steps + 2]mgl64.Vec3
	for i := range table {
		table[i] = m.fresnel(m.f0, m.f90, min(float64(i)/steps, 1))
	}
	var reflected mgl64.Vec3
	for c := range 3 {
		specular[c] = underSheen * m.ggx(v, l) * lerp(dielectric[c]*(1+m.f0[c]*lost), metal[c]*(1+m.base[c]*lost), m.metallic)
		reflected[c] = (1 + m.f0[c]*lost) * m.overLobe(v, func(vh float64) float64 {
			i, between := math.Modf(vh * steps)
			return lerp(table[int(i)][c], table[int(i)+1][c], between)
		})
	}
	enters := underSheen * (1 - m.metallic) * (1 - largest(reflected))
	return specular, m.sheen.Mul(m.charlie(v, l) / max(albedo, 1)), m.transmitted.Mul(enters * m.transmission * l.Z() / math.Pi), m.base.Mul(enters * (1 - m.transmission))
}
