package figure

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

var (
	steel   = vec{0.42, 0.42, 0.44}
	gilt    = vec{0.8, 0.56, 0.22}
	hide    = vec{0.085, 0.045, 0.025}
	crimson = vec{0.27, 0.018, 0.015}
	slate   = vec{0.035, 0.045, 0.065}
)

// outfit dresses the bind pose.
type outfit struct {
	*scene.Mesh
	metal, cloth, leather *scene.Material
}

// Guard returns a bareheaded halberdier in half armour and a cloak, for [Patrol] and [Post].
func Guard(metal *scene.Material) *scene.Mesh {
	o := outfit{&scene.Mesh{Name: "guard"}, metal, paint.Cloth(), paint.Plain("leather", 0.55)}
	head{
		skin: vec{0.55, 0.33, 0.23}, hair: vec{0.17, 0.085, 0.035}, iris: vec{0.08, 0.05, 0.02}, beard: 0.85,
		cell: 0.005, cards: 130, segments: 8, hairLength: 0.23,
	}.build(o.Mesh, mgl32.Translate3D(0, 1.68, 0.005))
	o.bind(rigid(neck))
	o.torso()
	o.cloak()
	for _, side := range [...]joint{0, right} {
		o.arm(side)
		o.leg(side)
	}
	o.halberd()
	return o.Mesh
}

// bind gives influences to every vertex that has none yet.
func (o outfit) bind(to binding) {
	for i := range o.Primitives {
		p := &o.Primitives[i]
		if p.Influences == nil {
			p.Influences = make([][]scene.Influence, 1)
		}
		for _, position := range p.Positions[len(p.Influences[0]):] {
			p.Influences[0] = append(p.Influences[0], to(position))
		}
	}
}

func (o outfit) add(material *scene.Material, tint vec, part scene.Primitive) {
	meshgen.Merge(o.Mesh, material, part, mgl32.Ident4(), tint)
}

// sleeve turns a profile of (radius, height) about the vertical through a joint, and scales its depth.
func (o outfit) sleeve(material *scene.Material, tint vec, about joint, depth float32, profile ...vec2) {
	at := bones[about].at
	meshgen.Merge(o.Mesh, material, meshgen.Lathe(12, profile...), mgl32.Translate3D(at[0], 0, at[2]).Mul4(mgl32.Scale3D(1, 1, depth)), tint)
}

func (o outfit) lump(material *scene.Material, tint, center, radii vec) {
	meshgen.Merge(o.Mesh, material, meshgen.Sphere(1, 5), mgl32.Translate3D(center.Elem()).Mul4(mgl32.Scale3D(radii.Elem())), tint)
}

func (o outfit) torso() {
	o.add(o.metal, steel, meshgen.Surface(20, 10, func(u, v float32) vec {
		p := curve.Spline(v, vec{0.06, 1.55, 0.06}, vec{0.17, 1.48, 0.1}, vec{0.185, 1.35, 0.135}, vec{0.17, 1.21, 0.13}, vec{0.148, 1.08, 0.108})
		keel := 0.018 * curve.Bell(u-0.5, 0.05) * curve.Sin(v/2)
		return vec{-p[0] * curve.Sin(u), p[1], keel - p[2]*curve.Cos(u)}
	}))
	o.bind(rigid(chest))
	o.sleeve(o.leather, hide, hips, 0.76, vec2{0.145, 1.11}, vec2{0.162, 1.1}, vec2{0.165, 1.05}, vec2{0.15, 1.04})
	o.lump(o.metal, gilt, vec{0, 1.075, 0.125}, vec{0.035, 0.032, 0.01})
	for _, y := range [...]float32{0, 0.055} {
		o.sleeve(o.metal, steel, hips, 0.78, vec2{0.153 + y/3, 1.055 - y}, vec2{0.19 + y/3, 0.985 - y})
	}
	o.add(o.leather, hide, meshgen.Rod(6, vec{0.19, 1, 0.08}, vec{0.26, 0.42, -0.3}, 0.02))
	o.add(o.metal, gilt, meshgen.Rod(6, vec{0.175, 1.13, 0.165}, vec{0.19, 1, 0.08}, 0.014))
	o.add(o.metal, gilt, meshgen.Rod(6, vec{0.19, 1.045, 0.015}, vec{0.19, 0.955, 0.145}, 0.009))
	o.bind(rigid(hips))

	o.add(o.cloth, crimson, meshgen.Surface(32, 4, func(u, v float32) vec {
		radius := 0.165 + 0.07*v + 0.009*v*curve.Sin(8*u)
		return vec{-radius * curve.Sin(u), 0.96 - 0.3*v, -0.78 * radius * curve.Cos(u)}
	}))
	o.bind(skirt)
}

// skirt binds what hangs from the hips. Its halves each follow a thigh.
func skirt(p vec) scene.Influence {
	legs, left := 0.9*vecmath.Smoothstep(1, 0.8, p[1]), vecmath.Smoothstep(-0.08, 0.08, p[0])
	return scene.Influence{
		Joints:  [4]uint16{uint16(hips), uint16(thigh), uint16(thigh + right)},
		Weights: [4]float32{1 - legs, legs * left, legs * (1 - left)},
	}
}

func (o outfit) cloak() {
	o.add(o.cloth, crimson, meshgen.Tube(6, 16, func(t float32) (vec, float32) {
		return vec{0.085 * curve.Sin(t), 1.545 - 0.022*curve.Cos(t), 0.088*curve.Cos(t) - 0.008}, 0.032 + 0.004*curve.Sin(3*t)
	}))
	o.lump(o.metal, gilt, vec{0.05, 1.5, 0.1}, vec{0.024, 0.024, 0.012})
	o.bind(rigid(chest))
	pleat := func(u float32) float32 { return curve.Sin(6*u + 0.2*curve.Sin(2*u)) }
	o.add(o.cloth, crimson, meshgen.Colored(meshgen.Surface(36, 12, func(u, v float32) vec {
		p := curve.Spline(v, vec{0.09, 1.56, 0.09}, vec{0.22, 1.44, 0.155}, vec{0.25, 1.1, 0.19}, vec{0.29, 0.74, 0.23}, vec{0.33, 0.38, 0.27})
		turns, fold := (u-0.5)*vecmath.Lerp(0.5, 0.38, vecmath.Smoothstep(0, 0.4, v)), 1+0.11*v*pleat(u)
		return vec{-p[0] * fold * curve.Sin(turns), p[1], -p[2] * fold * curve.Cos(turns)}
	}), func(_ vec, uv vec2) vec { return white.Mul(0.85 + 0.25*uv[1]*(pleat(uv[0])-1)) }))
	o.bind(chain(0.18, chest, cloak, hem))
}

func (o outfit) arm(side joint) {
	at := bones[shoulder+side].at
	o.sleeve(o.cloth, slate, shoulder+side, 1, vec2{0.03, 1.49}, vec2{0.064, 1.42}, vec2{0.064, 1.28}, vec2{0.052, 1.2}, vec2{0.053, 1.16}, vec2{0.05, 1.12}, vec2{0.04, 1})
	o.bind(chain(0.05, shoulder+side, elbow+side))
	o.sleeve(o.metal, steel, shoulder+side, 1.1, vec2{0, 1.53}, vec2{0.045, 1.518}, vec2{0.078, 1.48}, vec2{0.092, 1.42})
	o.sleeve(o.metal, gilt, shoulder+side, 1.1, vec2{0.09, 1.424}, vec2{0.096, 1.416}, vec2{0.09, 1.408})
	for _, y := range [...]float32{0, 0.045} {
		o.sleeve(o.metal, steel, shoulder+side, 1.08, vec2{0.074 - y/6, 1.42 - y}, vec2{0.086 - y/6, 1.36 - y})
	}
	o.bind(rigid(shoulder + side))
	o.lump(o.metal, steel, vec{at[0], 1.16, -0.035}, vec{0.056, 0.052, 0.048})
	o.sleeve(o.metal, steel, elbow+side, 1, vec2{0.056, 1.11}, vec2{0.054, 1.05}, vec2{0.04, 0.96})
	o.sleeve(o.leather, hide, elbow+side, 1, vec2{0.056, 0.99}, vec2{0.036, 0.92}, vec2{0.03, 0.88})
	o.lump(o.leather, hide, vec{at[0], 0.865, at[2]}, vec{0.036, 0.056, 0.05})
	o.lump(o.leather, hide, vec{at[0] * 0.9, 0.87, 0.025}, vec{0.016, 0.036, 0.018})
	o.bind(rigid(elbow + side))
}

func (o outfit) leg(side joint) {
	x := bones[thigh+side].at[0]
	o.sleeve(o.cloth, slate, thigh+side, 1.05, vec2{0.07, 0.95}, vec2{0.09, 0.8}, vec2{0.08, 0.66}, vec2{0.064, 0.56}, vec2{0.06, 0.51}, vec2{0.056, 0.44})
	o.sleeve(o.leather, hide, thigh+side, 1.1, vec2{0.055, 0.46}, vec2{0.072, 0.455}, vec2{0.072, 0.39}, vec2{0.064, 0.385}, vec2{0.064, 0.32}, vec2{0.046, 0.16}, vec2{0.047, 0.1}, vec2{0.05, 0.04})
	o.bind(chain(0.05, thigh+side, knee+side, ankle+side))
	o.lump(o.metal, steel, vec{x, 0.52, 0.03}, vec{0.06, 0.068, 0.055})
	o.bind(rigid(knee + side))
	o.add(o.leather, hide, meshgen.Surface(10, 8, func(u, v float32) vec {
		p := curve.Spline(v, vec{0, 0.01, -0.068}, vec{0.042, 0.09, -0.045}, vec{0.047, 0.12, 0.03}, vec{0.054, 0.068, 0.11}, vec{0.04, 0.052, 0.18}, vec{0, 0.01, 0.205})
		return vec{x + p[0]*curve.Sin(u), p[1] * max(0.35+0.65*curve.Cos(u), 0), p[2]}
	}))
	o.bind(rigid(ankle + side))
}

// halberd lies level in the bind pose, so that it stands upright once the elbow is bent.
func (o outfit) halberd() {
	grip := vec{bones[elbow+right].at[0], 0.86, 0}
	along := func(height, forward float32) vec { return grip.Add(vec{0, -forward, height}) }
	o.add(o.leather, vec{0.2, 0.11, 0.05}, meshgen.Rod(6, along(-1.05, 0), along(0.95, 0), 0.016))
	o.add(o.metal, steel, meshgen.Tube(4, 5, func(t float32) (vec, float32) { return along(0.7+0.6*t, 0), 0.024 * vecmath.Smoothstep(1, 0.4, t) }))
	for _, side := range [...]float32{-1, 1} {
		o.add(o.metal, steel, meshgen.Surface(4, 6, func(u, v float32) vec {
			height := side * (2*u - 1)
			return along(0.86+height*0.15*curve.Bell(v-1.1, 0.5)+height*0.06*v*(1-v), 0.32*v-0.12-0.04*height*height*v*v).Add(vec{side * 0.006 * (1 - v), 0, 0})
		}))
	}
	o.bind(rigid(elbow + right))
}
