package report

import (
	"math"
	"slices"
)

// A time differs between two runs of the same code in two ways. Each repeat has its own noise, which
// averages out. And a whole run may be shifted, by a lower clock or by a steady load beside it, which
// no number of repeats reveals. So the interval of a change is Welch's over the repeats, widened by
// the most that either run's evidence says it may have been slowed.
const (
	// Frames may suffer more than the control does, so its ratio is raised to this power.
	controlPower = 1.5
	// Where a frame's median time is some share over its least, even the least was disturbed. A little
	// of that share is the frame's own, since it sends other rays in each repeat.
	spreadWeight, ownSpread = 1.5, 0.01
	// What two processes differ by with no sign of it, as by where their memory lies.
	gpuShift, twoQueuesShift, cpuShift = 0.005, 0.02, 0.05

	mostSlowdown = 100
)

// slowdowns are the most by which the machine may have multiplied one run's times, and not the other's.
type slowdowns struct {
	baseline, now float64
	// lostMS is the part of the second run's frame that it may have lost to other work. A GPU gives another program
	// its turns at the same places in every frame, so all of that may have fallen on one pass.
	lostMS float64
}

func gpuSlowdowns(baseline, now *Cost) slowdowns {
	shift := gpuShift
	if baseline.OneQueue != nil || now.OneQueue != nil {
		shift = twoQueuesShift
	}
	return slowdownsOf(baseline.Total, now.Total, controlRatio(baseline, now, func(c *Control) []float64 { return c.GPUMS }), shift)
}

func cpuSlowdowns(baseline, now *Cost) slowdowns {
	return slowdownsOf(baseline.CPU, now.CPU, controlRatio(baseline, now, func(c *Control) []float64 { return c.CPUMS }), cpuShift)
}

func slowdownsOf(baseline, now Timing, control, shift float64) slowdowns {
	evident := func(t Timing, control float64) float64 {
		return min(math.Pow(max(control, 1), controlPower)*(1+spreadWeight*max(t.spread()-ownSpread, 0)), mostSlowdown)
	}
	was, is := evident(baseline, 1/control), evident(now, control)
	return slowdowns{was * (1 + shift), is * (1 + shift), now.MS * (1 - 1/is)}
}

// controlRatio is how much longer the fixed work took in the second run, or 1 if that is not known.
func controlRatio(baseline, now *Cost, times func(*Control) []float64) float64 {
	was, is := Median(times(&baseline.Control)), Median(times(&now.Control))
	if baseline.Control.Version != now.Control.Version || was <= 0 || is <= 0 {
		return 1
	}
	return is / was
}

// spread is by how much a frame's median time passes its least, as a share. An older report knows
// only its fastest repeat.
func (t Timing) spread() float64 {
	least := t.LeastMS
	if least == 0 && len(t.RepeatMS) > 0 {
		least = slices.Min(t.RepeatMS)
	}
	if least <= 0 {
		return 0
	}
	return max(t.MS/least-1, 0)
}

// change returns a time of both runs, with the interval of the second on the machine as the first had it.
func (s slowdowns) change(name string, baseline, now Timing) Change {
	noise := noiseMS(baseline, now)
	return Change{Name: name, Baseline: baseline.MS, Now: now.MS, Low: max(min(now.MS/s.now, now.MS-s.lostMS)-noise, 0), High: now.MS*s.baseline + noise}
}

// noiseMS is half the width of the 95% interval of a difference. The frames of one repeat share its
// fortunes, so each repeat is one sample. A run with only one is taken to vary as the other's repeats do.
func noiseMS(a, b Timing) float64 {
	few, many := a.steadyRepeats(), b.steadyRepeats()
	if len(few) > len(many) {
		few, many = many, few
	}
	if len(many) < 2 {
		return max(a.MS, b.MS)
	}
	variance, freedom := varianceOfMean(many), float64(len(many)-1)
	if len(few) < 2 {
		return critical(freedom) * math.Sqrt(variance*float64(1+len(many)))
	}
	other, otherFreedom := varianceOfMean(few), float64(len(few)-1)
	if variance+other == 0 {
		return 0
	}
	share := variance / (variance + other)
	return critical(1/(share*share/freedom+(1-share)*(1-share)/otherFreedom)) * math.Sqrt(variance+other)
}

// steadyRepeats leaves out the slowest of five or more. A hitch moves its mean, but not MS.
func (t Timing) steadyRepeats() []float64 {
	sorted := slices.Sorted(slices.Values(t.RepeatMS))
	if len(sorted) >= 5 {
		return sorted[:len(sorted)-1]
	}
	return sorted
}
