package fluid

import (
	"math/bits"

	"github.com/keel/keel/internal/base/vecmath"
)

// A weakly compressible particle fluid, with the kernels of Clavet et al. (2005). In each of a
// tick's three loops a cell writes only its own particles, and only what that loop does not read
// of others. So cells may run in any order.
const (
	restDensity = 1.3
	stiffness   = 0.2
	// repulsion keeps particles from pairing up, and damping takes the energy out of sound.
	repulsion = 0.003
	damping   = 0.06
	fastest   = 0.4

	// A cell sleeps once, for patience ticks, no particle in or beside it has gone further than
	// stillWithin, or had its pressure change by more than that of about a cell of water.
	patience     = 120
	stillWithin  = 0.1
	steadyWithin = 0.0015
)

// computePressure finds the neighbours and the pressure of a cell's particles.
func (f *Fluid) computePressure(cell int32) {
	var xs, ys [128]float32
	var names, found [128]uint8
	candidates := 0
	for i, step := range &f.around {
		others := f.in(cell + step)
		for place := range others {
			xs[candidates&127], ys[candidates&127], names[candidates&127] = others[place].x, others[place].y, uint8(i<<4|place)
			candidates++
		}
	}
	own := f.in(cell)
	for i := range own {
		p, n := &own[i], 0
		x, y := p.x, p.y
		for j := range xs[:candidates] { // Without a branch, which would be a guess.
			dx, dy := xs[j]-x, ys[j]-y
			found[n&127] = uint8(j)
			n += oneIf(dx*dx+dy*dy < 1)
		}
		density, nears := float32(0), 0
		for _, j := range found[:n] {
			if name := names[j&127]; name != uint8(4<<4|i) {
				dx, dy := xs[j&127]-x, ys[j&127]-y
				q := 1 - vecmath.Sqrt(dx*dx+dy*dy)
				density += q * q
				p.near[nears], nears = name, min(nears+1, mostNear)
			}
		}
		m := &propertiesOf[p.kind]
		p.pressure, p.nears = max(stiffness*(density-m.density), -m.cohesion), uint8(nears)
		if p.kind == Steam {
			p.pressure *= steamSoftness
		}
	}
}

// steamSoftness lets steam be squeezed into bubbles.
const steamSoftness = 0.03

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// push finds the next velocities of a cell's particles.
func (f *Fluid) push(cell int32) {
	own, around := f.in(cell), f.kindsAround(cell)
	unmixed := !f.plain && bits.OnesCount8(around) == 1
	for i := range own {
		p := &own[i]
		if p.kind.solid() {
			continue
		}
		m := &propertiesOf[p.kind]
		var ax, ay float32
		if unmixed {
			ax, ay = f.pushOfLikes(cell, p, m.viscosity)
		} else {
			ax, ay = f.pushOfAny(cell, p, m.viscosity)
		}
		vx, vy := (p.vx+ax)*(1-m.drag), (p.vy+ay-f.gravity*m.weight)*(1-m.drag)
		if speed2 := vx*vx + vy*vy; speed2 > fastest*fastest {
			slower := fastest / vecmath.Sqrt(speed2)
			vx, vy = vx*slower, vy*slower
		}
		p.nextX, p.nextY = f.walls.collide(f.cells[cell].walls, p.x, p.y, vx, vy)
		if (f.plain || around&solids != 0) && f.slipsIntoSolid(cell, p) {
			p.nextX, p.nextY = 0, 0
		}
	}
}

// pushOfLikes is pushOfAny where all the neighbours are of the particle's own kind.
func (f *Fluid) pushOfLikes(cell int32, p *particle, viscosity float32) (ax, ay float32) {
	for _, name := range p.near[:p.nears] {
		o := &f.particles[cell*cellRoom+f.reach[name]]
		dx, dy, dvx, dvy := o.x-p.x, o.y-p.y, o.vx-p.vx, o.vy-p.vy
		q, pull := pair(dx, dy, dvx, dvy, p.pressure+o.pressure)
		ax, ay = ax+q*(pull*dx+viscosity*dvx), ay+q*(pull*dy+viscosity*dvy)
	}
	return ax, ay
}

func (f *Fluid) pushOfAny(cell int32, p *particle, ownViscosity float32) (ax, ay float32) {
	for _, name := range p.near[:p.nears] {
		o := &f.particles[cell*cellRoom+f.reach[name]]
		pressure, viscosity := p.pressure+o.pressure, min(ownViscosity, propertiesOf[o.kind].viscosity)
		if o.kind.solid() { // It pushes back as hard as it is pushed, and never pulls.
			pressure, viscosity = 2*max(p.pressure, 0), propertiesOf[o.kind].viscosity
		}
		dx, dy, dvx, dvy := o.x-p.x, o.y-p.y, o.vx-p.vx, o.vy-p.vy
		q, pull := pair(dx, dy, dvx, dvy, pressure)
		ax, ay = ax+q*(pull*dx+viscosity*dvx), ay+q*(pull*dy+viscosity*dvy)
	}
	return ax, ay
}

// slipsIntoSolid reports whether a particle would next come so near a solid one as to pass between two.
func (f *Fluid) slipsIntoSolid(cell int32, p *particle) bool {
	const closest = 0.38
	for _, name := range p.near[:p.nears] {
		if o := &f.particles[cell*cellRoom+f.reach[name]]; o.kind.solid() {
			dx, dy := o.x-p.x, o.y-p.y
			if x, y := dx-p.nextX, dy-p.nextY; x*x+y*y < min(dx*dx+dy*dy, closest*closest) {
				return true
			}
		}
	}
	return false
}

// pair returns how close two particles are, from 0 to 1, and their pull for each unit of distance.
func pair(dx, dy, dvx, dvy, pressure float32) (q, pull float32) {
	r := vecmath.Sqrt(dx*dx + dy*dy + 1e-8)
	q, inverse := 1-r, 1/r
	return q, (damping*(dvx*dx+dvy*dy)*inverse - pressure - repulsion*q) * inverse
}

// move moves a cell's particles, and notes whether any has left it or should wake its neighbours.
func (f *Fluid) move(cell int32) {
	c, own := &f.cells[cell], f.in(cell)
	for i := range own {
		p := &own[i]
		if p.kind.solid() {
			continue
		}
		p.vx, p.vy = p.nextX, p.nextY
		p.x, p.y = min(max(p.x+p.vx, 1), f.corner[0]-margin), min(max(p.y+p.vy, 1), f.corner[1]-margin)
		c.spilled = c.spilled || f.cellAt(p.x, p.y) != cell
		if dx, dy := p.x-p.lastX, p.y-p.lastY; dx*dx+dy*dy > stillWithin*stillWithin || vecmath.Abs(p.pressure-p.lastPressure) > steadyWithin {
			p.lastX, p.lastY, p.lastPressure, c.stirred = p.x, p.y, p.pressure, true
		}
	}
}
