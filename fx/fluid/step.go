package fluid

import (
	"math"

	"github.com/keel/keel/internal/base/parallel"
)

const (
	stepsPerSecond = 60
	// longestRun is the most steps in one call of RunTo.
	longestRun = 60 * stepsPerSecond
	// cellsPerTask is about 30 µs of work, for which it pays to wake a thread.
	cellsPerTask = 64
)

// clock is how far a fluid has run, and what it takes to go back.
type clock struct {
	set, begun bool
	start, now int64
	beginning  []particle
}

// RunTo simulates up to a time, in steps of 1/60 s. The first call only sets the fluid's clock.
// A scene calls it for its own fluids.
//
// To go back, it starts again from the particles that it had before its first step, and forgets
// what was added or removed since. One call simulates a minute at the most, and skips the rest.
func (f *Fluid) RunTo(seconds float64) {
	if !(math.Abs(seconds) < 1e15) {
		return
	}
	c, target := &f.clock, int64(math.Floor(seconds*stepsPerSecond+0.01)) // The slack absorbs a clock's rounding.
	if !c.set {
		c.set, c.start, c.now = true, target, target
	}
	if target = max(target, c.start); target < c.now {
		f.rewind()
	}
	if !c.begun && target > c.now {
		c.begun, c.beginning = true, make([]particle, 0, f.count)
		for cell := range f.cells {
			c.beginning = append(c.beginning, f.in(int32(cell))...)
		}
		f.rewind() // So that the first run starts exactly as later ones do.
	}
	for c.now = max(c.now, target-longestRun); c.now < target; c.now++ {
		f.step()
	}
}

func (f *Fluid) rewind() {
	for i := range f.cells {
		f.cells[i] = cell{walls: f.cells[i].walls, restless: patience}
	}
	f.count, f.born, f.clock.now = 0, uint32(len(f.clock.beginning)), f.clock.start
	for i := range f.clock.beginning {
		p := &f.clock.beginning[i]
		f.put(f.cellAt(p.x, p.y), p)
	}
	f.revision++
}

func (f *Fluid) step() {
	for _, s := range f.options.Drains {
		f.Remove(s)
	}
	for _, b := range f.options.Springs {
		f.fill(b)
	}
	f.fadeTrails()
	for range f.ticks {
		f.working = f.working[:0]
		for i := range f.cells {
			if c := &f.cells[i]; c.count > 0 && (f.plain || c.restless > 0 && c.kinds&^solids != 0) {
				f.working = append(f.working, int32(i))
			}
		}
		if len(f.working) == 0 {
			break
		}
		f.run(f.loops.press, f.loops.push, f.loops.move)
		f.updateSleep()
		f.spread()
	}
	f.working = f.working[:0]
	for i := range f.cells {
		if f.cells[i].count > 0 && f.needsHeat(int32(i)) {
			f.working = append(f.working, int32(i))
		}
	}
	f.run(f.loops.conduct, f.loops.absorb)
	f.spread()
}

// overCells makes the body of a parallel loop over the working cells.
func (f *Fluid) overCells(each func(cell int32)) func(first, end int) {
	return func(first, end int) {
		for _, cell := range f.working[first:end] {
			each(cell)
		}
	}
}

func (f *Fluid) run(loops ...func(first, end int)) {
	for _, loop := range loops {
		parallel.For(len(f.working), cellsPerTask, loop)
	}
	f.revision += uint64(oneIf(len(f.working) > 0))
}

// updateSleep brings the working cells a tick closer to sleep, and stops the particles of those that reach it.
func (f *Fluid) updateSleep() {
	if f.plain {
		return
	}
	for _, cell := range f.working {
		c := &f.cells[cell]
		if c.restless--; c.restless == 0 && !c.stirred {
			own := f.in(cell)
			for i := range own {
				own[i].vx, own[i].vy = 0, 0
			}
		}
	}
}

// spread does what reaches from one cell into another, on one core and so in one order.
func (f *Fluid) spread() {
	for _, cell := range f.working {
		c := &f.cells[cell]
		if c.stirred {
			f.wake(cell)
		}
		if c.spilled {
			f.rebin(cell)
		}
		c.stirred, c.spilled = false, false
	}
}
