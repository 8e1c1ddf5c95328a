package scenes

import (
	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// stores stacks barrels and crates about the court. A spot is x, y, z and a yaw.
func (s site) stores() {
	stack := func(mesh *scene.Mesh, spots ...[4]float32) {
		for _, at := range spots {
			s.at(at[0], at[1], at[2]).turned(0, at[3], 0).place(scene.Node{Name: mesh.Name, Mesh: mesh})
		}
	}
	stack(s.prop("barrel", site.barrel), [][4]float32{
		{6.3, 0, 0.9, 0}, {6.4, 0, 1.65, 70}, {5.7, 0, 1.35, 150}, {1.2, 0, -6.4, 30}, {10.3, podium, 3.6, 0}, {10.3, podium, -4.2, 90},
	}...)
	stack(s.prop("crate", site.crate), [][4]float32{
		{6.3, 0, 2.6, 8}, {6.25, 0.7, 2.65, 30}, {5.5, 0, 2.9, -20}, {2.1, 0, -6.4, 12}, {10.3, podium, -5.1, 5}, {10.3, podium + 0.7, -5.1, -14},
	}...)
}

func (s site) barrel() {
	const staves, height = 16, 0.92
	girth := func(v float32) float32 { return 0.28 + 0.26*v*(1-v) }
	for i := range staves {
		stave := meshgen.Surface(1, 5, func(u, v float32) vec {
			turns := (float32(i) + 0.97*u) / staves
			return vec{girth(v) * curve.Sin(turns), height * (1 - v), girth(v) * curve.Cos(turns)}
		})
		for j, uv := range stave.UV[0] {
			stave.UV[0][j] = vec2{uv[1], 0.15 * uv[0]}
		}
		s.piece(s.wood, oak.Mul(1.2), stave)
	}
	s.put(s.wood, oak.Mul(0.7), meshgen.Lathe(staves, []vec2{{0, height - 0.04}, {0.255, height - 0.04}, {0.255, height}, {0.28, height}, {0.275, 0}}...))
	for _, v := range [...]float32{0.04, 0.26, 0.68, 0.9} {
		s.put(s.metal, iron, meshgen.Lathe(staves, vec2{girth(v+0.06) + 0.005, height * (v + 0.06)}, vec2{girth(v) + 0.005, height * v}))
	}
}

func (s site) crate() {
	const side, batten = 0.7, 0.09
	pine := vec{0.46, 0.32, 0.18}
	for _, turn := range [...]vec2{{0, 0}, {0, 90}, {0, 180}, {0, 270}, {-90, 0}} {
		face := s.at(0, side/2, 0).turned(turn[0], turn[1], 0).at(0, 0, side/2-0.02)
		for y := float32(-1.5); y < 2; y++ {
			face.piece(s.wood, pine.Mul(0.8), meshgen.Quad(vec{0, y * 0.15, 0}, vec{side/2 - 0.02, 0, 0}, vec{0, 0.072, 0}))
		}
		for roll := float32(0); roll < 360; roll += 90 {
			face.turned(0, 0, roll).at(batten/2, (side-batten)/2, 0).piece(s.wood, pine, meshgen.Box(side-batten-0.004, batten-0.004, 0.04))
		}
		face.turned(0, 0, 45).piece(s.wood, pine, meshgen.Box(1.15*side, batten, 0.03))
	}
}

// table is laid with glass and glazed ware, for a close look at refraction and clear coat.
func (s site) table() {
	const top = 0.78
	for z := float32(-1.5); z < 2; z++ {
		s.at(0, top-0.025, 0.2*z).block(s.wood, oak.Mul(0.7), vec{1.5, 0.05, 0.195})
	}
	for _, x := range [...]float32{-0.55, 0.55} {
		for _, lean := range [...]float32{-38, 38} {
			s.at(x+lean/1000, 0.36, 0).turned(lean, 0, 0).block(s.wood, oak, vec{0.07, 0.92, 0.08})
		}
	}
	s = s.at(0, top, 0)

	s.at(-0.03, 0, 0.08).put(glass("carafe", 0.16, vec{0.75, 0.95, 0.85}), white, vessel(vec2{0.032, 0.3}, vec2{0.018, 0.26}, vec2{0.026, 0.17}, vec2{0.088, 0.1}, vec2{0.08, 0.025}, vec2{0.04, 0}))
	bottle := glass("bottle", 0.08, vec{0.85, 0.45, 0.08})
	s.at(-0.42, 0, -0.16).put(bottle, white, vessel(vec2{0.016, 0.33}, vec2{0.016, 0.25}, vec2{0.043, 0.19}, vec2{0.045, 0.1}, vec2{0.043, 0}))

	glaze := paint.Plain("glaze", 0.65)
	glaze.ClearCoat, glaze.ClearCoatRoughness = 1, 0.04
	cobalt, cream := vec{0.025, 0.07, 0.26}, vec{0.62, 0.55, 0.4}
	jug := s.at(0.24, 0, -0.08)
	jug.put(glaze, white, meshgen.Colored(vessel(vec2{0.055, 0.29}, vec2{0.042, 0.24}, vec2{0.088, 0.17}, vec2{0.095, 0.09}, vec2{0.06, 0}), func(p vec, _ vec2) vec {
		return vecmath.Lerp3(cobalt, cream, vecmath.Smoothstep(0.4, 0.6, curve.Bell(p[1]-0.14, 0.018)+curve.Bell(p[1]-0.29, 0.018)))
	}))
	jug.put(glaze, cobalt, meshgen.Tube(8, 12, func(t float32) (vec, float32) {
		return curve.Spline(t, vec{0.04, 0.25, 0}, vec{0.115, 0.26, 0}, vec{0.14, 0.19, 0}, vec{0.088, 0.11, 0}), 0.011
	}))
	s.at(-0.27, 0, 0.16).put(s.metal, brass, meshgen.Lathe(20, vec2{0, 0.006}, vec2{0.08, 0.008}, vec2{0.125, 0.035}, vec2{0.125, 0.03}, vec2{0.07, 0}))
	for _, at := range [...]vec{{-0.31, 0.045, 0.18}, {-0.235, 0.045, 0.19}, {-0.265, 0.045, 0.115}, {-0.27, 0.103, 0.16}, {0.16, 0.035, 0.22}} {
		s.at(at.Elem()).turned(s.jitter(40), s.jitter(180), 0).put(glaze, white, meshgen.Colored(meshgen.Sphere(0.037, 7), func(p vec, _ vec2) vec {
			return vecmath.Lerp3(vec{0.4, 0.025, 0.015}, vec{0.5, 0.36, 0.05}, vecmath.Smoothstep(0, 0.05, p[0]))
		}))
	}
	s.at(0.5, 0, 0.14).put(s.metal, vec{0.55, 0.54, 0.5}, vessel(vec2{0.042, 0.15}, vec2{0.036, 0.1}, vec2{0.009, 0.065}, vec2{0.009, 0.025}, vec2{0.036, 0}))
}

// vessel turns a smooth curve through (radius, height) points from the lip down, and closes its mouth.
func vessel(profile ...vec2) scene.Primitive {
	const steps = 18
	var points []vec
	for _, p := range profile {
		points = append(points, p.Vec3(0))
	}
	smooth := []vec2{{0, profile[0][1] - 0.03}, profile[0].Sub(vec2{0.005, 0})}
	for i := range steps + 1 {
		smooth = append(smooth, curve.Spline(float32(i)/steps, points...).Vec2())
	}
	return meshgen.Lathe(20, smooth...)
}

// glass is solid, and has the given colour when seen through its thickness.
func glass(name string, thickness float32, color vec) *scene.Material {
	m := paint.Plain(name, 0.04)
	m.Transmission, m.Thickness, m.AttenuationColor, m.AttenuationDistance = 1, thickness, color, thickness
	return m
}
