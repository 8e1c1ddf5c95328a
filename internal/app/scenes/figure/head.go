package figure

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// head describes one. Its origin is in the middle of the skull, level with the eyes.
type head struct {
	skin, hair, iris vec
	beard            float32
	cell             float32 // The size of a quad on the face.
	cards, segments  int
	hairLength       float32
}

var eye = vec{0.031, 0, 0.068}

const eyeRadius = 0.0125

func (h head) build(mesh *scene.Mesh, at mgl32.Mat4) {
	skin := paint.Plain("skin", 0.5)
	skin.Scattering, skin.ScatterColor, skin.Specular = scene.SkinScattering, vec{0.85, 0.3, 0.2}, 0.7
	grid := [3][]float32{planes(-0.095, 0.09, 0, h.cell), planes(-0.19, 0.115, -0.035, h.cell), planes(-0.11, 0.115, 0.1, h.cell)}
	meshgen.Merge(mesh, skin, meshgen.Colored(meshgen.Isosurface(grid, face), h.complexion), at, white)

	cornea := paint.Plain("eyes", 0.1)
	ball := meshgen.Colored(meshgen.Surface(12, int(0.05/h.cell), func(u, v float32) vec {
		return vec{curve.Cos(u) * curve.Sin(v/4), curve.Sin(u) * curve.Sin(v/4), curve.Cos(v / 4)}.Mul(eyeRadius)
	}), h.eyeColor)
	for _, side := range [...]float32{-1, 1} {
		meshgen.Merge(mesh, cornea, ball, at.Mul4(mgl32.Translate3D(side*eye[0], eye[1], eye[2])), white)
	}
	h.grow(mesh, at)
}

// skull is the head and neck without features. Like face, it takes the side where x is positive.
func skull(p vec) float32 {
	d := join(ellipsoid(p, vec{0, 0.025, -0.006}, vec{0.072, 0.082, 0.093}), ellipsoid(p, vec{0, 0.03, 0.035}, vec{0.055, 0.055, 0.052}), 0.01)
	d = join(d, ellipsoid(p, vec{0, -0.035, 0.028}, vec{0.058, 0.064, 0.056}), 0.012)
	d = join(d, cone(p, vec{0.041, -0.06, 0.008}, vec{0.006, -0.096, 0.07}, 0.011, 0.012), 0.022)
	return join(d, cone(p, vec{0, -0.05, -0.014}, vec{0, -0.19, -0.03}, 0.045, 0.05), 0.014)
}

func face(p vec) float32 {
	p[0] = curve.Hypot(p[0], 0.001) // Rounds the crease that mirroring would leave.
	d := skull(p)
	if d > 0.04 {
		return d - 0.02
	}
	ear := carve(ellipsoid(p, vec{0.071 - 0.25*(p[2]+0.006), -0.012, -0.006 - 0.2*p[1]}, vec{0.007, 0.028, 0.016}), ellipsoid(p, vec{0.078, -0.012, -0.004}, vec{0.006, 0.017, 0.009}), 0.004)
	if d = join(d, ear, 0.004); p[2] < 0.01 {
		return d
	}
	d = join(d, ellipsoid(p, vec{0.035, -0.03, 0.054}, vec{0.02, 0.02, 0.021}), 0.014) // Cheekbone.
	d = join(d, ellipsoid(p, vec{0, -0.062, 0.068}, vec{0.025, 0.025, 0.022}), 0.014)  // Teeth.
	d = join(d, ellipsoid(p, vec{0, -0.095, 0.074}, vec{0.015, 0.012, 0.012}), 0.01)   // Chin.

	d = carve(d, ellipsoid(p, vec{0.035, 0, 0.092}, vec{0.025, 0.01, 0.015}), 0.012)
	d = join(d, p.Sub(eye).Len()-eyeRadius-0.002, 0.007)
	d = carve(d, max(lids(p), eye[2]-p[2]), 0.0015)

	nose := cone(p, vec{0, 0.002, 0.081}, vec{0, -0.032, 0.099}, 0.0045, 0.008)
	nose = join(nose, cone(p, vec{0, -0.008, 0.077}, vec{0, -0.032, 0.084}, 0.006, 0.01), 0.005)
	nose = join(nose, ellipsoid(p, vec{0.01, -0.037, 0.089}, vec{0.007, 0.0062, 0.008}), 0.005)
	d = carve(join(d, nose, 0.007), ellipsoid(p, vec{0.0075, -0.0435, 0.094}, vec{0.0032, 0.003, 0.0045}), 0.002)

	m := mouth(p)
	lips := min(ellipsoid(m, vec{0, 0.0035, -0.001}, vec{0.023, 0.0042, 0.0056}), ellipsoid(m, vec{0, -0.0045, -0.002}, vec{0.02, 0.005, 0.0062}))
	return join(d, lips, 0.004) + 0.0012*curve.Bell(m[1], 0.0014)*vecmath.Smoothstep(0.027, 0.021, m[0])
}

// lids is negative between the eyelids.
func lids(p vec) float32 {
	x := p[0] - eye[0]
	y := p[1] - 0.08*x
	return max(y-0.0036+28*x*x, -y-0.0048+22*x*x)
}

// mouth straightens the lips, which curve around the teeth, and centres them.
func mouth(p vec) vec {
	return vec{p[0], p[1] + 0.0645 - 2.2*p[0]*p[0] + 0.0008*curve.Bell(p[0], 0.004), p[2] - 0.091 + 20*p[0]*p[0]}
}

// hairline is the height above which hair grows.
func hairline(p vec) float32 {
	return -0.06 + 0.078*vecmath.Smoothstep(-0.06, -0.015, p[2]) + 0.046*vecmath.Smoothstep(0.025, 0.07, p[2])
}

func (h head) complexion(at vec, _ vec2) vec {
	p := vec{vecmath.Abs(at[0]), at[1], at[2]}
	front, m := vecmath.Smoothstep(0.05, 0.065, p[2]), mouth(p)
	color := h.skin.Mul(0.88 + 0.24*curve.Noise(at[0]*4, at[1]*4, 32, 32, 3))
	dye := func(to vec, amount float32) { color = vecmath.Lerp3(color, to, amount) }
	flush := vec{h.skin[0] * 0.9, h.skin[1] * 0.52, h.skin[2] * 0.6}
	dye(flush, 0.45*curve.Bell(p.Sub(vec{0.044, -0.034, 0.07}).Len(), 0.024)+0.35*curve.Bell(p.Sub(vec{0, -0.035, 0.105}).Len(), 0.016))
	dye(h.hair, h.beard*vecmath.Smoothstep(-0.04, -0.056, p[1]-4*p[0]*p[0])*vecmath.Smoothstep(-0.005, 0.015, p[2])*vecmath.Smoothstep(-0.13, -0.11, p[1]))
	dye(flush.Mul(0.8), front*vecmath.Smoothstep(1.15, 0.85, curve.Hypot(m[0]/0.023, (m[1]+0.0005)/0.0085)))
	dye(flush.Mul(0.15), front*curve.Bell(m[1], 0.0011)*vecmath.Smoothstep(0.026, 0.02, m[0]))
	dye(flush.Mul(0.1), curve.Bell(p.Sub(vec{0.0075, -0.041, 0.094}).Len(), 0.004))
	dye(flush.Mul(0.5), 0.5*front*vecmath.Smoothstep(0.011, 0, lids(p)))
	dye(h.hair.Mul(0.15), front*vecmath.Smoothstep(0.0024, 0.0008, lids(p))*vecmath.Lerp(0.4, 1, vecmath.Smoothstep(-0.003, 0.001, p[1])))
	arch := p[1] - 0.0195 + 11*(p[0]-0.038)*(p[0]-0.038)
	dye(h.hair.Mul(0.45), 0.95*front*curve.Bell(arch, 0.0046-0.045*min(p[0], 0.06))*vecmath.Smoothstep(0.008, 0.015, p[0])*vecmath.Smoothstep(0.06, 0.05, p[0]))
	dye(h.hair.Mul(0.3), vecmath.Smoothstep(-0.004, 0.008, p[1]-hairline(p)))
	return color
}

func (h head) eyeColor(p vec, _ vec2) vec {
	radius := curve.Hypot(p[0], p[1])
	color := vecmath.Lerp3(vec{0.005, 0.005, 0.005}, h.iris, vecmath.Smoothstep(0.0018, 0.003, radius)*vecmath.Smoothstep(0.0064, 0.004, radius))
	color = vecmath.Lerp3(color, vec{0.5, 0.44, 0.41}, vecmath.Smoothstep(0.0056, 0.0068, radius))
	return color.Mul(vecmath.Lerp(1, 0.35, vecmath.Smoothstep(0, 0.005, p[1]))) // The upper lid's shadow.
}
