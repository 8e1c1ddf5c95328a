package fx

import (
	"fmt"

	"github.com/keel/keel/internal/data/windfield"
)

// emitAir is [Player.air] for eight particles.
func (c *wideCompiler) emitAir(vector) {
	var air [3]vector
	if c.windy {
		air = c.transformed("Step.FromWorld", c.wind(c.transformed("Step.ToWorld", [3]vector{c.load("X"), c.load("Y"), c.load("Z")}, true)), false)
	} else {
		air = [3]vector{c.number(0), c.number(0), c.number(0)}
	}
	if c.turbulent {
		h := c.op("VPXOR", c.load("Seed"), c.uniform("Step.Salt"))
		for _, factor := range eddyFactors {
			h = c.op("VPMULLD", c.op("VPXOR", h, c.op("VPSRLD $16,", h)), c.bits(factor))
		}
		for i := range air {
			share := c.op("VCVTDQ2PS", c.and(c.op(fmt.Sprintf("VPSRLD $%d,", 22-10*i), h), c.bits(1023)))
			air[i] = c.add(air[i], c.times(c.sub(share, c.number(511.5)), c.eddy))
		}
	}
	for i, axis := range axisNames {
		c.store("Air"+axis, air[i])
	}
}

// wind is [wind.Field.At].
func (c *wideCompiler) wind(p [3]vector) (air [3]vector) {
	open := c.openness(p)
	var waves [4]vector
	for i := range waves {
		cycles := c.add(c.add(c.element("Step.Phase", i), c.mul(p[0], c.element("Step.PerX", i))), c.mul(p[2], c.element("Step.PerZ", i)))
		t := c.and(c.sub(c.add(cycles, cycles), c.add(c.times(c.op("VROUNDPS $1,", cycles), 2), c.number(1))), c.bits(1<<31-1))
		waves[i] = c.sub(c.mul(c.mul(t, t), c.sub(c.number(6), c.times(t, 4))), c.number(1))
	}
	surge := c.add(c.add(c.times(waves[0], 0.45), c.times(waves[1], 0.3)), c.times(waves[2], 0.15))
	along := c.mul(open, c.add(c.number(1), c.mul(c.uniform("Step.Gusts"), surge)))
	aside := c.mul(c.mul(open, c.uniform("Step.Gusts")), c.add(c.times(waves[3], 0.25), c.times(waves[2], 0.1)))
	for i := range air {
		if air[i] = c.mul(c.element("Step.Wind", i), along); i != 1 {
			air[i] = c.add(air[i], c.mul(c.element("Step.Aside", i), aside))
		}
	}
	return air
}

// openness is the shelter's. It reads no lee for a group that is above it or outside it.
func (c *wideCompiler) openness(p [3]vector) vector {
	open, inside := c.number(1), c.less(p[1], c.ground("Top"))
	c.skipUnless(inside, "open")
	var cells, shares [2]vector
	for i, axis := range [...]int{0, 2} {
		u := c.sub(c.mul(c.sub(p[axis], c.ground(axisNames[axis])), c.ground("CellsPerMetre")), c.number(0.5))
		inside = c.and(inside, c.and(c.atLeast(u, c.number(0)), c.less(u, c.number(windfield.Side-1))))
		cells[i] = c.op("VCVTTPS2DQ", u)
		shares[i] = c.sub(u, c.op("VCVTDQ2PS", cells[i]))
	}
	c.skipUnless(inside, "open")
	index := c.op("VPMULLD", c.op("VPADDD", c.op("VPMULLD", cells[1], c.bits(windfield.Side)), cells[0]), c.bits(windfield.Headings))
	depth := c.number(0)
	for corner := range 4 {
		var under [2]vector
		for i := range under {
			c.do("MOVQ " + c.address(fmt.Sprint("Step.Lees+", 8*i)) + ", R8")
			c.do(fmt.Sprintf("ADDQ $%d, R8", 4*windfield.Headings*(corner>>1*windfield.Side+corner&1)))
			under[i] = c.op("VMINPS", c.op("VMAXPS", c.mul(c.sub(c.gather(index, inside), p[1]), c.uniform("Step.Fade")), c.number(0)), c.number(1))
		}
		lee, weights := c.add(under[0], c.mul(c.sub(under[1], under[0]), c.uniform("Step.Turn"))), shares
		for i := range weights {
			if corner>>i&1 == 0 {
				weights[i] = c.sub(c.number(1), shares[i])
			}
		}
		depth = c.add(depth, c.mul(c.mul(weights[0], weights[1]), lee))
	}
	c.do("VSUBPS #, #, #", c.and(inside, c.times(depth, 1-windfield.Stillest)), open, open)
	c.do("open:")
	return open
}
