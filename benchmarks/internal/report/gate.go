package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Limits are what a run must keep within, in percent. Nil means no limit.
type Limits struct {
	MaxMissed     *float64 `json:"max_missed,omitempty"`
	MaxRegression *float64 `json:"max_regression,omitempty"`
}

// A rise in cost counts only if it is more than both of these. Timestamps around a short pass
// are mostly its barriers, and what the other queue was doing.
const (
	floorMS           = 0.02
	floorShareOfFrame = 0.01
)

// Comparison is a run beside its baseline.
type Comparison struct {
	// Date is the baseline's.
	Date time.Time `json:"date"`
	// Differences are in the machine or the workload: reasons for a change other than the code.
	Differences []Difference `json:"differences"`
	Results     []Change     `json:"results"`
	// Costs are at scale 1, with the total first. They are missing if either run was cut short.
	Costs []Change `json:"costs"`
}

// Difference is something that two runs should have had in common.
type Difference struct {
	Name     string `json:"name"`
	Baseline string `json:"baseline"`
	Now      string `json:"now"`
}

// Change is one figure of both runs.
type Change struct {
	Name      string  `json:"name"`
	Baseline  float64 `json:"baseline"`
	Now       float64 `json:"now"`
	Regressed bool    `json:"regressed,omitempty"`
}

// Percent returns the change as text.
func (c Change) Percent() string {
	switch {
	case c.Now == c.Baseline:
		return "same"
	case c.Baseline == 0:
		return "new"
	}
	return fmt.Sprintf("%+.1f%%", 100*(c.Now/c.Baseline-1))
}

// Judge compares the run with a baseline, unless that is nil, and notes the limits that it passed.
func (r *Report) Judge(baseline *Report, limits Limits) {
	r.Limits, r.Failures = limits, nil
	if most := limits.MaxMissed; most != nil && r.MissedPercent > *most {
		r.Failures = append(r.Failures, fmt.Sprintf("%.2f%% of frames missed the budget, and the limit is %v%%", r.MissedPercent, *most))
	}
	if baseline == nil {
		return
	}
	r.Comparison = &Comparison{Date: baseline.Date, Differences: differences(baseline, r), Results: []Change{
		{Name: "missed, %", Baseline: baseline.MissedPercent, Now: r.MissedPercent},
		{Name: "at full width, %", Baseline: baseline.NativePercent, Now: r.NativePercent},
		{Name: "mean scale", Baseline: baseline.MeanScale, Now: r.MeanScale},
		{Name: "GPU p50, ms", Baseline: baseline.GPUMS.P50, Now: r.GPUMS.P50},
		{Name: "GPU p99, ms", Baseline: baseline.GPUMS.P99, Now: r.GPUMS.P99},
		{Name: "CPU p50, ms", Baseline: baseline.CPUMS.P50, Now: r.CPUMS.P50},
		{Name: "device memory, MiB", Baseline: mebibytes(baseline.Memory.Device), Now: mebibytes(r.Memory.Device)},
	}}
	if baseline.Cost == nil || r.Cost == nil {
		return
	}
	r.Comparison.Costs = costChanges(baseline.Cost, r.Cost)
	if limits.MaxRegression != nil {
		r.judgeCosts(*limits.MaxRegression)
	}
}

func (r *Report) judgeCosts(percent float64) {
	costs := r.Comparison.Costs
	floor := max(floorMS, floorShareOfFrame*costs[0].Baseline)
	var regressed []string
	for i := range costs {
		c := &costs[i]
		if c.Regressed = c.Now-c.Baseline > max(c.Baseline*percent/100, floor); c.Regressed {
			regressed = append(regressed, c.Name+" "+c.Percent())
		}
	}
	if len(regressed) > 0 {
		r.Failures = append(r.Failures, fmt.Sprintf("the cost at scale 1 rose by more than %v%%: %s", percent, strings.Join(regressed, ", ")))
	}
}

func costChanges(baseline, now *Cost) []Change {
	changes := []Change{{Name: now.Total.Name, Baseline: baseline.Total.MS, Now: now.Total.MS}}
	for _, t := range slices.Concat(now.Passes, baseline.Passes) {
		if !slices.ContainsFunc(changes[1:], func(c Change) bool { return c.Name == t.Name }) {
			changes = append(changes, Change{Name: t.Name, Baseline: baseline.passMS(t.Name), Now: now.passMS(t.Name)})
		}
	}
	return changes
}

func differences(baseline, now *Report) []Difference {
	was, is := baseline.conditions(), now.conditions()
	both := maps.Clone(was)
	maps.Copy(both, is)
	found := []Difference{}
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if was[name] != is[name] {
			found = append(found, Difference{name, cmp.Or(was[name], "none"), cmp.Or(is[name], "none")})
		}
	}
	return found
}

// conditions lists all that two runs must share for their figures to say something of the code.
func (r *Report) conditions() map[string]string {
	w := &r.Workload
	var lights []string
	for _, s := range w.Shots {
		lights = append(lights, fmt.Sprintf("%d-%d at %.2g", s.Calm, s.Peak, s.Reach))
	}
	all := map[string]string{
		"device": r.Device, "driver": r.Driver,
		"scene": w.Scene, "camera": w.Camera, "env": w.Env, "sun": w.Sun, "baked lighting": w.Lighting, "triangles": fmt.Sprint(w.Triangles),
		"view": w.View, "validation": fmt.Sprint(w.Validate), "size": fmt.Sprintf("%dx%d", w.Size[0], w.Size[1]),
		"frames": fmt.Sprint(r.Frames), "lights": strings.Join(lights, ", "), "camera cuts": fmt.Sprint(!w.NoCameraCuts),
	}
	for name, value := range w.Settings {
		all["setting "+name] = value
	}
	return all
}

func mebibytes(bytes uint64) float64 { return float64(bytes) / (1 << 20) }
