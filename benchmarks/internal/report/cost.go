package report

import "slices"

// Cost is the mean GPU time of a sample of the run's frames, drawn again at scale 1.
// Dividing a narrowed frame's time by its scale would not do: vertex work does not shrink.
type Cost struct {
	Frames  int      `json:"frames"`
	Repeats int      `json:"repeats"`
	Total   Timing   `json:"total"`
	Passes  []Timing `json:"passes"`
}

// Timing is the cost of a frame or a pass.
type Timing struct {
	Name string `json:"name"`
	// MS is the mean, over the frames, of each one's median over the repeats. So a hitch
	// counts for nothing, and work that falls on only a few frames counts in full.
	MS float64 `json:"ms"`
	// RepeatMS is the plain mean of each repeat, which shows the noise.
	RepeatMS []float64 `json:"repeat_ms"`
}

// Sample is one frame's GPU time, in all and by pass.
type Sample struct {
	GPUMS  float64
	Passes []Pass
}

// NewCost takes the samples of each repeat, which are all of the same frames.
func NewCost(repeats [][]Sample) *Cost {
	c := &Cost{Frames: len(repeats[0]), Repeats: len(repeats)}
	c.Total = timingOf("total", repeats, func(s Sample) float64 { return s.GPUMS })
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
	}
	return t
}

// passMS is 0 for a pass that the frame does not have.
func (c *Cost) passMS(name string) float64 {
	for _, t := range c.Passes {
		if t.Name == name {
			return t.MS
		}
	}
	return 0
}
