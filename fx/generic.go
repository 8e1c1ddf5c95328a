package fx

import (
	"cmp"

	"github.com/keel/keel/fx/kernel"
)

// program is what an effect does to a particle in its life, in the units of a step and of a sprite.
// The generic block interprets it, and the compilers write it out as Go and as AVX2. All do the same
// arithmetic in the same order.
type program struct {
	gravity, drag, size, streak spline
	color                       [4]spline
	life, scale                 Range
	local, collide              bool
	// feelsAir says that the air may move, and matters.
	feelsAir, turbulent, windy bool
	eddy                       float32 // The turbulence, for each step of a 10-bit number.
}

func newProgram(e *Effect) *program {
	p := &program{
		gravity: e.Gravity.spline(0, kernel.StepSeconds, 0), drag: e.Drag.spline(0, kernel.StepSeconds, 0),
		size: e.Size.spline(0.1, 1, 0), streak: e.Streak.spline(0, 1, 0),
		life: e.life(), scale: cmp.Or(e.Scale, Range{1, 1}), local: e.Local, collide: e.Collide,
	}
	for i, channel := range [...]Curve{e.Color[0], e.Color[1], e.Color[2], e.Opacity} {
		p.color[i] = channel.spline(1, 65535, 0.5) // The half rounds, and keeps rounding errors in range.
	}
	p.feelsAir = !p.drag.isZero() && (!e.NoWind || e.Turbulence > 0)
	p.turbulent = p.feelsAir && e.Turbulence > 0
	p.windy, p.eddy = !e.NoWind, e.Turbulence/512
	return p
}

// genericBlock plays any effect.
type genericBlock struct {
	*program
	particles []kernel.Birth
}

func (p *program) newBlock(capacity int) kernel.Block {
	return &genericBlock{p, make([]kernel.Birth, 0, capacity)}
}

func (b *genericBlock) Add(birth *kernel.Birth) { b.particles = append(b.particles, *birth) }
func (b *genericBlock) Clear()                  { b.particles = b.particles[:0] }

func (b *genericBlock) Step(s *kernel.Step) int {
	alive := 0
	for i := range b.particles {
		p := &b.particles[i]
		if p.Age += p.Aging; p.Age >= 1 {
			continue
		}
		if s.Air != nil {
			p.AirX, p.AirY, p.AirZ = s.Air(p.X, p.Y, p.Z, p.Seed)
		}
		fall := b.gravity.at(p.Age)
		p.VX, p.VY, p.VZ = p.VX+s.DownX*fall, p.VY+s.DownY*fall, p.VZ+s.DownZ*fall
		if drag := b.drag.at(p.Age); drag != 0 {
			pull := drag / (1 + drag) // Implicit, and so stable however strong.
			p.VX, p.VY, p.VZ = p.VX+(p.AirX-p.VX)*pull, p.VY+(p.AirY-p.VY)*pull, p.VZ+(p.AirZ-p.VZ)*pull
		}
		p.X, p.Y, p.Z = p.X+p.VX*kernel.StepSeconds, p.Y+p.VY*kernel.StepSeconds, p.Z+p.VZ*kernel.StepSeconds
		if b.collide {
			x, y, z := p.X, p.Y, p.Z
			if m := &s.ToWorld; b.local {
				x, y, z = m.Row(0, x, y, z, 1), m.Row(1, x, y, z, 1), m.Row(2, x, y, z, 1)
			}
			if s.Ground.Covers(x, y, z) {
				continue
			}
		}
		if alive != i {
			b.particles[alive] = *p
		}
		alive++
	}
	b.particles = b.particles[:alive]
	return alive
}

func (b *genericBlock) Draw(v *kernel.View, sprites []Sprite) {
	sprites = sprites[:len(b.particles)]
	for i := range b.particles {
		p, out := &b.particles[i], &sprites[i]
		t := p.Age + p.Aging*v.Steps
		if t > 1 {
			t = 1
		}
		x, y, z := p.X+p.VX*v.Seconds, p.Y+p.VY*v.Seconds, p.Z+p.VZ*v.Seconds
		size, streak := b.size.at(t)*p.Scale, b.streak.at(t)
		sx, sy, sz := p.VX*streak, p.VY*streak, p.VZ*streak
		if m := &v.ToWorld; b.local {
			x, y, z = m.Row(0, x, y, z, 1), m.Row(1, x, y, z, 1), m.Row(2, x, y, z, 1)
			sx, sy, sz = m.Row(0, sx, sy, sz, 0), m.Row(1, sx, sy, sz, 0), m.Row(2, sx, sy, sz, 0)
			size *= v.Scale
		}
		out.Position[0], out.Position[1], out.Position[2], out.Size = x, y, z, size
		out.Streak[0], out.Streak[1], out.Streak[2] = sx, sy, sz
		out.Color[0], out.Color[1] = uint16(b.color[0].at(t)), uint16(b.color[1].at(t))
		out.Color[2], out.Color[3] = uint16(b.color[2].at(t)), uint16(b.color[3].at(t))
	}
}
