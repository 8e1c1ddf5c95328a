package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Limits are what a run must keep within. Nil means no limit.
type Limits struct {
	// MaxMissed is in percent of the frames, and MinMeanScale a share of the full width.
	MaxMissed    *float64 `json:"max_missed,omitempty"`
	MinMeanScale *float64 `json:"min_mean_scale,omitempty"`
	// These are in percent over the baseline. The first stands in for the others where they are nil.
	MaxRegression       *float64 `json:"max_regression,omitempty"`
	MaxCPURegression    *float64 `json:"max_cpu_regression,omitempty"`
	MaxMemoryRegression *float64 `json:"max_memory_regression,omitempty"`
}

// NeedBaseline reports whether any limit is on a regression.
func (l Limits) NeedBaseline() bool {
	return cmp.Or(l.MaxRegression, l.MaxCPURegression, l.MaxMemoryRegression) != nil
}

// Validate reports a limit that is out of its range.
func (l Limits) Validate() error {
	for _, limit := range []*float64{l.MaxMissed, l.MaxRegression, l.MaxCPURegression, l.MaxMemoryRegression} {
		if limit != nil && !(*limit >= 0 && *limit <= mostPercent) {
			return fmt.Errorf("a limit is %v, and must be a percentage from 0 to %d", *limit, mostPercent)
		}
	}
	if least := l.MinMeanScale; least != nil && !(*least >= 0 && *least <= 1) {
		return fmt.Errorf("the least mean scale is %v, and must be 0 to 1", *least)
	}
	return nil
}

const mostPercent = 1_000_000_000

// Outcome is what the gate made of a run.
type Outcome string

// A run that has no limits has no outcome.
const (
	Passed   Outcome = "passed"
	Failed   Outcome = "failed"
	TooNoisy Outcome = "too noisy"
)

// A rise counts only if it is also over these. Timestamps around a short pass are mostly its
// barriers, and what the other queue was doing.
const (
	floorMS           = 0.02
	floorShareOfFrame = 0.01
	cpuFloorMS        = 0.25
	memoryFloorMiB    = 2
)

// Judge compares the run with a baseline, unless that is nil, and holds it to the limits.
func (r *Report) Judge(baseline *Report, limits Limits) {
	r.Limits, r.Comparison, r.Gate, r.Failures, r.Doubts = limits, nil, "", nil, nil
	if most := limits.MaxMissed; most != nil && r.MissedPercent > *most {
		r.Failures = append(r.Failures, fmt.Sprintf("%.2f%% of frames missed the budget, and the limit is %v%%", r.MissedPercent, *most))
	}
	if least := limits.MinMeanScale; least != nil && r.MeanScale < *least {
		r.Failures = append(r.Failures, fmt.Sprintf("the mean scale was %.3f, and the limit is %v", r.MeanScale, *least))
	}
	if baseline != nil {
		r.Comparison = compare(baseline, r)
		r.judgeTimes()
		r.judgeMemory()
	}
	switch {
	case r.CutShort || limits == Limits{}:
	case len(r.Failures) > 0:
		r.Gate = Failed
	case len(r.Doubts) > 0:
		r.Gate = TooNoisy
	default:
		r.Gate = Passed
	}
}

// judge lets the measured value decide where its interval is narrower than the rise that is allowed,
// since no rerun would move a figure off the limit that it truly lies at.
func (c *Change) judge(percent, floor float64) {
	allowed := max(c.Baseline*percent/100, floor)
	switch c.Limit = c.Baseline + allowed; {
	case c.Low > c.Limit || c.High <= c.Limit || c.High-c.Low <= allowed:
		c.Regressed = c.Now > c.Limit
	default:
		c.TooNoisy = true
	}
}

// judgeSuspect is judge for one of many figures, which needs no proof that it is within its limit.
// Asking that of all would leave few runs decided.
func (c *Change) judgeSuspect(percent, floor float64) {
	c.judge(percent, floor)
	c.TooNoisy = c.TooNoisy && c.Now > c.Limit
}

func (r *Report) judgeTimes() {
	c := r.Comparison
	if len(c.Costs) == 0 {
		return
	}
	if percent := r.Limits.MaxRegression; percent != nil {
		floor := max(floorMS, floorShareOfFrame*c.Costs[0].Baseline)
		was, is := steadiest(c.baseline.Cost, r.Cost)
		if c.Costs[0].judge(*percent, floor); c.onOneQueue() {
			c.TwoQueues.judgeSuspect(*percent, floor) // It can rise by itself only if passes overlap less.
		}
		for i := range c.Passes() {
			pass := &c.Passes()[i]
			pass.judgeSuspect(*percent, floor)
			pass.TooNoisy = pass.TooNoisy && c.Costs[0].Status() == "" // Otherwise the total has said it.
			if !c.onOneQueue() && r.sharesTheGPU(pass.Name) || onlyWaited(was.pass(pass.Name), is.pass(pass.Name), pass.Limit-pass.Baseline) {
				pass.Regressed, pass.TooNoisy = false, false
			}
		}
		r.note("the cost at scale 1", *percent, slices.Concat(c.Costs, []Change{c.TwoQueues})...)
	}
	switch own, shared := r.Limits.MaxCPURegression, r.Limits.MaxRegression; {
	case own != nil:
		c.CPU.judge(*own, cpuFloorMS)
		r.note("CPU time", *own, c.CPU)
	case shared != nil:
		c.CPU.judgeSuspect(*shared, cpuFloorMS)
		r.note("CPU time", *shared, c.CPU)
	}
}

// sharesTheGPU reports whether a pass runs beside the other queue. How the device divides itself between
// the two is steady within a process, and differs by a tenth in the next. So only the total can judge such a pass.
func (r *Report) sharesTheGPU(name string) bool {
	const leastShare = 0.1
	var ownMS, sharedMS float64
	for _, own := range r.Passes {
		if own.Name != name {
			continue
		}
		ownMS += own.MS
		for _, other := range r.Passes {
			if other.Queue != own.Queue {
				sharedMS += max(min(own.StartMS+own.MS, other.StartMS+other.MS)-max(own.StartMS, other.StartMS), 0)
			}
		}
	}
	return sharedMS > leastShare*ownMS
}

// onlyWaited reports whether a pass's least time has kept within the rise that is allowed. Its median
// includes waiting for the other queue, which falls on other passes from one run to the next.
func onlyWaited(baseline, now Timing, allowedMS float64) bool {
	return baseline.LeastMS > 0 && now.LeastMS-baseline.LeastMS <= allowedMS
}

func (r *Report) judgeMemory() {
	if percent := cmp.Or(r.Limits.MaxMemoryRegression, r.Limits.MaxRegression); percent != nil {
		for i := range r.Comparison.Memory {
			r.Comparison.Memory[i].judge(*percent, memoryFloorMiB)
		}
		r.note("memory", *percent, r.Comparison.Memory...)
	}
}

// note adds the failure and the doubt, if any, that some judged figures amount to.
func (r *Report) note(subject string, percent float64, changes ...Change) {
	const mostDoubts = 3
	var regressed, noisy []string
	for _, c := range changes {
		name, _, _ := strings.Cut(c.Name, ",") // Without its unit.
		if c.Regressed {
			regressed = append(regressed, name+" "+c.Percent())
		} else if c.TooNoisy && len(noisy) < mostDoubts {
			noisy = append(noisy, name+" "+cmp.Or(c.Interval(), c.Percent()))
		}
	}
	if len(regressed) > 0 {
		r.Failures = append(r.Failures, fmt.Sprintf("%s rose by more than %v%%: %s", subject, percent, strings.Join(regressed, ", ")))
	} else if len(noisy) > 0 {
		r.Doubts = append(r.Doubts, fmt.Sprintf("%s may or may not have risen by %v%%: %s", subject, percent, strings.Join(noisy, ", ")))
	}
}

// Advice says where the noise came from, and what to do about it.
func (r *Report) Advice() string {
	was, is := r.Comparison.baseline.Cost, r.Cost
	if r.Comparison.Costs[0].TooNoisy {
		was, is = steadiest(was, is)
	}
	gpu, cpu := gpuSlowdowns(was, is), cpuSlowdowns(was, is)
	slowed, times := gpu, func(c *Control) []float64 { return c.GPUMS }
	if !r.Comparison.Costs[0].TooNoisy && r.Comparison.CPU.TooNoisy {
		slowed, times = cpu, func(c *Control) []float64 { return c.CPUMS }
	}
	const disturbed = 1.03 // One slowdown over the other.
	switch control := controlRatio(was, is, times); {
	case max(was.Repeats, is.Repeats) < 2:
		return "Neither run has a second repeat to show its noise. Measure with more."
	case control > disturbed:
		return fmt.Sprintf("Fixed work took %.0f%% longer than in the baseline, so the machine was busier or slower. Run again when it is quiet.", 100*(control-1))
	case control < 1/disturbed:
		return fmt.Sprintf("Fixed work took %.0f%% longer in the baseline, so the machine was busier or slower then. Record the baseline again.", 100*(1/control-1))
	case slowed.baseline > disturbed*slowed.now:
		return "The baseline's frames varied much from repeat to repeat. Record it again when the machine is quiet."
	}
	return "The frames varied from repeat to repeat. Run again when the machine is quiet, with more frames or repeats, or with a wider limit."
}
