package windfield

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// The shape of a shelter.
const (
	// Side is the number of cells along each side.
	Side = 256
	// Headings is how many directions a lee is worked out for. The first is +X, and they turn toward +Z.
	Headings = 8
	// Stillest is the share of the wind that is left deep in a lee.
	Stillest = 0.12
	// LeeLength is how far a lee reaches, in heights of what casts it.
	LeeLength = 5

	nothing = -1e30 // The height of an empty cell.
)

// Shelter is geometry seen from above: the height of each cell, and of the lee over it for each heading.
type Shelter struct {
	grid    Grid
	heights []float32
	lees    [][Headings]float32
}

// Grid places a shelter's cells in the world.
type Grid struct {
	// X and Z are the least corner.
	X, Z, CellsPerMetre float32
	// Fade is one over the depth in which the wind dies down, below a lee's surface.
	Fade float32
	// Top is the height of the highest cell.
	Top float32
}

// Grid returns where the cells lie.
func (s *Shelter) Grid() Grid { return s.grid }

// Heights returns the top of the geometry in each cell, in rows along X.
func (s *Shelter) Heights() []float32 { return s.heights }

// Lees returns the top of the still air in each cell.
func (s *Shelter) Lees() [][Headings]float32 { return s.lees }

// NewShelter surveys the square around the X and Z of two corners.
func NewShelter(a, b mgl32.Vec3, triangles iter.Seq[[3]mgl32.Vec3]) *Shelter {
	width := max(mgl32.Abs(b[0]-a[0]), mgl32.Abs(b[2]-a[2]), 1)
	s := &Shelter{
		grid:    Grid{X: (a[0] + b[0] - width) / 2, Z: (a[2] + b[2] - width) / 2, CellsPerMetre: Side / width, Fade: 1 / max(width/Side, 0.5), Top: nothing},
		heights: make([]float32, Side*Side), lees: make([][Headings]float32, Side*Side),
	}
	for i := range s.heights {
		s.heights[i] = nothing
	}
	if triangles != nil {
		for t := range triangles {
			s.raise(t)
		}
	}
	for heading, step := range [Headings][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}} {
		s.sweep(heading, step[0], step[1])
	}
	return s
}

// raise lifts each cell that a triangle touches to the highest point of the part within it, so
// that even a wall of no thickness leaves no gap.
func (s *Shelter) raise(t [3]mgl32.Vec3) {
	for i, p := range t {
		t[i] = mgl32.Vec3{(p[0] - s.grid.X) * s.grid.CellsPerMetre, p[1], (p[2] - s.grid.Z) * s.grid.CellsPerMetre}
		if sum := t[i].LenSqr(); !vecmath.Finite(sum) {
			return
		}
	}
	var strip, piece, scratch [8]mgl32.Vec3 // Four cuts leave at most seven corners.
	firstZ, lastZ := cellsUnder(t[:], 2)
	for z := firstZ; z <= lastZ; z++ {
		row := cut(strip[:0], cut(scratch[:0], t[:], 2, float32(z), 1), 2, float32(z+1), -1)
		firstX, lastX := cellsUnder(row, 0)
		for x := firstX; x <= lastX; x++ {
			for _, p := range cut(piece[:0], cut(scratch[:0], row, 0, float32(x), 1), 0, float32(x+1), -1) {
				s.heights[z*Side+x], s.grid.Top = max(s.heights[z*Side+x], p[1]), max(s.grid.Top, p[1])
			}
		}
	}
}

func cellsUnder(polygon []mgl32.Vec3, axis int) (first, last int) {
	low, high := float32(Side), float32(-1)
	for _, p := range polygon {
		low, high = min(low, p[axis]), max(high, p[axis])
	}
	return int(max(low, 0)), int(math.Floor(float64(min(high, Side-1))))
}

// cut appends the part of a polygon that lies on one side of a plane across an axis.
func cut(kept, polygon []mgl32.Vec3, axis int, at, side float32) []mgl32.Vec3 {
	for i, p := range polygon {
		q := polygon[(i+1)%len(polygon)]
		here, next := (p[axis]-at)*side, (q[axis]-at)*side
		if here >= 0 {
			kept = append(kept, p)
		}
		if here*next < 0 {
			kept = append(kept, p.Add(q.Sub(p).Mul(here/(here-next))))
		}
	}
	return kept
}

// sweep goes downwind. Each cell takes the lee of the one before it, a little lower.
func (s *Shelter) sweep(heading, dx, dz int) {
	drop := float32(math.Hypot(float64(dx), float64(dz))) / s.grid.CellsPerMetre / LeeLength
	downwind := func(i, step int) int {
		if step < 0 {
			return Side - 1 - i
		}
		return i
	}
	for i := range Side * Side {
		x, z := downwind(i%Side, dx), downwind(i/Side, dz)
		lee := s.heights[z*Side+x]
		if uint(x-dx) < Side && uint(z-dz) < Side {
			lee = max(lee, s.lees[(z-dz)*Side+x-dx][heading]-drop)
		}
		s.lees[z*Side+x][heading] = lee
	}
}

// openness is the share of the wind that reaches a point. As with a shadow map, it is the
// outcomes that are filtered, and not the heights.
func (s *Shelter) openness(x, y, z float32, heading int, turn float32) float32 {
	if s == nil || y >= s.grid.Top {
		return 1
	}
	u, v := (x-s.grid.X)*s.grid.CellsPerMetre-0.5, (z-s.grid.Z)*s.grid.CellsPerMetre-0.5
	if inside := u >= 0 && u < Side-1 && v >= 0 && v < Side-1; !inside {
		return 1
	}
	column, row := int(u), int(v)
	u, v = u-float32(column), v-float32(row)
	var depth float32
	for corner, weight := range [4]float32{(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v} {
		lee := &s.lees[(row+corner>>1)*Side+column+corner&1]
		a, b := vecmath.Saturate((lee[heading%Headings]-y)*s.grid.Fade), vecmath.Saturate((lee[(heading+1)%Headings]-y)*s.grid.Fade)
		depth += weight * (a + (b-a)*turn)
	}
	return 1 - (1-Stillest)*depth
}
