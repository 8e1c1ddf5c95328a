package scenes

import (
	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

var (
	bark      = vec{0.2, 0.16, 0.12}
	evergreen = vec{0.22, 0.42, 0.35}
	green     = vec{0.42, 0.62, 0.5}
	autumn    = vec{0.8, 0.7, 0.4}
	russet    = vec{0.8, 0.33, 0.3}
)

func (s site) garden() {
	planter := s.at(-4.2, 0, -4.4)
	for yaw := float32(0); yaw < 360; yaw += 45 {
		planter.turned(0, yaw, 0).octant(0.9, 0.18, 0.36, 0.24)
	}
	planter.put(s.stone, vec{0.08, 0.06, 0.04}, meshgen.Lathe(8, vec2{0, 0.38}, vec2{0.92, 0.26}))
	planter.branch(vec{0, 0.2, 0}, vec{0.15, 2.3, 0.1}, 0.21, 3)
	planter.at(0, 0.3, 0).shrub(0.6, 70)

	s.side(north).at(5.6, cornice+0.1, 0.1).ivy(1.9, 1.5)
	s.side(east).at(-7.2, cornice+0.1, 0.36).ivy(0.6, 3.6)
	s.side(east).at(4.5, cornice+0.1, 0.1).ivy(1.6, 1.9)
	s.side(west).at(-1.5, cornice+0.25, 0.15).ivy(2.2, 2.2)
	s.side(west).at(4.5, cornice+0.25, 0.15).ivy(1.5, 1.8)
	s.at(court+0.9, 8.4, 0.3-court).ivy(1, 3.4)
	for _, yaw := range [...]float32{north, west, south, east} {
		for range 9 {
			s.side(yaw).at(s.jitter(court-0.5), 0, 0.58).shrub(0.13+s.jitter(0.06), 9)
		}
		for _, x := range [...]float32{-4.5, 4.5} {
			s.side(yaw).at(x, 0, 0.95).pot()
		}
	}
	for range 160 { // Fallen leaves.
		at := s.scatter(3).Add(s.scatter(2))
		s.at(at[0]-2, 0.02, at[2]-2).sprig(vec{}, vec{0, 1, 0}, s.scatter(1), 0.14, russet)
	}

	cypress := pliant(s.prop("cypress", site.cypress), 1.6, 8)
	for _, at := range [...]vec{{-13, 0.9, -9}, {-12.5, 1.1, -6.5}, {-15, 0.75, -1}, {-14, 0.8, 9.5}} {
		s.at(at[0], -1, at[2]).turned(0, s.jitter(180), 0).scaled(at[1], at[1], at[1]).place(scene.Node{Name: "cypress", Mesh: cypress})
	}
}

// sprig is a card of leaves that grows from a point, and faces roughly along out.
func (s site) sprig(from, out, growth vec, size float32, tint vec) {
	right := growth.Cross(out).Normalize().Mul(size / 2)
	up := out.Normalize().Cross(right)
	s.put(s.leaves, tint.Mul(1+s.jitter(0.3)), meshgen.Quad(from.Add(up), right, up))
}

// branch grows a bough that forks the given number of times before it bears leaves.
func (s site) branch(from, reach vec, radius float32, forks int) {
	bend, tip := from.Add(reach.Mul(0.5)).Add(s.scatter(0.09)), from.Add(reach)
	s.put(s.stone, bark, meshgen.Tube(3+2*forks, 2+forks, func(t float32) (vec, float32) {
		return curve.Spline(t, from, bend, tip), radius * (0.62 + 0.38*(1-t)*(1-t))
	}))
	if forks == 0 {
		tint := vecmath.Lerp3(green, autumn, 0.45+s.jitter(0.45))
		for range 80 {
			out := s.scatter(1).Normalize()
			s.sprig(vecmath.Lerp3(from, tip, 0.55+s.jitter(0.65)).Add(out.Mul(0.35+s.jitter(0.2))), out.Add(vec{0, 0.7, 0}), s.scatter(1), 0.42, tint)
		}
		return
	}
	for i := range 3 {
		turns := float32(i)/3 + 0.17*float32(forks) + s.jitter(0.08)
		heading := reach.Normalize().Add(vec{curve.Sin(turns), s.jitter(0.5), curve.Cos(turns)}.Mul(0.35 + 0.25*float32(i)))
		s.branch(vecmath.Lerp3(bend, tip, 0.9), heading.Normalize().Mul(reach.Len()*(0.68+s.jitter(0.12))), 0.58*radius, forks-1)
	}
}

func (s site) shrub(radius float32, sprigs int) {
	for range sprigs {
		out := s.scatter(1).Normalize()
		out[1] = vecmath.Abs(out[1])
		s.sprig(out.Mul(radius*0.45), out.Add(s.scatter(0.8)).Add(vec{0, 0.3, 0}), out.Add(vec{0, 0.5, 0}), min(1.3*radius, 0.32), green)
	}
}

func (s site) pot() {
	s.piece(s.stone, terracotta, meshgen.Lathe(12, []vec2{{0, 0.42}, {0.22, 0.42}, {0.23, 0.5}, {0.28, 0.49}, {0.24, 0.42}, {0.27, 0.28}, {0.16, 0}}...))
	s.at(0, 0.48, 0).scaled(1, 1.4, 1).shrub(0.42, 60)
}

// ivy hangs down a wall from the frame's origin, longest in the middle.
func (s site) ivy(halfWidth, drop float32) {
	for x := -halfWidth; x < halfWidth; x += 0.07 {
		length := drop * curve.Bell(x, 0.7*halfWidth) * (0.6 + s.jitter(0.4))
		for y := float32(0); y < length; y += 0.09 {
			at := vec{x + 0.08*curve.Sin(y+3*x), -y, 0.06}.Add(s.scatter(0.05))
			s.sprig(at, vec{0, 0.3, 1}.Add(s.scatter(0.5)), vec{s.jitter(1.2), -1, 0}, 0.33, vecmath.Lerp3(evergreen, green, y/length))
		}
	}
}

func (s site) cypress() {
	const height = 8
	girth := func(t float32) float32 { return 1.7 * curve.Sqrt(t) * (1 - t) }
	s.put(s.stone, vec{0.02, 0.035, 0.015}, meshgen.Tube(6, 6, func(t float32) (vec, float32) { return vec{0, t * height, 0}, girth(t) }))
	for i := range 300 {
		t, out := float32(i)/310, vec{curve.Sin(0.382 * float32(i)), 0, curve.Cos(0.382 * float32(i))}
		s.sprig(out.Mul(girth(t)).Add(vec{0, t * height, 0}), out.Add(s.scatter(0.5)).Sub(vec{0, 0.2, 0}), vec{0, 1, 0}, 0.7, evergreen.Mul(0.7))
	}
}
