package benchmarks

import (
	"fmt"
	"math"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/internal/app/workload"
)

// The aims of calibration, as shares of the budget.
const (
	unlitShare    = 0.79 // The most that any shot takes without the workload's lights.
	calmShare     = 0.80
	peakShare     = 1.25 // At full width.
	narrowedShare = 0.88 // The most that a peak takes at min-scale.

	closeEnough = 0.01
	mostReach   = 4
)

// stressHeights are those of the sizes to pick from, at 16:9.
var stressHeights = [...]int{72, 108, 144, 180, 270, 360, 540, 720, 900, 1080, 1260, 1440, 1800, 2160, 2520, 2880, 3240, 3600, 3960, 4320}

// A gpuTimer measures a workload's GPU time. Its scale is fixed, so calibration does not depend on
// whether the run will have dynamic resolution.
type gpuTimer interface {
	resize(size [2]int) error
	// shotMS is for the whole of a shot at scale 1, and peakMS for the place of its spike.
	shotMS(shot, lights int, reach float32) float64
	peakMS(shot, lights int, reach, scale float32) float64
}

// calibration fits a workload to a device. Shots differ in cost, so the size is fitted to the
// costliest, and each shot is then given its own number of lights.
type calibration struct {
	gpuTimer
	budgetMS float64
	minScale float32
	notes    []string
}

func (p *player) calibrate(pickSize bool) (notes []string) {
	c := calibration{gpuTimer: p, budgetMS: float64(p.config.Settings.BudgetMS), minScale: p.config.Settings.MinScale}
	p.progress.Begin("Calibrating", 1+p.workload.Shots())
	if pickSize {
		p.fail(c.pickSize(p.workload.Shots()))
	}
	for shot := 0; shot < p.workload.Shots() && p.ok(); shot++ {
		p.progress.Reach(1 + shot)
		p.workload.Loads[shot] = c.pickLoad(shot, p.workload.Name(shot))
	}
	p.reopen()
	return c.notes
}

// pickSize climbs from the smallest, so that it never asks a weak device for 8K.
func (c *calibration) pickSize(shots int) error {
	size := func(step int) [2]int { return [2]int{stressHeights[step] * 16 / 9, stressHeights[step]} }
	aimMS, fitting := unlitShare*c.budgetMS, 0
	for step := 0; step < len(stressHeights); {
		if c.resize(size(step)) != nil {
			break // The device's memory or limits end here.
		}
		var ms float64
		for shot := 0; shot < shots && ms <= aimMS; shot++ {
			ms = max(ms, c.unlitMS(shot, aimMS))
		}
		if ms > aimMS || ms == 0 {
			break
		}
		// Time grows no faster than the pixels do, so some sizes are sure to fit.
		surely := float64(stressHeights[step]) * math.Sqrt(aimMS/ms)
		fitting, step = step, step+1
		for step+1 < len(stressHeights) && float64(stressHeights[step+1]) <= surely {
			step++
		}
	}
	return c.resize(size(fitting))
}

// unlitMS measures a shot without the workload's lights. A time over the aim ends the climb, so it
// must be seen several times running: a GPU that is waking up or disturbed is slow for a while.
func (c *calibration) unlitMS(shot int, aimMS float64) float64 {
	const tries = 5
	ms := math.Inf(1)
	for try := 0; try < tries && ms > aimMS; try++ {
		ms = min(ms, c.shotMS(shot, 0, workload.DefaultReach))
	}
	return ms
}

func (c *calibration) pickLoad(shot int, name string) workload.Load {
	load := workload.Load{Reach: workload.DefaultReach}
	atPeak := func(scale float32) func(int) float64 {
		return func(lights int) float64 { return c.peakMS(shot, lights, load.Reach, scale) }
	}
	var calmMS, peakMS float64
	for {
		// On a fast device, all the lights there are may not be enough until they reach further.
		load.Peak, peakMS = c.lightsFor(peakShare, 0, workload.MostLights, atPeak(1))
		if load.Peak < workload.MostLights || peakMS > (peakShare-closeEnough)*c.budgetMS || load.Reach > mostReach {
			break
		}
		load.Reach *= 1.5
	}
	load.Calm, calmMS = c.lightsFor(calmShare, 0, load.Peak, func(lights int) float64 { return c.shotMS(shot, lights, load.Reach) })
	if atPeak(c.minScale)(load.Peak) > narrowedShare*c.budgetMS {
		load.Peak, _ = c.lightsFor(narrowedShare, load.Calm, load.Peak, atPeak(c.minScale))
		peakMS = atPeak(1)(load.Peak)
	}
	if math.Abs(calmMS/c.budgetMS-calmShare) > 0.1 || peakMS <= c.budgetMS {
		c.notes = append(c.notes, fmt.Sprintf("Stress could not be fitted to %q: at full width it takes %.0f%% of the budget when calm, and %.0f%% at its peak.",
			name, 100*calmMS/c.budgetMS, 100*peakMS/c.budgetMS))
	}
	return load
}

// lightsFor returns the number of lights, from least to most, that comes nearest to taking a
// share of the budget, and the time that it takes. Time is nearly linear in lights, so a few
// secants find it.
func (c *calibration) lightsFor(share float64, least, most int, measure func(lights int) float64) (best int, bestMS float64) {
	const tries, firstStep = 5, 256
	aimMS, leastMS := share*c.budgetMS, measure(least)
	best, bestMS = least, leastMS
	lights := min(least+firstStep, most)
	for try := 0; try < tries && leastMS < aimMS && math.Abs(bestMS-aimMS) > closeEnough*c.budgetMS; try++ {
		ms := measure(lights)
		if math.Abs(ms-aimMS) <= math.Abs(bestMS-aimMS) || lights > best && ms < aimMS {
			best, bestMS = lights, ms
		}
		growth := 8.0 // The most, for a rise so small that it may be noise.
		if ms > leastMS {
			growth = min(growth, (aimMS-leastMS)/(ms-leastMS))
		}
		next := min(least+int(math.Ceil(growth*float64(lights-least))), most)
		if next == lights {
			break
		}
		lights = next
	}
	return best, bestMS
}

func (p *player) shotMS(shot, lights int, reach float32) float64 {
	first, frames := p.workload.Span(shot)
	return p.litMS(shot, lights, reach, 1, first+frames/6, first+frames/2, first+frames*5/6)
}

func (p *player) peakMS(shot, lights int, reach, scale float32) float64 {
	return p.litMS(shot, lights, reach, scale, p.workload.Peak(shot))
}

// litMS returns the mean, over places in a shot, of the median time of a take there.
func (p *player) litMS(shot, lights int, reach, scale float32, places ...int) float64 {
	const frames = 4
	p.fixScale(scale)
	p.workload.Loads[shot] = workload.Load{Calm: lights, Peak: lights, Reach: reach}
	first, length := p.workload.Span(shot)
	var medians []float64
	for _, place := range places {
		t := make(take, frames)
		for i := range t {
			t[i] = p.workload.At(min(place+i, first+length-1))
			t[i].Cut = i == 0
		}
		medians = append(medians, report.Median(report.Series(p.play(t), gpuMS)))
	}
	return report.Mean(medians)
}
