package scenes

import (
	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

var railing = vec{0.02, 0.025, 0.025}

func (s site) flatRoof() {
	s.at(0, -0.1, 0).box(s.stone, limestone.Mul(0.75), lot+0.7, 0.35, lot+0.7)
	s.at(0, 0.1, 0).flat(s.stone, vec{0.13, 0.125, 0.12}, lot-0.4, lot-0.4)
	for yaw := float32(0); yaw < 360; yaw += 90 {
		s.turned(0, yaw, 0).at(0.15, 0.4, lot/2-0.15).box(s.stone, limestone.Mul(0.65), lot-0.3, 0.7, 0.3)
	}
}

func (s site) balcony() {
	const width, depth, height = 2.2, 0.9, 1.15
	s.at(0, 0.14, depth/2).box(s.metal, limestone.Mul(0.7), width, 0.14, depth)
	corners := [...]vec{{-width / 2, 0, 0}, {-width / 2, 0, depth}, {width / 2, 0, depth}, {width / 2, 0, 0}}
	for i, bars := range [...]int{3, 9, 3} {
		s.at(0, height, 0).put(s.metal, railing, meshgen.Rod(3, corners[i], corners[i+1], 0.035))
		for bar := range bars {
			foot := vecmath.Lerp3(corners[i], corners[i+1], float32(bar)/float32(bars))
			s.put(s.metal, railing, meshgen.Rod(3, foot.Add(vec{0, 0.2, 0}), foot.Add(vec{0, height, 0}), 0.02))
		}
	}
}

func (s site) awning(canvas *scene.Material, color vec) {
	const stripes, stripe = 15, 0.4
	for i := range stripes {
		tint, at := [...]vec{color, {0.65, 0.62, 0.55}}[i%2], s.at(float32(i-stripes/2)*stripe, 0, 0)
		at.at(0, -1.2, 0.8).sheet(canvas, tint, vec{stripe / 2, 0, 0}, vec{0, 0.35, -0.8}, vec2{1, 1})
		at.at(0, -1.67, 1.6).sheet(canvas, tint, vec{stripe / 2, 0, 0}, vec{0, 0.12, 0}, vec2{1, 1})
	}
}

func (s site) waterTank() {
	s.put(s.wood, oak, meshgen.Lathe(10, []vec2{{0, 4.4}, {1.35, 3.7}, {1.35, 3.7}, {1.2, 1.4}, {1.2, 1.4}, {0, 1.4}}...))
	for yaw := float32(0); yaw < 360; yaw += 90 {
		s.turned(0, yaw, 0).put(s.wood, iron, meshgen.Rod(3, vec{1.1, 1.4, 0}, vec{1.25, 0, 0}, 0.1))
	}
}

func (s site) stairhead() {
	s.at(0, 1.2, 0).box(s.stone, vec{0.36, 0.33, 0.3}, 3, 2.4, 2.4)
	s.at(0, 2.45, 0).box(s.stone, iron, 3.3, 0.12, 2.7)
}

func (s site) streetLamp() {
	s.put(s.metal, railing, meshgen.Lathe(6, []vec2{{0.05, 4.6}, {0.07, 1}, {0.12, 0.85}, {0.14, 0}}...))
	s.put(s.metal, railing, meshgen.Tube(4, 5, func(t float32) (vec, float32) {
		return curve.Spline(t, vec{0, 4.6, 0}, vec{0, 5.4, 0.4}, vec{0, 5.5, 1.4}), 0.045
	}))
	s.at(0, 5.48, 1.6).box(s.metal, vec{0.4, 0.4, 0.38}, 0.28, 0.12, 0.7)
}

func (s site) streetTree() {
	s.put(s.stone, bark.Mul(0.6), meshgen.Tube(6, 4, func(t float32) (vec, float32) {
		return vec{0.08 * curve.Sin(t), 4.6 * t, 0}, 0.15 - 0.1*t
	}))
	for range 260 {
		out := s.scatter(1).Normalize()
		at := vec{1.35 * out[0], 4.6 + 1.5*out[1], 1.35 * out[2]}
		s.sprig(vecmath.Lerp3(vec{0, 4.2, 0}, at, 0.8+s.jitter(0.25)), out.Add(vec{0, 0.6, 0}).Add(s.scatter(0.3)), s.scatter(1), 0.95, green)
	}
}

func (s site) streetBench() {
	for _, z := range [...]float32{-0.3, -0.15, 0} {
		s.at(0, 0.45, z).box(s.wood, oak, 1.8, 0.04, 0.13)
		s.at(0, 0.9+z, 0.12).box(s.wood, oak, 1.8, 0.12, 0.04)
	}
	for _, x := range [...]float32{-0.75, 0.75} {
		s.at(x, 0.215, -0.1).box(s.wood, railing, 0.06, 0.43, 0.5)
		s.at(x, 0.69, 0.16).box(s.wood, railing, 0.06, 0.54, 0.04)
	}
}

func (s site) hydrant() {
	red := vec{0.45, 0.03, 0.02}
	s.put(s.metal, red, meshgen.Lathe(16, []vec2{
		{0, 0.82}, {0.03, 0.81}, {0.035, 0.76}, {0.1, 0.72}, {0.13, 0.64}, {0.16, 0.63}, {0.16, 0.6}, {0.115, 0.59}, {0.115, 0.08}, {0.17, 0.06}, {0.17, 0},
	}...))
	s.at(0, 0.46, 0).turned(0, 0, 90).put(s.metal, red, meshgen.Lathe(12, []vec2{{0, 0.2}, {0.06, 0.19}, {0.06, 0.19}, {0.06, -0.19}, {0.06, -0.19}, {0, -0.2}}...))
}

// car lies along X.
func (s site) car(enamel *scene.Material) {
	s.at(0, 0.57, 0).put(enamel, white, meshgen.BevelBox(vec{4.3, 0.66, 1.75}, 0.16))
	s.at(0.25, 1.41, 0).put(enamel, white, meshgen.BevelBox(vec{1.6, 0.07, 1.36}, 0.03))
	cabin := meshgen.BevelBox(vec{2.6, 0.56, 1.62}, 0.05)
	for i, p := range cabin.Positions {
		if p[1] > 0 {
			cabin.Positions[i] = vec{0.62 * p[0], p[1], 0.84 * p[2]}
		}
	}
	s.at(0.25, 1.13, 0).put(s.pane, vec{0.015, 0.02, 0.025}, cabin)
	for _, z := range [...]float32{-1, 1} {
		for x, lamp := range [...]vec{{0.8, 0.8, 0.7}, {0.4, 0.01, 0.01}} {
			end := float32(2*x - 1)
			s.at(2.13*end, 0.66, 0.52*z).box(s.pane, lamp, 0.06, 0.12, 0.32)
			wheel := s.at(1.35*end, 0.33, 0.79*z).turned(90*z, 0, 0)
			wheel.put(s.stone, vec{0.015, 0.015, 0.015}, meshgen.Lathe(12, []vec2{{0.19, 0.11}, {0.3, 0.11}, {0.33, 0.07}, {0.33, -0.1}}...))
			wheel.put(s.pane, vec{0.4, 0.4, 0.42}, meshgen.Lathe(12, vec2{0, 0.13}, vec2{0.2, 0.1}))
		}
	}
}
