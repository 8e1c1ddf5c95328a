package figure

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// A stride is two steps.
const strideMetres, strideSeconds = 1.2, 1.25

// Patrol sets a [Guard] walking around the origin, clockwise from above, in the given number
// of strides. He sets out from a bearing in turns: 0 is +Z, and a quarter is +X.
func Patrol(s *scene.Scene, guard *scene.Mesh, strides int, bearing float32, shadows scene.Shadows) {
	root := s.Add(scene.Node{Name: "patrol", Shadows: shadows})
	radius := float32(strides) * strideMetres / (2 * math.Pi)
	round := curve.Track(root, float32(strides)*strideSeconds, 8*strides, func(phase float32) (vec, mgl32.Quat) {
		phase = bearing - phase
		return vec{radius * curve.Sin(phase), 0, radius * curve.Cos(phase)}, curve.Turn(0, 360*phase-90, 0)
	})
	s.Animations = append(s.Animations, scene.Animation{Name: "patrol", Tracks: []scene.Track{round}})
	rig(s, root, guard, "walk", strideSeconds, walk)
}

// Post stands a [Guard] at a place, where he shifts his weight and looks about.
func Post(s *scene.Scene, guard *scene.Mesh, place mgl32.Mat4, shadows scene.Shadows) {
	rig(s, s.Add(scene.Node{Name: "sentry", Transform: place, Shadows: shadows}), guard, "watch", 10, watch)
}

func walk(phase float32) (p pose) {
	const stance = 0.6 // The share of a stride for which a foot is down.
	swing := curve.Cos(phase)
	p.shift = vec{0.012 * curve.Sin(phase), -0.028 - 0.023*curve.Cos(2*phase-0.04), 0}
	p.angles[chest], p.angles[neck] = vec{3, 5 * swing, 0}, vec{-2, -4*swing - 8, 0}
	p.angles[cloak], p.angles[hem] = vec{2 + 2*curve.Sin(2*phase), -4 * swing, 2 * swing}, vec{5 + 4*curve.Sin(2*phase-0.25), 0, 4 * curve.Sin(phase)}
	p.angles[shoulder], p.angles[elbow] = vec{16 * swing, 0, 9}, vec{-22 + 9*swing, 0, 0}
	p.angles[shoulder+right], p.angles[elbow+right] = vec{-8 - 3*swing, -10, -7}, vec{-90, 0, 0}
	for i, side := range [...]joint{0, right} {
		t := float32(math.Mod(float64(phase)+float64(i)/2, 1))
		// While the foot is down it moves back exactly as fast as the body goes forward.
		forward := 0.3 + strideMetres*(vecmath.Smoothstep(stance-0.04, 1, t)-t)
		heel := vecmath.Smoothstep(0.38, 0.64, t) * vecmath.Smoothstep(0.95, 0.66, t)
		toe := vecmath.Smoothstep(0.1, 0, t) + vecmath.Smoothstep(0.85, 1, t)
		p.plant(side, forward, 0.11*heel+0.012*toe, 42*heel-14*toe)
	}
	return p
}

func watch(phase float32) (p pose) {
	breath, look := curve.Sin(3*phase), vecmath.Smoothstep(-0.5, 0.5, curve.Sin(phase))*2-1
	p.shift = vec{0, -0.006, 0.008 * curve.Sin(phase)}
	p.angles[chest], p.angles[neck] = vec{breath, 4 * look, 0}, vec{-breath, 24 * look, 0}
	p.angles[hem] = vec{2 * curve.Sin(4*phase), 0, breath}
	p.angles[shoulder], p.angles[elbow] = vec{4, 0, 9}, vec{-20, 0, 0}
	p.angles[shoulder+right], p.angles[elbow+right] = vec{-4 - breath, -25, -3}, vec{-86, 0, 0}
	p.plant(0, 0.07, 0, 0)
	p.plant(right, -0.04, 0, 0)
	p.angles[thigh][1], p.angles[thigh][2], p.angles[thigh+right][1], p.angles[thigh+right][2] = 14, 3, -14, -3
	return p
}

// plant bends a leg, whose two bones are of one length, to put its ankle ahead of and above its
// bind place, with the foot at the given pitch.
func (p *pose) plant(side joint, forward, lift, pitch float32) {
	leg := bones[thigh].at[1] - bones[ankle].at[1]
	ahead, down := float64(forward-p.shift[2]), float64(leg+p.shift[1]-lift)
	aim := mgl32.RadToDeg(float32(math.Atan2(ahead, down)))
	bend := mgl32.RadToDeg(float32(math.Acos(min(math.Hypot(ahead, down)/float64(leg), 1))))
	p.angles[thigh+side][0], p.angles[knee+side][0], p.angles[ankle+side][0] = -aim-bend, 2*bend, pitch+aim-bend
}
