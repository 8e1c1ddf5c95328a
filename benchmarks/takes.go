package benchmarks

import (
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

// A played frame has the renderer's figures, and the time of the scene's update before it.
type played struct {
	engine.Stats
	updateMS float64
}

// awaitTrees draws until a new renderer has the scene's trees, since rays that meet nothing are cheap.
// It does not wait again: a world that streams builds more wherever the camera goes.
func (p *player) awaitTrees() {
	if p.hasTrees {
		return
	}
	for !p.hasTrees && p.ok() {
		last := p.draw(p.script.At(0))
		p.hasTrees = last.Frame != 0 && !last.BuildingTrees
	}
	p.finish()
}

// play draws takes of one length back to back, and returns the figures of each one's frames
// but the first, which pays for the jump.
func (p *player) play(takes ...take) (kept []played) {
	p.awaitTrees()
	var all []engine.Stats
	var updateMS []float64
	for _, t := range takes {
		for _, m := range t {
			if stats := p.draw(m); stats.Frame != 0 {
				all = append(all, stats.Clone())
			}
			updateMS = append(updateMS, p.updateMS)
		}
	}
	all = append(all, p.finish()...)
	for i, stats := range all {
		if i%len(takes[0]) != 0 {
			kept = append(kept, played{stats, updateMS[i]})
		}
	}
	return kept
}

func gpuMS(f *played) float64 { return f.GPUMS }
func cpuMS(f *played) float64 { return f.CPUMS }
