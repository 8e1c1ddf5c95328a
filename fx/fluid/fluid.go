package fluid

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Options describe a fluid's box. Only Size is needed.
type Options struct {
	// Size is its width and height.
	Size mgl32.Vec2
	// Spacing is the distance between particles at rest, from 0.01 to 10. Zero means 0.1.
	// A cell of the grid is twice as wide.
	Spacing float32
	// SteamSeconds is about how long steam lasts, as it loses heat to the air and falls as rain.
	// With zero, no heat leaves the box.
	SteamSeconds float32
	// Glow is what the brightest channel of lava gives off at 1200 °C, in cd/m². Zero means 3.
	Glow float32
	// Springs are added before every step, wherever there is room.
	Springs []Body
	// Drains are emptied before every step.
	Drains []Shape
}

const (
	mostCells   = 1 << 17
	longestSide = 1024 // In cells. Further out, a float32 is too coarse for a tick's motion.
)

// Fluid is a box of particles. It is for one goroutine at a time.
//
// Inside, lengths are in cells and times are in ticks, of which a step has a few.
type Fluid struct {
	options  Options
	cellSize float32 // In metres.
	ticks    int     // In a step.
	gravity  float32
	corner   mgl32.Vec2 // The upper right one. The lower left is at 1, 1.

	grid
	walls walls
	clock clock

	// plain turns off sleep and every shorter path, as a reference for tests.
	plain    bool
	born     uint32
	revision uint64
	working  []int32 // The cells of the present loop.
	loops    struct{ press, push, move, conduct, absorb func(first, end int) }
}

// New returns an empty box.
func New(o Options) (*Fluid, error) {
	o.Spacing, o.Glow = cmp.Or(o.Spacing, 0.1), cmp.Or(o.Glow, 3)
	o.Springs, o.Drains = slices.Clone(o.Springs), slices.Clone(o.Drains)
	if err := o.check(); err != nil {
		return nil, err
	}
	// A finer fluid falls through more cells in a second, so it needs more ticks to stay as stiff.
	f := &Fluid{options: o, cellSize: 2 * o.Spacing, ticks: int(math.Ceil(math.Sqrt(1.6/float64(o.Spacing)) - 1e-3))}
	f.gravity = 9.81 / f.speedUnit() / float32(f.ticks*stepsPerSecond)
	f.corner = f.toCells(o.Size)
	f.grid = newGrid(int(f.corner[0]-margin)+2, int(f.corner[1]-margin)+2)
	f.loops.press, f.loops.push, f.loops.move = f.overCells(f.computePressure), f.overCells(f.push), f.overCells(f.move)
	f.loops.conduct, f.loops.absorb = f.overCells(f.conduct), f.overCells(f.absorb)
	return f, f.SetWalls()
}

func (o *Options) check() error {
	columns, rows := o.Size[0]/o.Spacing/2, o.Size[1]/o.Spacing/2
	switch {
	case !(o.Spacing >= 0.01 && o.Spacing <= 10):
		return fmt.Errorf("fluid: the spacing is %g; it takes 0.01 to 10", o.Spacing)
	case !(columns >= 1 && rows >= 1):
		return fmt.Errorf("fluid: the size is %g by %g; each side must be at least twice the spacing of %g", o.Size[0], o.Size[1], o.Spacing)
	case columns > longestSide || rows > longestSide || columns*rows > mostCells:
		return fmt.Errorf("fluid: it would have %.0f by %.0f cells, and may have %d on a side and %d in all; widen the spacing", columns, rows, longestSide, mostCells)
	case !(o.SteamSeconds >= 0):
		return fmt.Errorf("fluid: steam lasts %g seconds; that must be 0 or more", o.SteamSeconds)
	case !(o.Glow >= 0 && o.Glow <= 1e9):
		return fmt.Errorf("fluid: the glow is %g; it takes 0 to 1e9", o.Glow)
	}
	for _, b := range o.Springs {
		if err := b.check(); err != nil {
			return err
		}
	}
	return checkShapes(o.Drains...)
}

// Size returns the width and height of the box.
func (f *Fluid) Size() mgl32.Vec2 { return f.options.Size }

// speedUnit is a cell a tick, in m/s.
func (f *Fluid) speedUnit() float32 { return f.cellSize * float32(f.ticks*stepsPerSecond) }

func (f *Fluid) toCells(metres mgl32.Vec2) mgl32.Vec2 {
	return mgl32.Vec2{metres[0]/f.cellSize + 1, metres[1]/f.cellSize + 1}
}
