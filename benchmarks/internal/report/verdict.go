package report

import (
	"fmt"
	"io"
	"math"
	"text/tabwriter"
)

// heldPercent is how many frames may miss in a run that held, unless Limits says otherwise.
const heldPercent = 0.5

// Held reports whether the run had a budget, and kept to it.
func (r *Report) Held() bool {
	most := heldPercent
	if r.Limits.MaxMissed != nil {
		most = *r.Limits.MaxMissed
	}
	return r.BudgetMS > 0 && r.MissedPercent <= most
}

// Verdict answers the first question: did it hold?
func (r *Report) Verdict() string {
	if r.BudgetMS == 0 {
		return "Ran with no budget"
	}
	fps := math.Round(1e5/r.BudgetMS) / 100
	if r.Held() {
		return fmt.Sprintf("Held %v fps", fps)
	}
	return fmt.Sprintf("Did not hold %v fps", fps)
}

// Price answers the second: what did that cost in sharpness?
func (r *Report) Price() string {
	frames := fmt.Sprintf("%d of %d frames missed %.1f ms.", r.Missed, r.Frames, r.BudgetMS)
	if r.BudgetMS == 0 {
		frames = fmt.Sprintf("%d frames were drawn.", r.Frames)
	}
	if r.LeastScale == 1 {
		return frames + " All were at full width."
	}
	return fmt.Sprintf("%s %.1f%% were at full width; the mean scale was %.3f, and the least %.2f.", frames, r.NativePercent, r.MeanScale, r.LeastScale)
}

// Notices returns what a reader must know before trusting the figures.
func (r *Report) Notices() (notices []string) {
	if r.DeviceKind == "cpu" {
		notices = append(notices, "This device is a CPU running a software driver. Its times say nothing of how Keel runs on a GPU.")
	}
	if r.CutShort {
		notices = append(notices, fmt.Sprintf("The run was cut short, after %d of %d frames.", r.Frames, r.Workload.Frames))
	}
	if r.Workload.Validate {
		notices = append(notices, "Vulkan validation was on, which slows the CPU.")
	}
	if r.Comparison != nil {
		for _, d := range r.Comparison.Differences {
			notices = append(notices, fmt.Sprintf("Not as in the baseline: %s was %s, and is %s.", d.Name, d.Baseline, d.Now))
		}
	}
	return append(notices, r.Notes...)
}

// WriteText writes the verdict and the main figures, for a terminal or a log.
func (r *Report) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "%s at %dx%d on %s.\n%s\n", r.Verdict(), r.Workload.Size[0], r.Workload.Size[1], r.Device, r.Price())
	fmt.Fprintf(out, "GPU ms: p50 %.2f, p95 %.2f, p99 %.2f. CPU ms: p50 %.2f, p95 %.2f, p99 %.2f.\n",
		r.GPUMS.P50, r.GPUMS.P95, r.GPUMS.P99, r.CPUMS.P50, r.CPUMS.P95, r.CPUMS.P99)
	if r.Workload.Sequence {
		fmt.Fprintf(out, "Scene update ms: p50 %.2f, p99 %.2f. Occluded: %d to %d.\n", r.UpdateMS.P50, r.UpdateMS.P99, r.LeastOccluded, r.MostOccluded)
	}
	if len(r.Cuts) > 0 {
		fmt.Fprintf(out, "The worst of %d cuts took %.2f times its shot's median GPU time.\n", len(r.Cuts), r.WorstCutRatio)
	}
	fmt.Fprintf(out, "Allocations after warm-up: %d in Go, %d in Vulkan.\n", r.GoAllocs, r.VulkanAllocations)
	for _, notice := range r.Notices() {
		fmt.Fprintln(out, notice)
	}
	if c := r.Comparison; c != nil {
		writeChanges(out, "RESULT", c.Results)
		writeChanges(out, "MS AT SCALE 1", c.Costs)
	}
	return out.Flush()
}

func writeChanges(out io.Writer, heading string, changes []Change) {
	if len(changes) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\tBASELINE\tNOW\tCHANGE\n", heading)
	for _, c := range changes {
		fmt.Fprintf(out, "%s\t%.3f\t%.3f\t%s", c.Name, c.Baseline, c.Now, c.Percent())
		if c.Regressed {
			fmt.Fprint(out, " regressed")
		}
		fmt.Fprintln(out)
	}
}
