package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// Comparison is a run beside its baseline.
type Comparison struct {
	// Date is the baseline's.
	Date time.Time `json:"date"`
	// Differences are in the machine or the workload: reasons for a change other than the code.
	Differences []Difference `json:"differences"`
	Results     []Change     `json:"results"`
	// Costs are the GPU's at scale 1: the total, and then the passes from the one that changed most.
	// They and CPU are missing if either run was cut short.
	Costs []Change `json:"costs"`
	CPU   Change   `json:"cpu,omitzero"`
	// TwoQueues is the total with async compute, if Costs are those on one queue.
	TwoQueues Change `json:"two_queues,omitzero"`
	// Memory is the device's and then Go's heap, in MiB.
	Memory []Change `json:"memory,omitempty"`

	baseline *Report
}

// Change is one figure of both runs.
type Change struct {
	Name     string  `json:"name"`
	Baseline float64 `json:"baseline"`
	Now      float64 `json:"now"`
	// Low and High bound what Now would have been, with no noise, on the machine as the baseline had it.
	// Only times at scale 1 have them.
	Low  float64 `json:"low,omitempty"`
	High float64 `json:"high,omitempty"`
	// Limit is the most that the gate allows, or 0 if it does not judge the figure.
	Limit     float64 `json:"limit,omitempty"`
	Regressed bool    `json:"regressed,omitempty"`
	TooNoisy  bool    `json:"too_noisy,omitempty"`
}

// Percent returns the change as text.
func (c Change) Percent() string {
	switch {
	case c.Now == c.Baseline:
		return "same"
	case c.Baseline == 0:
		return "new"
	}
	return c.percentAt(c.Now)
}

func (c Change) percentAt(value float64) string {
	return fmt.Sprintf("%+.1f%%", 100*(value/c.Baseline-1))
}

// Interval returns the bounds of the change as text, or "" if it has none.
func (c Change) Interval() string {
	if c.High == 0 || c.Baseline == 0 {
		return ""
	}
	return c.percentAt(c.Low) + " to " + c.percentAt(c.High)
}

// Clear reports whether the figure has an interval that leaves out the baseline.
func (c Change) Clear() bool { return c.High > 0 && (c.Low > c.Baseline || c.High < c.Baseline) }

// Status is what the gate made of the figure, or "" if that is nothing to note.
func (c Change) Status() string {
	switch {
	case c.Regressed:
		return "regressed"
	case c.TooNoisy:
		return "too noisy"
	}
	return ""
}

func compare(baseline, now *Report) *Comparison {
	c := &Comparison{Date: baseline.Date, Differences: differences(baseline, now), Results: results(baseline, now), baseline: baseline, Memory: []Change{
		{Name: "device memory, MiB", Baseline: mebibytes(baseline.Memory.Device), Now: mebibytes(now.Memory.Device)},
		{Name: "Go heap, MiB", Baseline: mebibytes(baseline.Memory.GoHeap), Now: mebibytes(now.Memory.GoHeap)},
	}}
	if baseline.Cost == nil || now.Cost == nil {
		return c
	}
	if c.Costs = gpuChanges(steadiest(baseline.Cost, now.Cost)); baseline.Cost.OneQueue != nil && now.Cost.OneQueue != nil {
		c.TwoQueues = gpuSlowdowns(baseline.Cost, now.Cost).change("GPU on two queues, ms", baseline.Cost.Total, now.Cost.Total)
	}
	was, is := baseline.Cost.CPU, now.Cost.CPU
	if was.MS == 0 || is.MS == 0 { // An older report has only the medians of its run.
		was.MS, is.MS = baseline.CPUMS.P50+baseline.UpdateMS.P50, now.CPUMS.P50+now.UpdateMS.P50
	}
	c.CPU = cpuSlowdowns(baseline.Cost, now.Cost).change("CPU at scale 1, ms", was, is)
	return c
}

func results(baseline, now *Report) (changes []Change) {
	add := func(name string, of func(*Report) float64) {
		changes = append(changes, Change{Name: name, Baseline: of(baseline), Now: of(now)})
	}
	add("missed, %", func(r *Report) float64 { return r.MissedPercent })
	add("at full width, %", func(r *Report) float64 { return r.NativePercent })
	add("mean scale", func(r *Report) float64 { return r.MeanScale })
	if baseline.MostShed > 0 || now.MostShed > 0 {
		add("shed, %", func(r *Report) float64 { return r.ShedPercent })
	}
	add("GPU p50, ms", func(r *Report) float64 { return r.GPUMS.P50 })
	add("GPU p99, ms", func(r *Report) float64 { return r.GPUMS.P99 })
	add("CPU p50, ms", func(r *Report) float64 { return r.CPUMS.P50 })
	add("device memory, MiB", func(r *Report) float64 { return mebibytes(r.Memory.Device) })
	if baseline.Pacing != nil && now.Pacing != nil {
		add("1% low, fps", func(r *Report) float64 { return r.Low1FPS })
		add("stutter, %", func(r *Report) float64 { return r.StutterPercent })
	}
	return changes
}

// gpuChanges leaves out the passes that ran in neither.
func gpuChanges(baseline, now *Cost) []Change {
	slowed, seen := gpuSlowdowns(baseline, now), map[string]bool{}
	changes := []Change{slowed.change(now.Total.Name, baseline.Total, now.Total)}
	for _, t := range slices.Concat(now.Passes, baseline.Passes) {
		if t.MS > 0 && !seen[t.Name] {
			seen[t.Name], changes = true, append(changes, slowed.change(t.Name, baseline.pass(t.Name), now.pass(t.Name)))
		}
	}
	slices.SortStableFunc(changes[1:], func(a, b Change) int { return cmp.Compare(math.Abs(b.Now-b.Baseline), math.Abs(a.Now-a.Baseline)) })
	return changes
}

// Totals returns the figures of the whole frame that a gate may judge.
func (c *Comparison) Totals() []Change {
	if len(c.Costs) == 0 {
		return c.Memory
	}
	gpu := c.Costs[0]
	if c.onOneQueue() {
		gpu.Name = "GPU on one queue, ms"
		return append([]Change{gpu, c.TwoQueues, c.CPU}, c.Memory...)
	}
	gpu.Name = "GPU at scale 1, ms"
	return append([]Change{gpu, c.CPU}, c.Memory...)
}

func (c *Comparison) onOneQueue() bool { return c.TwoQueues.Name != "" }

// gpuTotal is the time on two queues if that has clearly changed, since it is what players get, and otherwise the steadiest.
func (c *Comparison) gpuTotal() Change {
	if c.TwoQueues.Clear() {
		return c.TwoQueues
	}
	return c.Costs[0]
}

// Passes returns the costs but the total.
func (c *Comparison) Passes() []Change { return c.Costs[min(len(c.Costs), 1):] }

// NotablePasses returns the few that changed most, and any other that the gate did not pass.
func (c *Comparison) NotablePasses() (passes []Change) {
	const few = 8
	for i, pass := range c.Passes() {
		if i < few || pass.Status() != "" {
			passes = append(passes, pass)
		}
	}
	return passes
}

// ChangeHeadline says what became of the GPU's time, in a report that has a comparison.
func (r *Report) ChangeHeadline() string {
	const widestTelling = 0.1 // An interval, as a share of the baseline.
	c := r.Comparison
	if len(c.Costs) == 0 || c.Costs[0].Baseline <= 0 {
		return "No cost to compare"
	}
	switch total := c.gpuTotal(); {
	case len(r.Mismatches(c.baseline)) > 0:
		return "Runs of different work"
	case !total.Clear() && total.High-total.Low > widestTelling*total.Baseline:
		return "Too noisy to tell a change in GPU time"
	case !total.Clear():
		return "No clear change in GPU time"
	case total.Now > total.Baseline:
		return fmt.Sprintf("%.1f%% more GPU time", 100*(total.Now/total.Baseline-1))
	default:
		return fmt.Sprintf("%.1f%% less GPU time", 100*(1-total.Now/total.Baseline))
	}
}

func mebibytes(bytes uint64) float64 { return float64(bytes) / (1 << 20) }
