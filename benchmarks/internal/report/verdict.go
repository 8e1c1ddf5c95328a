package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// Unless Limits says otherwise, a run has held if it missed no more than this percentage of its
// frames, at no less than this mean scale.
const heldPercent, heldScale = 0.5, 0.5

func (r *Report) onTime() bool {
	return r.BudgetMS > 0 && r.MissedPercent <= *cmp.Or(r.Limits.MaxMissed, new(heldPercent))
}

// Held reports whether the run had a budget, and kept to it with a picture wide enough to count.
func (r *Report) Held() bool {
	return r.onTime() && r.MeanScale >= *cmp.Or(r.Limits.MinMeanScale, new(heldScale))
}

// Verdict answers the first question: did it hold?
func (r *Report) Verdict() string {
	if r.BudgetMS == 0 {
		return "Ran with no budget"
	}
	switch fps := math.Round(1e5/r.BudgetMS) / 100; {
	case r.Held() && r.ShedPercent > heldPercent:
		return fmt.Sprintf("Held %v fps by shedding rays and detail", fps)
	case r.Held():
		return fmt.Sprintf("Held %v fps", fps)
	case r.onTime():
		return fmt.Sprintf("Reached %v fps only at %.0f%% width", fps, math.Floor(100*r.MeanScale))
	default:
		return fmt.Sprintf("Did not hold %v fps", fps)
	}
}

// Price answers the second: what did that cost in sharpness?
func (r *Report) Price() string {
	text := fmt.Sprintf("%d of %d frames missed %.1f ms", r.Missed, r.Frames, r.BudgetMS)
	switch {
	case r.BudgetMS == 0:
		text = fmt.Sprintf("%d frames were drawn", r.Frames)
	case r.Pacing != nil:
		text += fmt.Sprintf(", and %d with the scene's update counted", r.MissedWithUpdate)
	}
	if r.LeastScale == 1 {
		text += ". All were at full width."
	} else {
		text += fmt.Sprintf(". %.1f%% were at full width; the mean scale was %.3f, and the least %.2f.", r.NativePercent, r.MeanScale, r.LeastScale)
	}
	if r.MostShed > 0 {
		text += fmt.Sprintf(" In %.1f%%, rays and detail were shed, by up to %.0f%% of what can be.", r.ShedPercent, 100*r.MostShed)
	}
	return text
}

// Origin says what of the frames is the scene's own.
func (w Workload) Origin() string {
	if w.Sequence {
		return "The shots are the scene's own, with no lights added."
	}
	calm, peak := math.MaxInt, 0
	for _, s := range w.Shots {
		calm, peak = min(calm, s.Calm), max(peak, s.Peak)
	}
	return fmt.Sprintf("The shots are made up, and so are %d to %d moving lights that were added to the scene.", calm, peak)
}

// Ruling says what the gate made of the run, and why. It is "" if there was none.
func (r *Report) Ruling() string {
	switch r.Gate {
	case Passed:
		return "The gate passed."
	case Failed:
		return "The gate failed: " + strings.Join(r.Failures, "; ") + "."
	case TooNoisy:
		return "Too noisy to tell: " + strings.Join(r.Doubts, "; ") + ". " + r.Advice()
	}
	return ""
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
	if c := r.Comparison; c != nil {
		for _, d := range c.Differences {
			notices = append(notices, fmt.Sprintf("Not as in the baseline: %s.", d))
		}
		if was := c.baseline.Cost; was != nil && r.Cost != nil && (was.Control.Version != r.Cost.Control.Version || was.Control.Version == 0) {
			notices = append(notices, "The runs timed no fixed work in common, so a machine that was steadily slower in one would pass for a change. Record both with this version.")
		}
	}
	return append(notices, r.Notes...)
}
