package benchmarks

import (
	"fmt"

	"github.com/keel/keel/benchmarks/internal/control"
	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/settings"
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
	hasTwoQueues := p.renderer.Device().AsyncCompute && p.config.Settings.AsyncCompute
	timer, err := control.Open(p.renderer.Device().Name)
	if err != nil {
		p.fail(fmt.Errorf("starting the control workload: %w", err))
		return nil
	}
	defer func() { p.fail(timer.Close()) }()
	own := p.frames
	defer p.setLength(own)
	p.setLength(frames)

	takes, s := p.sample(costTakes(frames), costTakeFrames), p.config.Settings
	s.Scale = 1
	p.progress.Begin("Measuring the cost at scale 1", repeats)
	cost := p.costOf(takes, s, repeats, timer)
	if s.AsyncCompute = false; hasTwoQueues && p.ok() {
		p.progress.Begin("Measuring it on one queue", repeats)
		if alone := p.costOf(takes, s, repeats, timer); alone != nil {
			cost.OneQueue = &alone.Timings
		}
	}
	if !p.ok() {
		return nil
	}
	if frames != own {
		cost.SampledFrom = frames
	}
	return cost
}

// costOf plays some takes so many times, and times the control after each.
func (p *player) costOf(takes []take, with settings.Settings, repeats int, timer *control.Timer) *report.Cost {
	p.use(with)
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
	cost.Control = fixed
	return cost
}
