package benchmarks

import (
	"slices"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/workload"
)

// A take is a few frames in a row, from anywhere in a workload. A moving camera is what makes
// shadow maps go stale, so a cost is never measured on a still.
type take []workload.Moment

func (p *player) take(first, frames int) take {
	t := make(take, frames)
	for i := range t {
		t[i] = p.script.At(min(max(first+i, 0), p.frames-1))
	}
	t[0].Cut = true
	return t
}

// sample returns takes that are spread over the workload in steps of the golden ratio, which
// cannot fall into step with its shots.
func (p *player) sample(takes, frames int) (sample []take) {
	const golden = 0.6180339887
	for i := range takes {
		share := (float64(i) + 0.2) * golden
		share -= float64(int(share))
		sample = append(sample, p.take(int(share*float64(max(p.frames-frames, 0))), frames))
	}
	return sample
}

// play draws takes of one length back to back, and returns the figures of each one's frames
// but the first, which pays for the jump.
func (p *player) play(takes ...take) []engine.Stats {
	var all []engine.Stats
	for _, t := range takes {
		for _, m := range t {
			if stats := p.draw(m); stats.Frame != 0 {
				all = append(all, stats.Clone())
			}
		}
	}
	if all = append(all, p.finish()...); slices.ContainsFunc(all, func(s engine.Stats) bool { return s.BuildingTrees }) && p.ok() {
		return p.play(takes...) // Rays that meet nothing are cheap.
	}
	kept := all[:0]
	for i, stats := range all {
		if i%len(takes[0]) != 0 {
			kept = append(kept, stats)
		}
	}
	return kept
}

func gpuMS(s *engine.Stats) float64 { return s.GPUMS }
func cpuMS(s *engine.Stats) float64 { return s.CPUMS }
