package figure

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// Pace is how fast the clip "walk" covers the ground, in metres a second.
const Pace = strideMetres / strideSeconds

// Appearance is how a citizen looks.
type Appearance struct {
	Coat, Trousers, Skin, Hair vec
	// Hem is the height at which the coat ends, in metres.
	Hem      float32
	Hat, Bag bool
}

// Citizen returns a figure that is light enough for a crowd, in one material, for [Stroll].
func Citizen(material *scene.Material, d Appearance) *scene.Mesh {
	o := outfit{Mesh: &scene.Mesh{Name: "citizen"}, cloth: material}
	o.plainHead(&d)
	o.coat(&d)
	for _, side := range [...]joint{0, right} {
		arm, x := bones[shoulder+side].at, bones[thigh+side].at[0]
		o.sleeve(material, d.Coat, shoulder+side, 1.1, vec2{0, 1.5}, vec2{0.048, 1.47}, vec2{0.058, 1.39}, vec2{0.05, 1.21}, vec2{0.049, 1.16}, vec2{0.048, 1.11}, vec2{0.038, 0.93}, vec2{0, 0.93})
		o.lump(material, d.Skin, vec{arm[0], 0.88, arm[2]}, vec{0.024, 0.07, 0.04})
		o.bind(chain(0.05, shoulder+side, elbow+side))
		o.sleeve(material, d.Trousers, thigh+side, 1.08, vec2{0.06, 0.98}, vec2{0.082, 0.8}, vec2{0.064, 0.57}, vec2{0.061, 0.515}, vec2{0.06, 0.46}, vec2{0.05, 0.15}, vec2{0.05, 0.08})
		o.bind(chain(0.05, thigh+side, knee+side, ankle+side))
		o.lump(material, hide.Mul(0.4), vec{x, 0.048, 0.055}, vec{0.052, 0.05, 0.135})
		o.bind(rigid(ankle + side))
	}
	return o.Mesh
}

func (o outfit) plainHead(d *Appearance) {
	o.sleeve(o.cloth, d.Skin, neck, 1, vec2{0.045, 1.63}, vec2{0.052, 1.5})
	o.lump(o.cloth, d.Skin, vec{0, 1.675, 0.008}, vec{0.076, 0.11, 0.092})
	o.lump(o.cloth, d.Hair, vec{0, 1.712, -0.014}, vec{0.084, 0.088, 0.097})
	o.add(o.cloth, d.Skin, meshgen.Rod(4, vec{0, 1.69, 0.088}, vec{0, 1.652, 0.1}, 0.012))
	for _, side := range [...]float32{-1, 1} {
		o.add(o.cloth, d.Hair.Mul(0.3), meshgen.Rod(4, vec{0.018 * side, 1.688, 0.094}, vec{0.045 * side, 1.688, 0.08}, 0.006))
	}
	if d.Hat {
		o.sleeve(o.cloth, d.Trousers, neck, 1.15, vec2{0, 1.84}, vec2{0.075, 1.835}, vec2{0.09, 1.75}, vec2{0.09, 1.75}, vec2{0.15, 1.74}, vec2{0.15, 1.74}, vec2{0.07, 1.735})
	}
	o.bind(rigid(neck))
}

func (o outfit) coat(d *Appearance) {
	o.add(o.cloth, d.Coat, meshgen.Surface(14, 7, func(u, v float32) vec {
		p := curve.Spline(v, vec{0.05, 1.56, 0.06}, vec{0.195, 1.47, 0.095}, vec{0.185, 1.34, 0.125}, vec{0.17, 1.2, 0.12}, vec{0.165, 1.05, 0.115})
		return vec{-p[0] * curve.Sin(u), p[1], -p[2] * curve.Cos(u)}
	}))
	o.bind(chain(0.08, chest, hips))
	o.sleeve(o.cloth, d.Coat.Mul(0.6), neck, 1.05, vec2{0.055, 1.585}, vec2{0.075, 1.57}, vec2{0.09, 1.52})
	if d.Bag {
		meshgen.Merge(o.Mesh, o.cloth, meshgen.BevelBox(vec{0.27, 0.36, 0.15}, 0.04), mgl32.Translate3D(0, 1.27, -0.17), hide.Mul(2))
	}
	o.bind(rigid(chest))
	o.add(o.cloth, d.Coat, meshgen.Surface(14, 4, func(u, v float32) vec {
		y := vecmath.Lerp(1.07, d.Hem, v)
		flare := 0.035*vecmath.Smoothstep(1.07, 0.9, y) + 0.06*(1.07-y)
		return vec{-(0.165 + flare) * curve.Sin(u), y, -(0.115 + flare) * curve.Cos(u)}
	}))
	o.bind(skirt)
}

// Stroll adds a [Citizen] under a node, and the clip "walk", which stays in place.
func Stroll(s *scene.Scene, root scene.NodeID, citizen *scene.Mesh) {
	rig(s, root, citizen, "walk", strideSeconds, func(phase float32) pose {
		p, swing := walk(phase), curve.Cos(phase)
		p.angles[neck][1], p.angles[shoulder][2] = -4*swing, 5
		p.angles[shoulder+right], p.angles[elbow+right] = vec{-16 * swing, 0, -5}, vec{-22 - 9*swing, 0, 0}
		return p
	})
}
