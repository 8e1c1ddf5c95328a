package engine

import (
	"slices"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/scaling"
)

// statsRing keeps each frame's figures from when it is submitted until the GPU's times arrive,
// so that statistics never mix two frames.
type statsRing struct {
	submitted, inFlight int
	pending             [graph.FramesInFlight]Stats
	ranOn               [graph.FramesInFlight]*graph.Runner
	runner              *graph.Runner // That of the frames to come.

	sampled int        // The frames given to the controller since the last restart.
	fixedMS [8]float64 // Those of the latest.

	memory  graph.Memory
	targets []TargetStats

	timings   []graph.Timing
	passes    []PassStats
	hudPasses []hud.Pass
}

// restart takes up a new runner. Unless the old one lasts, it forgets the frames in flight.
func (l *statsRing) restart(runner *graph.Runner, oldLasts bool) {
	if !oldLasts {
		l.inFlight = 0
	}
	l.runner, l.memory, l.targets = runner, runner.Memory(), nil
	l.sampled, l.fixedMS = 0, [len(l.fixedMS)]float64{}
	for _, t := range runner.Targets() {
		l.targets = append(l.targets, TargetStats{t.Name, t.Format.String(), [2]int{t.Size.Width, t.Size.Height}})
	}
}

func (l *statsRing) open(s Stats) {
	s.Frame, s.Targets = l.submitted+1, l.targets
	s.TransientBytes, s.UnaliasedBytes, s.PeakLiveBytes = l.memory.Transient, l.memory.Unaliased, l.memory.Peak
	i := l.submitted % len(l.pending)
	l.pending[i], l.ranOn[i] = s, l.runner
	l.submitted++
	l.inFlight++
}

// oldest returns the runner of the oldest frame in flight, and how many frames that has run since.
func (l *statsRing) oldest() (runner *graph.Runner, age int) {
	first := l.submitted - l.inFlight
	runner = l.ranOn[first%len(l.ranOn)]
	for later := first + 1; later < l.submitted && l.ranOn[later%len(l.ranOn)] == runner; later++ {
		age++
	}
	return runner, age
}

// close waits for the oldest frame in flight, and completes its figures.
func (l *statsRing) close() (s Stats, err error) {
	runner, age := l.oldest()
	if l.timings, err = runner.Timings(l.timings[:0], age); err != nil {
		return s, err
	}
	s = l.pending[(l.submitted-l.inFlight)%len(l.pending)]
	l.inFlight--

	s.GPUMS, s.FixedMS = graph.Busy(l.timings)
	s.ScaledMS = (s.GPUMS - s.FixedMS) / s.Scale
	l.passes = l.passes[:0]
	for _, t := range l.timings {
		l.passes = append(l.passes, PassStats{t.Name, t.Queue.String(), t.Start, t.End - t.Start, t.DynamicWidth})
	}
	s.Passes = l.passes
	return s, nil
}

// sample returns what the resolution controller should learn from a finished frame.
//
// Cached shadow maps are drawn in some frames and not in others. Taken as noise, that would make
// the controller keep a wide margin, so it is told the most that recent frames have needed.
func (l *statsRing) sample(s *Stats) scaling.Sample {
	if l.sampled++; l.sampled == 1 {
		return scaling.Sample{} // The first frame fills every cache, and a driver may compile in it.
	}
	l.fixedMS[l.sampled%len(l.fixedMS)] = s.FixedMS
	fixed := slices.Max(l.fixedMS[:])
	return scaling.Sample{Scale: float32(s.Scale), GPUMS: float32(s.GPUMS - s.FixedMS + fixed), FixedMS: float32(fixed), CPUMS: float32(s.CPUMS)}
}

// forHUD returns the figures of the frame that close has just returned.
func (l *statsRing) forHUD(s *Stats) hud.Frame {
	l.hudPasses = l.hudPasses[:0]
	for _, t := range l.timings {
		l.hudPasses = append(l.hudPasses, hud.Pass{Name: t.Name, Async: t.Queue == gpu.Compute, MS: float32(t.End - t.Start)})
	}
	return hud.Frame{
		GPUMS: float32(s.GPUMS), CPUMS: float32(s.CPUMS), BudgetMS: float32(s.BudgetMS), Scale: float32(s.Scale),
		SceneWidth: s.SceneSize[0], SceneHeight: s.SceneSize[1], Overloaded: s.Overloaded, Passes: l.hudPasses,
		Instances: s.Instances, Occluded: s.Occluded,
	}
}
