package report

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestIntervalByHand(t *testing.T) {
	was := &Cost{Timings: Timings{Total: Timing{"total", 10, 10, []float64{9.9, 10, 10.1}}, Control: Control{Version: 1, GPUMS: []float64{1}}}}
	is := &Cost{Timings: Timings{Total: Timing{"total", 22, 20, []float64{21.9, 22, 22.1}}, Control: Control{Version: 1, GPUMS: []float64{1.21}}}}
	// Each mean has a variance of 0.01 / 3, and together they have 4 degrees of freedom.
	noise := 2.776 * math.Sqrt(0.02/3)
	want := Change{Name: "total", Baseline: 10, Now: 22, Low: 22/(1.331*1.135*(1+gpuShift)) - noise, High: 22*(1+gpuShift) + noise}
	if diff := cmp.Diff(want, gpuChanges(was, is)[0], approximately); diff != "" {
		t.Error(diff)
	}
}

// A machine makes up the noise of a run. All its fields are shares of a time.
type machine struct {
	jitter  float64 // The deviation of each frame's own noise.
	process float64 // That of a shift of the whole run, which nothing in it shows.
	steady  float64 // By how much other work slows every frame, and the control by about as much.
	bursts  float64 // The mean of what it adds to a few frames in a row, in half of the time.
}

var quiet = machine{jitter: 0.004, process: 0.002}

func busy(random *rand.Rand) machine {
	return machine{jitter: 0.02, process: 0.01, steady: float64(random.IntN(4)) / 2, bursts: float64(random.IntN(3)) / 2}
}

// run measures frames of about 8 ms in 40 passes, of which the first takes a quarter. Its work is
// multiplied by all, and that pass's by first too.
func (m machine) run(random *rand.Rand, all, first float64) *Report {
	const frames, repeats, passes = 24, 5, 40
	shift, burst := 1+m.process*random.NormFloat64(), 0.0
	disturbance := func() float64 {
		if random.IntN(3) == 0 {
			burst = float64(random.IntN(2)) * m.bursts * random.ExpFloat64()
		}
		return (1 + m.steady) * (1 + burst) * (1 + m.jitter*random.NormFloat64())
	}
	samples, control := make([][]Sample, repeats), Control{Version: 1}
	sensitivity := 0.75 + 0.5*random.Float64()
	for i := range samples {
		for frame := range frames {
			slowed := shift * disturbance()
			s := Sample{CPUMS: 1 + 0.1*random.ExpFloat64()}
			for pass := range passes {
				ms := 6.0 / (passes - 1)
				if pass == 0 {
					ms = 2 * first
				}
				ms *= all * slowed * (0.8 + 0.1*float64(frame%5)) * (1 + 4*m.jitter*random.NormFloat64())
				s.GPUMS, s.Passes = s.GPUMS+ms, append(s.Passes, Pass{Name: string(rune('A' + pass)), MS: ms})
			}
			samples[i] = append(samples[i], s)
		}
		control.GPUMS, control.CPUMS = append(control.GPUMS, math.Pow(disturbance(), sensitivity)*(1-m.jitter*random.Float64())), append(control.CPUMS, 1)
	}
	r := madeUp(1)
	r.Cost = NewCost(samples)
	r.Cost.Control = control
	return r
}

// outcomes judges each of some runs against each of some baselines.
func outcomes(percent float64, baseline, now func(*rand.Rand) *Report) map[Outcome]int {
	random, count := rand.New(rand.NewPCG(1, 2)), map[Outcome]int{}
	var baselines []*Report
	for range 10 {
		baselines = append(baselines, baseline(random))
	}
	for range 20 {
		r := now(random)
		for _, b := range baselines {
			r.Judge(b, Limits{MaxRegression: &percent})
			count[r.Gate]++
		}
	}
	return count
}

func TestWhatTheGateMakesOfNoise(t *testing.T) {
	onQuiet := func(all, first float64) func(*rand.Rand) *Report {
		return func(random *rand.Rand) *Report { return quiet.run(random, all, first) }
	}
	onBusy := func(all float64) func(*rand.Rand) *Report {
		return func(random *rand.Rand) *Report { return busy(random).run(random, all, 1) }
	}
	throttled := func(random *rand.Rand) *Report { return machine{jitter: 0.004, steady: 0.1}.run(random, 1, 1) }
	for name, c := range map[string]struct {
		percent       float64
		baseline, now func(*rand.Rand) *Report
		outcome       Outcome
		least, most   int // Of 200.
	}{
		"unchanged and quiet":           {5, onQuiet(1, 1), onQuiet(1, 1), Passed, 200, 200},
		"the same with a tight limit":   {3, onQuiet(1, 1), onQuiet(1, 1), Passed, 190, 200},
		"5% more":                       {2, onQuiet(1, 1), onQuiet(1.05, 1), Failed, 190, 200},
		"10% more of one pass":          {5, onQuiet(1, 1), onQuiet(1, 1.1), Failed, 190, 200},
		"at the limit itself":           {8, onQuiet(1, 1), onQuiet(1.08, 1), TooNoisy, 0, 10},
		"a lower clock":                 {5, onQuiet(1, 1), throttled, TooNoisy, 200, 200},
		"a busy rerun":                  {5, onQuiet(1, 1), onBusy(1), Failed, 0, 0},
		"both busy":                     {5, onBusy(1), onBusy(1), Failed, 0, 0},
		"hidden by a busy baseline":     {5, onBusy(1), onQuiet(1.2, 1), Passed, 0, 0},
		"tenfold shows through a noise": {5, onQuiet(1, 1), onBusy(10), Failed, 150, 200},
	} {
		if got := outcomes(c.percent, c.baseline, c.now); got[c.outcome] < c.least || got[c.outcome] > c.most {
			t.Errorf("%s: got %v, want %d to %d %s", name, got, c.least, c.most, c.outcome)
		}
	}
}

func TestAnotherProgramsTurnsMayAllFallOnOnePass(t *testing.T) {
	r := madeUp(1)
	r.Cost = costOf(16, 6, 10, 0.004)
	r.Cost.Control.GPUMS = []float64{4, 4}
	if r.Judge(madeUp(1), Limits{MaxRegression: new(5.0)}); r.Gate != TooNoisy {
		t.Error(r.Ruling())
	}
}

func TestAdviceNamesTheRunThatWasDisturbed(t *testing.T) {
	random, limits := rand.New(rand.NewPCG(3, 4)), Limits{MaxRegression: new(5.0)}
	calm, slow := quiet.run(random, 1, 1), machine{steady: 0.5}.run(random, 1, 1)
	if slow.Judge(calm, limits); !strings.Contains(slow.Ruling(), "Run again when it is quiet") {
		t.Errorf("a slowed run: %s", slow.Ruling())
	}
	if calm.Judge(slow, limits); !strings.Contains(calm.Ruling(), "Record the baseline again") {
		t.Errorf("a slowed baseline: %s", calm.Ruling())
	}
}

func TestOneRepeatBorrowsTheOtherRunsNoise(t *testing.T) {
	once := madeUp(1)
	once.Cost = NewCost([][]Sample{{{GPUMS: 8}}})
	r := madeUp(1)
	r.Cost.Passes = nil
	if r.Judge(once, Limits{MaxRegression: new(5.0)}); r.Gate != Passed {
		t.Errorf("against one repeat: %s", r.Ruling())
	}
	if once.Judge(once, Limits{MaxRegression: new(5.0)}); !strings.Contains(once.Ruling(), "Neither run has a second repeat") {
		t.Errorf("with one in both: %s", once.Ruling())
	}
}
