package engine

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/scaling"
)

// statsRing keeps each frame's figures from when it is submitted until the GPU's times arrive,
// so that statistics never mix two frames.
type statsRing struct {
	submitted, inFlight int
	pending             [graph.FramesInFlight]Stats
	ranOn               [graph.FramesInFlight]*graph.Runner
	runner              *graph.Runner                    // That of the frames to come.
	picks               [graph.FramesInFlight + 1][]Pick // The host has one of them.

	sampled int          // The frames given to the controller since the last restart.
	recent  [8]frameCost // Of the latest.

	memory  graph.Memory
	targets []TargetStats

	timings   []graph.Timing
	passes    []PassStats
	hudPasses []hud.Pass
}

// restart takes up a new runner. Unless the old one lasts, it forgets the frames in flight.
func (r *statsRing) restart(runner *graph.Runner, oldLasts bool) {
	if !oldLasts {
		r.inFlight = 0
	}
	r.runner, r.memory, r.targets = runner, runner.Memory(), nil
	r.sampled, r.recent = 0, [len(r.recent)]frameCost{}
	for _, t := range runner.Targets() {
		r.targets = append(r.targets, TargetStats{t.Name, t.Format.String(), [2]int{t.Size.Width, t.Size.Height}})
	}
}

func (r *statsRing) open(s Stats) {
	s.Frame, s.Targets = r.submitted+1, r.targets
	s.TransientBytes, s.UnaliasedBytes, s.PeakLiveBytes = r.memory.Transient, r.memory.Unaliased, r.memory.Peak
	i := r.submitted % len(r.pending)
	r.pending[i], r.ranOn[i] = s, r.runner
	r.submitted++
	r.inFlight++
}

// keepPicks returns the picks of the frame that is about to be opened, with no answers yet.
func (r *statsRing) keepPicks(asked []frame.Pick) []Pick {
	picks := &r.picks[r.submitted%len(r.picks)]
	*picks = (*picks)[:0]
	for _, p := range asked {
		*picks = append(*picks, Pick{Asked: true, Pixel: p.Pixel})
	}
	return *picks
}

// oldest returns the runner of the oldest frame in flight, and how many frames that has run since.
func (r *statsRing) oldest() (runner *graph.Runner, age int) {
	first := r.submitted - r.inFlight
	runner = r.ranOn[first%len(r.ranOn)]
	for later := first + 1; later < r.submitted && r.ranOn[later%len(r.ranOn)] == runner; later++ {
		age++
	}
	return runner, age
}

// close waits for the oldest frame in flight, and completes its figures.
func (r *statsRing) close() (s Stats, err error) {
	runner, age := r.oldest()
	if r.timings, err = runner.Timings(r.timings[:0], age); err != nil {
		return s, err
	}
	s = r.pending[(r.submitted-r.inFlight)%len(r.pending)]
	r.inFlight--

	s.GPUMS, s.FixedMS = graph.Busy(r.timings)
	s.ScaledMS = (s.GPUMS - s.FixedMS) / s.Scale
	r.passes = r.passes[:0]
	for _, t := range r.timings {
		r.passes = append(r.passes, PassStats{t.Name, t.Queue.String(), t.Start, t.End - t.Start, t.DynamicWidth})
	}
	s.Passes = r.passes
	return s, nil
}

type frameCost struct{ scale, fixedMS, scaledMS float64 }

// sample returns what the resolution controller should learn from a finished frame.
//
// Cached shadow maps are drawn in some frames and not in others. Taken as noise, that would make
// the controller keep a wide margin, so it is told the most that recent frames have needed.
// That is never more than one of them took in all: where the queues overlap, time moves between
// the fixed and the scaled part while the frame takes no longer.
func (r *statsRing) sample(s *Stats) scaling.Sample {
	if r.sampled++; r.sampled == 1 {
		return scaling.Sample{} // The first frame fills every cache, and a driver may compile in it.
	}
	now := frameCost{s.Scale, s.FixedMS, s.GPUMS - s.FixedMS}
	r.recent[r.sampled%len(r.recent)] = now
	var fixed, longest float64
	for _, f := range r.recent {
		if f.scale > 0 {
			fixed, longest = max(fixed, f.fixedMS), max(longest, f.fixedMS+f.scaledMS*max(now.scale/f.scale, 1))
		}
	}
	fixed = min(fixed, longest-now.scaledMS)
	return scaling.Sample{Scale: float32(s.Scale), GPUMS: float32(now.scaledMS + fixed), FixedMS: float32(fixed), CPUMS: float32(s.CPUMS), Shed: float32(s.Shed)}
}

// forHUD returns the figures of the frame that close has just returned.
func (r *statsRing) forHUD(s *Stats) hud.Frame {
	r.hudPasses = r.hudPasses[:0]
	for _, t := range r.timings {
		r.hudPasses = append(r.hudPasses, hud.Pass{Name: t.Name, Async: t.Queue == gpu.Compute, MS: float32(t.End - t.Start)})
	}
	return hud.Frame{
		GPUMS: float32(s.GPUMS), CPUMS: float32(s.CPUMS), BudgetMS: float32(s.BudgetMS), Scale: float32(s.Scale), Shed: float32(s.Shed),
		SceneWidth: s.SceneSize[0], SceneHeight: s.SceneSize[1], Overloaded: s.Overloaded, Passes: r.hudPasses,
		Instances: s.Instances, Occluded: s.Occluded,
	}
}
