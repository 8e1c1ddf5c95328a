package fluid

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Body is a shape that is full of one kind.
type Body struct {
	Kind  Kind
	Shape Shape
	// Velocity is in m/s. Rock and ice have none.
	Velocity mgl32.Vec2
	// Celsius is its temperature. Zero means 20 for water and rock, 1200 for lava, -30 for ice and 110 for steam.
	Celsius float32
}

func (b *Body) check() error {
	if b.Kind >= kinds {
		return fmt.Errorf("fluid: there is no %v", b.Kind)
	}
	if m := &propertiesOf[b.Kind]; b.Celsius != 0 && !(b.Celsius >= m.coldest && b.Celsius <= m.hottest) {
		return fmt.Errorf("fluid: %v cannot be at %g °C; it takes %g to %g", b.Kind, b.Celsius, m.coldest, m.hottest)
	}
	if !(b.Velocity.Len() < 1e9) {
		return fmt.Errorf("fluid: the velocity %v is not finite", b.Velocity)
	}
	return checkShapes(b.Shape)
}

// Add fills the part of a body that is in the box, and free of walls and of other particles.
// It returns how many it added.
func (f *Fluid) Add(b Body) (int, error) {
	if err := b.check(); err != nil {
		return 0, err
	}
	return f.fill(b), nil
}

// New particles stand on a hexagonal lattice, with four to a cell.
const latticeX, latticeY = 0.5373, 0.4653

func (f *Fluid) fill(b Body) (added int) {
	m, r := &propertiesOf[b.Kind], f.region(b.Shape)
	p := particle{kind: b.Kind, celsius: cmp.Or(b.Celsius, m.usual)}
	if p.heat = m.heatAt(p.celsius); !b.Kind.solid() {
		p.vx, p.vy = b.Velocity.Mul(min(1/f.speedUnit(), fastest/b.Velocity.Len())).Elem()
	}
	f.cellsNear(&r, 0, func(cell int32) {
		left, bottom := float64(int(cell)%f.columns), float64(int(cell)/f.columns)
		for row := math.Ceil((bottom - 1.28) / latticeY); 1.28+row*latticeY < bottom+1; row++ {
			shift := math.Mod(row, 2) / 2
			for column := math.Ceil(left/latticeX - shift); (column+shift)*latticeX < left+1; column++ {
				if p.x, p.y = float32((column+shift)*latticeX), float32(1.28+row*latticeY); r.holds(p.x, p.y) && f.spawn(p) {
					added++
				}
			}
		}
	})
	return added
}

// spawn adds a particle near its place, if there is room.
func (f *Fluid) spawn(p particle) bool {
	// A perfect lattice would stand like a crystal. Solids stand close to walls, to leave no crack.
	stray, fromWalls := float32(0.01/128), float32(0.7*cushion)
	if p.kind.solid() {
		stray, fromWalls = 0.07/128, 0.08
	}
	if !f.hasRoom(p.x, p.y, fromWalls) {
		return false
	}
	f.born++
	random := f.born * 0x9e3779b1
	random = (random ^ random>>15) * 0x85ebca77
	random ^= random >> 13
	p.x, p.y, p.grain = p.x+stray*float32(int8(random>>8)), p.y+stray*float32(int8(random>>16)), uint8(random>>24)
	cell := f.cellAt(p.x, p.y)
	if f.cells[cell].count == cellRoom {
		return false
	}
	p.lastX, p.lastY = p.x, p.y
	f.put(cell, &p)
	f.wake(cell)
	f.revision++
	return true
}

func (f *Fluid) hasRoom(x, y, fromWalls float32) bool {
	const closest = 0.39
	if x >= f.corner[0]-margin || y >= f.corner[1]-margin {
		return false
	}
	cell := f.cellAt(x, y)
	for _, step := range &f.around {
		others := f.in(cell + step)
		for i := range others {
			if dx, dy := others[i].x-x, others[i].y-y; dx*dx+dy*dy < closest*closest {
				return false
			}
		}
	}
	return f.walls.clear(f.cells[cell].walls, x, y, fromWalls)
}

// Remove removes the particles in a shape, or only those of some kinds, and returns how many.
// A shape that is not finite holds none.
func (f *Fluid) Remove(in Shape, only ...Kind) (removed int) {
	f.within(in, func(cell int32, place int, p *particle) {
		if len(only) == 0 || slices.Contains(only, p.kind) {
			f.take(cell, place)
			f.wake(cell)
			f.revision++
			removed++
		}
	})
	return removed
}

// Sample is what a shape holds.
type Sample struct {
	// Particles counts them by Kind.
	Particles [kinds]int
	// Velocity, in m/s, and Celsius are their means.
	Velocity mgl32.Vec2
	Celsius  float32
	// Heat is their sum in kJ, latent heat included, as if each were a litre. Ice and rock have none at 0 °C.
	Heat float64
}

// Query sums up the particles in a shape, at a cost that follows its area.
func (f *Fluid) Query(in Shape) (s Sample) {
	var n, vx, vy, celsius float64
	f.within(in, func(_ int32, _ int, p *particle) {
		s.Particles[p.kind]++
		n, vx, vy, celsius, s.Heat = n+1, vx+float64(p.vx), vy+float64(p.vy), celsius+float64(p.celsius), s.Heat+float64(p.heat)
	})
	n = max(n, 1)
	s.Velocity, s.Celsius = mgl32.Vec2{float32(vx / n), float32(vy / n)}.Mul(f.speedUnit()), float32(celsius/n)
	return s
}

// Len returns the number of particles.
func (f *Fluid) Len() int { return f.count }

// within visits the particles in a shape. The visitor may take the one that it is given.
func (f *Fluid) within(s Shape, visit func(cell int32, place int, p *particle)) {
	if checkShapes(s) != nil {
		return
	}
	r := f.region(s)
	f.cellsNear(&r, 0, func(cell int32) {
		for own, i := f.in(cell), int(f.cells[cell].count)-1; i >= 0; i-- {
			if r.holds(own[i].x, own[i].y) {
				visit(cell, i, &own[i])
			}
		}
	})
}
