package scaling

import (
	"math"
	"testing"
)

// Each kind of load fills in the scaled work as a share of what fits at full width.
var loadKinds = []struct {
	name string
	fill func(dice, []float64)
}{
	{"campaign", func(d dice, load []float64) { // Fights ramp in and out.
		calm := d.between(0.6, 0.8)
		for n := range load {
			load[n] = calm
		}
		for start := d.frames(100, 1200); start < len(load); start += d.frames(300, 1800) {
			length, ramp, rise := d.frames(60, 260), d.between(15, 45), d.between(0.4, 0.8)
			for n := range load[start:min(start+length, len(load))] {
				load[start+n] += rise * min(1, float64(n)/ramp, float64(length-n)/ramp)
			}
		}
	}},
	{"steps", func(d dice, load []float64) { // Cuts that nobody announces.
		level, left := 0.7, d.frames(150, 750)
		for n := range load {
			if left--; left == 0 {
				level, left = d.between(0.55, 1.7), d.frames(150, 750)
			}
			load[n] = level
		}
	}},
	{"heavy", func(d dice, load []float64) { // A slow wave, always over budget.
		level, swing, period := d.between(1.25, 1.45), d.between(0.1, 0.25), d.between(700, 1600)
		for n := range load {
			load[n] = level + swing*math.Sin(2*math.Pi*float64(n)/period)
		}
	}},
	{"bursts", func(d dice, load []float64) { // Explosions.
		calm := d.between(0.7, 0.88)
		for n := range load {
			load[n] = calm
		}
		for start := d.frames(20, 500); start < len(load); start += 10 + int(250*d.ExpFloat64()) {
			rise, decay, height := d.between(2, 7), d.between(12, 40), d.between(0.2, 0.5)
			for n := range load[start:min(start+250, len(load))] {
				age := float64(n + 1)
				load[start+n] += height * min(age/rise, math.Exp((rise-age)/decay))
			}
		}
	}},
}

// generate makes two minutes of one kind of load, wandering and with noise.
func generate(kind, seed int) []frame {
	d := newDice(seed*len(loadKinds) + kind)
	load := make([]float64, 7200)
	loadKinds[kind].fill(d, load)
	fixedMS, drift, wander := d.between(2.5, 5.5), d.between(0.003, 0.007), 0.0
	frames := make([]frame, len(load))
	for n := range frames {
		wander = 0.995*wander + drift*d.NormFloat64()
		frames[n] = frame{fixedMS: fixedMS, scaledMS: (load[n] + wander) * (budgetMS - fixedMS)}
	}
	return d.jitter(frames, d.between(0.012, 0.024))
}

// flyThrough is a camera's path on a real GPU: smooth drift, with calm stretches at about 80%
// of the budget and busy ones well over it. Busy work ramps in, or arrives with a cut.
func flyThrough(seed int) []frame {
	d := newDice(seed)
	const fixedMS, calmMS = 3.0, 10.5
	var frames []frame
	slow, fast := d.between(60, 200), d.between(12, 30)
	level := 1.0
	for stretch := range 12 {
		from, cut, ramp := level, d.IntN(2) == 0, d.between(20, 60)
		if level = d.between(0.9, 1.1); stretch%2 == 1 {
			level = d.between(1.35, 1.6)
		}
		for n := range 250 {
			load := level
			if !cut {
				load = from + (level-from)*smoothstep(float64(n)/ramp)
			}
			at := float64(len(frames))
			load *= 1 + 0.07*math.Sin(at/slow) + 0.03*math.Sin(at/fast)
			frames = append(frames, frame{fixedMS: fixedMS, scaledMS: calmMS * load, cpuMS: 0.5, cut: cut && n == 0})
		}
	}
	return d.gpuNoise(frames)
}

var imperfectPlants = map[string]plant{
	"exact":                 {},
	"vertex work":           {rigid: 0.4},
	"hidden async work":     {rigid: 0.2, async: 0.15},
	"no fixed time":         {hideFixed: true},
	"vertex work, no fixed": {rigid: 0.4, hideFixed: true},
}

func TestGeneratedLoads(t *testing.T) {
	const seeds = 12
	for _, p := range []plant{{}, {hideFixed: true}} {
		var mean scores
		for kind := range loadKinds {
			var s scores
			for seed := range seeds {
				s.add(p.play(generate(kind, seed)).scores(), 1.0/seeds)
			}
			mean.add(s, 1/float64(len(loadKinds)))
			t.Logf("%s, fixed time hidden %v: %.3f", loadKinds[kind].name, p.hideFixed, s)
			if s.missedPercent > 0.6 || s.ofIdeal < 0.92 || s.turnsPerSecond > 1.2 {
				t.Error("want at most 0.6% missed, 0.92 of ideal, and at most 1.2 turns a second")
			}
		}
		if t.Logf("mean: %.3f", mean); mean.missedPercent > 0.25 || mean.ofIdeal < 0.96 {
			t.Error("want at most 0.25% missed, and 0.96 of ideal")
		}
	}
}

func TestFlyThroughOnImperfectGPUs(t *testing.T) {
	const seeds = 8
	for name, p := range imperfectPlants {
		var mean scores
		for seed := range seeds {
			s := p.play(flyThrough(seed)).scores()
			if s.missedPercent > 0.3 || s.ofIdeal < 0.92 || s.turnsPerSecond > 1.2 {
				t.Errorf("%s, seed %d: %+v", name, seed, s)
			}
			mean.add(s, 1.0/seeds)
		}
		t.Logf("%s: %.3f", name, mean)
	}
}
