package report

import "slices"

// Cost is the mean time of a sample of the run's frames, drawn again at scale 1.
// Dividing a narrowed frame's time by its scale would not do: vertex work does not shrink.
type Cost struct {
	Frames int `json:"frames"`
	// SampledFrom is the length of the run that the frames are from, if that is not the workload's.
	SampledFrom int `json:"sampled_from,omitempty"`
	Repeats     int `json:"repeats"`
	Timings
	// OneQueue is of the same frames with async compute off, if the run had it on. How a device divides itself
	// between two queues differs from one process to the next, so this is the steadier. Older reports lack it.
	OneQueue *Timings `json:"one_queue,omitempty"`
}

// Timings are those of some repeats of the same frames.
type Timings struct {
	// Total and Passes are the GPU's.
	Total  Timing   `json:"total"`
	Passes []Timing `json:"passes"`
	// CPU includes the scene's update. It and Control are zero in older reports.
	CPU     Timing  `json:"cpu,omitzero"`
	Control Control `json:"control,omitzero"`
}

// steadiest returns two runs' costs on one queue if both have that, and otherwise as they are.
func steadiest(baseline, now *Cost) (_, _ *Cost) {
	if baseline.OneQueue != nil && now.OneQueue != nil {
		return &Cost{Timings: *baseline.OneQueue}, &Cost{Timings: *now.OneQueue}
	}
	return baseline, now
}

// Control is what fixed work took after each repeat. Only that of one Version can be compared.
type Control struct {
	Version int       `json:"version"`
	GPUMS   []float64 `json:"gpu_ms"`
	CPUMS   []float64 `json:"cpu_ms"`
}

// Timing is the cost of a frame or a pass.
type Timing struct {
	Name string `json:"name"`
	// MS is the mean, over the frames, of each one's median over the repeats. So a hitch
	// counts for nothing, and work that falls on only a few frames counts in full.
	MS float64 `json:"ms"`
	// LeastMS is the same with each frame's least time. Older reports lack it.
	LeastMS float64 `json:"least_ms,omitempty"`
	// RepeatMS is the plain mean of each repeat, which shows the noise.
	RepeatMS []float64 `json:"repeat_ms"`
}

// Sample is one frame's times.
type Sample struct {
	GPUMS, CPUMS float64
	Passes       []Pass
}

// NewCost takes the samples of each repeat, which are all of the same frames.
func NewCost(repeats [][]Sample) *Cost {
	c := &Cost{Frames: len(repeats[0]), Repeats: len(repeats)}
	c.Total = timingOf("total", repeats, func(s Sample) float64 { return s.GPUMS })
	c.CPU = timingOf("CPU", repeats, func(s Sample) float64 { return s.CPUMS })
	for _, sample := range repeats[0] {
		for _, p := range sample.Passes {
			if !slices.ContainsFunc(c.Passes, func(t Timing) bool { return t.Name == p.Name }) {
				c.Passes = append(c.Passes, timingOf(p.Name, repeats, func(s Sample) float64 { return s.passMS(p.Name) }))
			}
		}
	}
	return c
}

func (s Sample) passMS(name string) (ms float64) {
	for _, p := range s.Passes {
		if p.Name == name {
			ms += p.MS
		}
	}
	return ms
}

func timingOf(name string, repeats [][]Sample, ms func(Sample) float64) Timing {
	t := Timing{Name: name, RepeatMS: make([]float64, len(repeats))}
	frames, tries := len(repeats[0]), make([]float64, len(repeats))
	for frame := range frames {
		for i, samples := range repeats {
			tries[i] = ms(samples[frame])
			t.RepeatMS[i] += tries[i] / float64(frames)
		}
		t.MS += Median(tries) / float64(frames)
		t.LeastMS += slices.Min(tries) / float64(frames)
	}
	return t
}

// pass returns a zero time for one that the frame does not have.
func (c *Cost) pass(name string) Timing {
	for _, t := range c.Passes {
		if t.Name == name {
			return t
		}
	}
	return Timing{Name: name}
}
