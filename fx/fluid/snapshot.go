package fluid

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// TrailBits is the width of each kind's counter in [Cell.Trails].
const TrailBits = 5

const freshTrail = 1<<TrailBits - 1

// freshTrails has full counters for each set of kinds.
var freshTrails = func() (all [1 << kinds]uint32) {
	for set := range all {
		for k := range kinds {
			all[set] |= uint32(set>>k&1) * freshTrail << (k * TrailBits)
		}
	}
	return all
}()

func (f *Fluid) fadeTrails() {
	for i := range f.cells {
		c := &f.cells[i]
		fading := c.trails &^ freshTrails[c.kinds]
		for k := 0; fading != 0; k, fading = k+1, fading>>TrailBits {
			if fading&freshTrail != 0 {
				c.trails -= 1 << (k * TrailBits)
				f.revision++
			}
		}
	}
}

// Snapshot is a fluid as a renderer needs it.
type Snapshot struct {
	// Cells are in rows from the bottom, each CellSize metres wide. The outermost ring is empty,
	// and lies outside the box.
	Cells         []Cell
	Columns, Rows int
	CellSize      float32
	// Particles are in the order of their cells.
	Particles []Particle
	// Kinds has bit k set if any cell has a trail of Kind k.
	Kinds uint8
	// Glow is as in [Options].
	Glow float32

	of       *Fluid
	revision uint64
}

// Cell is a square of the grid.
type Cell struct {
	// First is the index of its first particle. The next cell's ends them.
	First uint32
	// Trails has a counter for each Kind, lowest first. It is full while the cell holds that
	// kind, and then drops by one in each step.
	Trails uint32
}

// Particle is a drop, a puff or a stone.
type Particle struct {
	Position, Velocity mgl32.Vec2
	Celsius            float32
	Kind               Kind
	// Grain is a random number that it keeps for life, for a texture that moves with it.
	Grain uint8
}

// Snapshot brings s up to date in its own memory, and reports whether the fluid had changed.
func (f *Fluid) Snapshot(s *Snapshot) (changed bool) {
	if s.of == f && s.revision == f.revision {
		return false
	}
	*s = Snapshot{
		Cells: slices.Grow(s.Cells[:0], len(f.cells)), Columns: f.columns, Rows: f.rows, CellSize: f.cellSize,
		Particles: slices.Grow(s.Particles[:0], f.count), Glow: f.options.Glow, of: f, revision: f.revision,
	}
	trails, speed := uint32(0), f.speedUnit()
	for cell := range f.cells {
		s.Cells = append(s.Cells, Cell{uint32(len(s.Particles)), f.cells[cell].trails})
		trails |= f.cells[cell].trails
		own := f.in(int32(cell))
		for i := range own {
			p := &own[i]
			s.Particles = append(s.Particles, Particle{
				mgl32.Vec2{(p.x - 1) * f.cellSize, (p.y - 1) * f.cellSize}, mgl32.Vec2{p.vx * speed, p.vy * speed}, p.celsius, p.kind, p.grain,
			})
		}
	}
	for k := range kinds {
		s.Kinds |= uint8(oneIf(trails&freshTrails[1<<k] != 0)) << k
	}
	return true
}
