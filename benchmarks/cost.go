package benchmarks

import (
	"fmt"

	"github.com/keel/keel/benchmarks/internal/control"
	"github.com/keel/keel/benchmarks/internal/report"
)

const (
	// The cost at scale 1 comes from takes of this many frames.
	costTakeFrames = 5
	mostCostTakes  = 32
	costRepeats    = 5
	// Fewer say too little of their own noise for a gate to decide.
	fewestGatedRepeats = 3
)

func costTakes(frames int) int { return min(max(frames/(3*costTakeFrames), 1), mostCostTakes) }

// costAtScale1 samples a run of the given length. It returns nil if it is interrupted.
func (p *player) costAtScale1(frames, repeats int) *report.Cost {
	p.progress.Begin("Measuring the cost at scale 1", repeats)
	timer, err := control.Open(p.renderer.Device().Name)
	if err != nil {
		p.fail(fmt.Errorf("starting the control workload: %w", err))
		return nil
	}
	defer func() { p.fail(timer.Close()) }()
	own := p.frames
	defer p.setLength(own)
	p.setLength(frames)

	p.fixScale(1)
	takes := p.sample(costTakes(frames), costTakeFrames)
	p.play(takes[len(takes)-1]) // So that the first repeat starts as the others do.
	samples, fixed := make([][]report.Sample, repeats), report.Control{Version: control.Version}
	for i := range samples {
		for _, frame := range p.play(takes...) {
			sample := report.Sample{GPUMS: frame.GPUMS, CPUMS: frame.CPUMS + frame.updateMS}
			for _, pass := range frame.Passes {
				sample.Passes = append(sample.Passes, report.Pass(pass))
			}
			samples[i] = append(samples[i], sample)
		}
		gpuMS, cpuMS, err := timer.Time()
		if p.fail(err); !p.ok() {
			return nil
		}
		fixed.GPUMS, fixed.CPUMS = append(fixed.GPUMS, gpuMS), append(fixed.CPUMS, cpuMS)
		p.progress.Reach(i + 1)
	}
	cost := report.NewCost(samples)
	if cost.Control = fixed; frames != own {
		cost.SampledFrom = frames
	}
	return cost
}
