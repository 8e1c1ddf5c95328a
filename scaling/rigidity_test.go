package scaling

import (
	"math"
	"testing"
)

func TestCostByHand(t *testing.T) {
	// 4 ms are fixed. Of the other 20, a quarter is rigid, so width buys 15 ms.
	full, known := cost{scale: 1, ms: 24, fixedMS: 4}, rigidity{share: 0.25}
	for name, c := range map[string][2]float64{
		"at 0.6":          {full.at(0.6, known.share).ms, 18},
		"widest in 18":    {full.widest(18, known), 0.6},
		"widest from 0.6": {full.at(0.6, known.share).widest(21, known), 0.8},
		"twice the work":  {full.times(2, known).ms, 44},
		"load from 34 ms": {cost{scale: 1, ms: 34}.loadOver(full), 1.5},
	} {
		if math.Abs(c[0]-c[1]) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestRigidShareIsLearntFromOneNarrowing(t *testing.T) {
	for p, want := range map[plant]float64{
		{}:                            0,
		{rigid: 0.4}:                  0.4,
		{rigid: 0.4, hideFixed: true}: (3 + 0.4*17) / 20,
	} {
		c := New(Config{BudgetMS: budgetMS})
		p.playWith(c, newDice(1).gpuNoise(steady(60, 3, 17)))
		if got := c.load.rigid.share; math.Abs(got-want) > 0.1 {
			t.Errorf("%+v: learnt %.2f, want %.2f", p, got, want)
		}
	}
}

// Too high a share makes each widening overshoot, as when a view of dense meshes gives way to a wall.
func TestWrongRigidShareDoesNotOscillate(t *testing.T) {
	for seed := range 300 {
		d, c := newDice(seed), New(Config{BudgetMS: budgetMS})
		plant{}.playWith(c, d.jitter(steady(d.frames(5, 100), 4, heavyMS), d.between(0, 0.1)))
		c.load.rigid.share = d.between(0.4, mostRigid)
		if s := (plant{}).playWith(c, steady(900, 4, heavyMS)).from(600).scores(); s.missedPercent > 0 || s.turnsPerSecond > 0.3 {
			t.Errorf("seed %d: %+v", seed, s)
		}
	}
}
