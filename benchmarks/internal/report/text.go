package report

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// WriteText writes the verdict and the main figures, for a terminal or a log.
func (r *Report) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "%s at %dx%d on %s.\n%s\n%s\n", r.Verdict(), r.Workload.Size[0], r.Workload.Size[1], r.Device, r.Price(), r.Workload.Origin())
	fmt.Fprintf(out, "GPU ms: p50 %.2f, p95 %.2f, p99 %.2f. CPU ms: p50 %.2f, p95 %.2f, p99 %.2f.\n",
		r.GPUMS.P50, r.GPUMS.P95, r.GPUMS.P99, r.CPUMS.P50, r.CPUMS.P95, r.CPUMS.P99)
	fmt.Fprintf(out, "Scene update ms: p50 %.2f, p99 %.2f. Occluded: %d to %d.\n", r.UpdateMS.P50, r.UpdateMS.P99, r.LeastOccluded, r.MostOccluded)
	if r.Pacing != nil {
		fmt.Fprintf(out, "Frames a second: mean %.1f, 1%% low %.1f, 0.1%% low %.1f. Stutter: %.2f%% of frames.\n", r.MeanFPS, r.Low1FPS, r.Low01FPS, r.StutterPercent)
	}
	if len(r.Cuts) > 0 {
		fmt.Fprintf(out, "The worst of %d cuts took %.2f times its shot's median GPU time.\n", len(r.Cuts), r.WorstCutRatio)
	}
	fmt.Fprintf(out, "Allocations after warm-up: %d in Go, %d in Vulkan.\n", r.GoAllocs, r.VulkanAllocations)
	r.writeFindings(out)
	return out.Flush()
}

// WriteDiffText is WriteText for the comparison alone, which the report must have.
func (r *Report) WriteDiffText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "%s at %dx%d on %s.\n", r.ChangeHeadline(), r.Workload.Size[0], r.Workload.Size[1], r.Device)
	r.writeFindings(out)
	return out.Flush()
}

func (r *Report) writeFindings(out io.Writer) {
	for _, notice := range r.Notices() {
		fmt.Fprintln(out, notice)
	}
	if c := r.Comparison; c != nil {
		writeChanges(out, "RESULT\tBASELINE\tNOW\tCHANGE", c.Results)
		writeChanges(out, "COST\tBASELINE\tNOW\tCHANGE\tINTERVAL", c.Totals())
		writeChanges(out, "MS AT SCALE 1\tBASELINE\tNOW\tCHANGE\tINTERVAL", c.NotablePasses())
		fmt.Fprintln(out)
	}
	if r.Gate == Passed { // The other outcomes are errors, which the caller prints.
		fmt.Fprintln(out, r.Ruling())
	}
}

func writeChanges(out io.Writer, heading string, changes []Change) {
	if len(changes) > 0 {
		fmt.Fprintf(out, "\n%s\n", heading)
	}
	for _, c := range changes {
		fmt.Fprintf(out, "%s\t%.3f\t%.3f\t%s", c.Name, c.Baseline, c.Now, c.Percent())
		if c.Interval()+c.Status() != "" {
			fmt.Fprintf(out, "\t%s\t%s", c.Interval(), c.Status())
		}
		fmt.Fprintln(out)
	}
}
