package benchmarks

import (
	"math"
	"slices"

	"github.com/keel/keel/scaling"
)

// The baselines follow the outline of two public engines' controllers, and are not their code.
// Both see only a frame's whole time, and aim at this share of the budget.
const baselineAim = 0.9

// filamentStyle is a PI loop on the median of recent frame times.
type filamentStyle struct {
	budgetMS float64
	scale    float64
	timesMS  []float64 // Oldest first.
	integral float64
	clamped  bool
}

func (c *filamentStyle) Observe(s scaling.Sample) {
	const window = 15
	c.timesMS = append(c.timesMS[max(0, len(c.timesMS)-window+1):], float64(s.GPUMS))
	median := slices.Sorted(slices.Values(c.timesMS))[len(c.timesMS)/2]

	room := 1 - median/(baselineAim*c.budgetMS)
	if !c.clamped {
		c.integral = min(max(c.integral+room, -100), 100)
	}
	wanted := c.scale
	switch push := 0.1175*room + 0.002*c.integral; {
	case push >= 0.05:
		wanted *= 1 + push
	case push <= -0.01:
		wanted /= 1 - push
	}
	c.scale = clampReplayScale(wanted)
	c.clamped = c.scale != wanted
}

func (c *filamentStyle) Next() float32 { return float32(c.scale) }

// unrealStyle averages the scales that recent frames propose, and panics after two misses.
type unrealStyle struct {
	budgetMS    float64
	scale       float64
	history     []scaling.Sample // Oldest first.
	stale       int              // Frames in flight that a panic has made worthless.
	sinceChange int
}

func (c *unrealStyle) Observe(s scaling.Sample) {
	const window, framesBetweenChanges = 16, 8
	if c.stale > 0 {
		c.stale--
		return
	}
	c.history = append(c.history[max(0, len(c.history)-window+1):], s)
	candidate, allOver := c.candidate()
	switch {
	case allOver:
		c.history, c.stale = nil, replayDelay-1
	case c.sinceChange < framesBetweenChanges || candidate >= c.scale && candidate < 1.02*c.scale:
		return
	case candidate > c.scale:
		candidate = c.scale + 0.9*(candidate-c.scale)
	}
	if candidate = clampReplayScale(candidate); candidate != c.scale {
		c.scale, c.sinceChange = candidate, 0
	}
}

// candidate also reports whether every frame that it counted was over budget.
func (c *unrealStyle) candidate() (scale float64, allOver bool) {
	var sum, weights float64
	weight, lastOver := 1.0, false
	allOver = true
	for _, s := range slices.Backward(c.history) {
		gpuMS := math.Max(float64(s.GPUMS), 1e-6)
		sum += weight * float64(s.Scale) * baselineAim * c.budgetMS / gpuMS
		weights += weight
		weight *= 0.9
		over := gpuMS > c.budgetMS
		if allOver = allOver && over; over && lastOver {
			break
		}
		lastOver = over
	}
	return sum / weights, allOver
}

func (c *unrealStyle) Next() float32 {
	c.sinceChange++
	return float32(c.scale)
}
