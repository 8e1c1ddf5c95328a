package scaling

import (
	"math"
	"math/rand/v2"
	"slices"
)

const budgetMS = 1000.0 / 60

// A simulated frame is some work, and what the host says and knows of it.
type frame struct {
	fixedMS, scaledMS, cpuMS float64
	slowdown                 float64 // Of the whole frame, as a share.
	expect                   float32 // Announced before the frame, unless zero.
	cut                      bool
	unmeasured               bool
}

// A plant is a simulated GPU. The zero value is the controller's own model.
type plant struct {
	rigid     float64 // The share of the scaled work that ignores width.
	async     float64 // The share of it that can hide under the fixed work.
	hideFixed bool    // The host reports no fixed time.
	saving    float64 // The share of a frame that shedding all saves.
}

func (p plant) gpuMS(f frame, scale float64) float64 {
	hidden := min(p.async*f.scaledMS*scale, f.fixedMS)
	return (f.fixedMS + f.scaledMS*(p.rigid+(1-p.rigid)*scale) - hidden) * (1 + f.slowdown)
}

// ideal is the widest scale from 0.5 to 1 that fits.
func (p plant) ideal(f frame) float64 {
	fits, misses := 0.5, 1.0
	for range 14 {
		if middle := (fits + misses) / 2; p.gpuMS(f, middle) <= budgetMS {
			fits = middle
		} else {
			misses = middle
		}
	}
	return fits
}

// A run is what a controller made of some frames.
type run struct {
	plant
	frames       []frame
	scales, shed []float64
	overloaded   []bool
}

func (p plant) play(frames ...[]frame) run {
	return p.playWith(New(Config{BudgetMS: budgetMS}), frames...)
}

func (p plant) playWith(c *Controller, frames ...[]frame) run {
	r := run{plant: p, frames: slices.Concat(frames...)}
	for n, f := range r.frames {
		if f.expect != 0 {
			c.Expect(f.expect)
		}
		if f.cut {
			c.Cut()
		}
		if n >= 2 && !r.frames[n-2].unmeasured {
			done, scale := r.frames[n-2], r.scales[n-2]
			s := Sample{Scale: float32(scale), GPUMS: float32(r.tookMS(n - 2)), CPUMS: float32(done.cpuMS), Shed: float32(r.shed[n-2])}
			if !p.hideFixed {
				s.FixedMS = float32(done.fixedMS * (1 - p.saving*r.shed[n-2]))
			}
			c.Observe(s)
		}
		r.scales = append(r.scales, float64(c.Next()))
		r.shed = append(r.shed, float64(c.Shed()))
		r.overloaded = append(r.overloaded, c.Overloaded())
	}
	return r
}

func (r run) tookMS(n int) float64 {
	return r.gpuMS(r.frames[n], r.scales[n]) * (1 - r.saving*r.shed[n])
}

// from drops the first frames.
func (r run) from(n int) run {
	return run{r.plant, r.frames[n:], r.scales[n:], r.shed[n:], r.overloaded[n:]}
}

// misses lists the frames over budget that scale 0.5 would have fitted, with all shed.
func (r run) misses() (frames []int) {
	for n, f := range r.frames {
		if r.tookMS(n) > budgetMS && r.gpuMS(f, 0.5)*(1-r.saving) <= budgetMS {
			frames = append(frames, n)
		}
	}
	return frames
}

type scores struct{ missedPercent, ofIdeal, turnsPerSecond float64 }

func (s *scores) add(other scores, weight float64) {
	s.missedPercent += weight * other.missedPercent
	s.ofIdeal += weight * other.ofIdeal
	s.turnsPerSecond += weight * other.turnsPerSecond
}

func (r run) scores() scores {
	var sum, idealSum, turns, lastChange float64
	for n, scale := range r.scales {
		sum += scale
		idealSum += r.ideal(r.frames[n])
		if change := scale - r.scales[max(n-1, 0)]; change != 0 {
			if change*lastChange < 0 {
				turns++
			}
			lastChange = change
		}
	}
	frames := float64(len(r.frames))
	return scores{100 * float64(len(r.misses())) / frames, sum / idealSum, 60 * turns / frames}
}

func steady(count int, fixedMS, scaledMS float64) []frame {
	return slices.Repeat([]frame{{fixedMS: fixedMS, scaledMS: scaledMS}}, count)
}

type dice struct{ *rand.Rand }

func newDice(seed int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), 1))} }

func (d dice) between(least, most float64) float64 { return least + (most-least)*d.Float64() }
func (d dice) frames(least, most int) int          { return least + d.IntN(most-least) }

// jitter adds independent noise to both parts of each frame.
func (d dice) jitter(frames []frame, deviation float64) []frame {
	for n := range frames {
		frames[n].fixedMS *= 1 + deviation*d.NormFloat64()
		frames[n].scaledMS *= 1 + deviation*d.NormFloat64()
	}
	return frames
}

// gpuNoise is that of a real GPU: very little, with rare outliers.
func (d dice) gpuNoise(frames []frame) []frame {
	for n := range frames {
		frames[n].slowdown = 0.003 * d.NormFloat64()
		if d.IntN(150) == 0 {
			frames[n].slowdown = d.between(0.03, 0.05)
		}
	}
	return frames
}

// smoothstep rises from 0 at x = 0 to 1 at x = 1.
func smoothstep(x float64) float64 {
	x = math.Min(math.Max(x, 0), 1)
	return x * x * (3 - 2*x)
}
