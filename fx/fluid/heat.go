package fluid

import "github.com/keel/keel/internal/base/vecmath"

// evenWithin is the spread of temperatures, in degrees, below which two cells trade no heat.
const evenWithin = 1

// exchangesHeat reports whether heat flows between two cells. It is symmetric, so none is ever lost.
func (f *Fluid) exchangesHeat(a, b *cell) bool {
	return b.count > 0 && (f.plain || max(a.hottest, b.hottest)-min(a.coldest, b.coldest) > evenWithin)
}

func (f *Fluid) needsHeat(cell int32) bool {
	c := &f.cells[cell]
	for _, step := range &f.around {
		if f.exchangesHeat(c, &f.cells[cell+step]) {
			return true
		}
	}
	return f.options.SteamSeconds > 0 && c.kinds&(1<<Steam) != 0
}

// conduct finds the heat that each of a cell's particles gains in a step.
func (f *Fluid) conduct(cell int32) {
	own := f.in(cell)
	for _, step := range &f.around {
		if !f.exchangesHeat(&f.cells[cell], &f.cells[cell+step]) {
			continue
		}
		others := f.in(cell + step)
		for i := range own {
			p := &own[i]
			with, gain := &conductance[p.kind], float32(0)
			for j := range others {
				o := &others[j]
				dx, dy := o.x-p.x, o.y-p.y
				q := 1 - (dx*dx + dy*dy)
				q += vecmath.Abs(q) // Twice its positive part.
				gain += q * q * with[o.kind] * (o.celsius - p.celsius)
			}
			p.gain += gain / 4
		}
	}
}

// absorb gives a cell's particles their heat, and changes their kinds.
func (f *Fluid) absorb(cell int32) {
	own := f.in(cell)
	for i := range own {
		p := &own[i]
		if p.kind == Steam && f.options.SteamSeconds > 0 {
			unevenly := 0.5 + float32(p.grain)/255 // Or a cloud would fall all at once.
			p.gain -= boiling / max(f.options.SteamSeconds*unevenly*stepsPerSecond, 2)
		}
		was := p.kind
		p.heat, p.gain = p.heat+p.gain, 0
		if p.kind, p.celsius = phase(was, p.heat); p.kind != was {
			f.cells[cell].stirred = true
			if p.kind.solid() {
				p.vx, p.vy = 0, 0
			}
		}
	}
	f.summarize(cell)
}
