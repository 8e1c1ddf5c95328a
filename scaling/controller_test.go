package scaling

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// With 4 ms fixed, the ideal scale for this much scaled work is 0.7.
const heavyMS = (budgetMS - 4) / 0.7

func TestConstantLoadSettles(t *testing.T) {
	var turns float64
	const seeds = 10
	for seed := range seeds {
		r := plant{}.play(newDice(seed).jitter(steady(3600, 4, heavyMS), 0.02)).from(300)
		s, swing := r.scores(), slices.Max(r.scales)-slices.Min(r.scales)
		if s.missedPercent > 0.4 || s.ofIdeal < 0.92 || swing > 0.15 {
			t.Errorf("seed %d: %+v, and the scale swings by %.3f", seed, s, swing)
		}
		turns += s.turnsPerSecond / seeds
	}
	if t.Logf("%.2f turns a second", turns); turns > 0.2 {
		t.Error("want at most 0.2")
	}
}

func TestQuietLoadSettlesCloseToTheBudget(t *testing.T) {
	for name, p := range imperfectPlants {
		r := p.play(steady(600, 3, 17))
		if misses := r.misses(); len(misses) > 2 {
			t.Errorf("%s: missed frames %v; only the first two are unforeseeable", name, misses)
		}
		if r = r.from(60); p.gpuMS(r.frames[0], slices.Min(r.scales)) < 0.91*budgetMS || r.scores().turnsPerSecond > 0 {
			t.Errorf("%s: after a second, scales from %.3f to %.3f: %+v", name, slices.Min(r.scales), slices.Max(r.scales), r.scores())
		}
	}
}

func TestStepCostsTwoFramesAndRecoversCalmly(t *testing.T) {
	for name, p := range imperfectPlants {
		r := p.play(steady(100, 3, 10), steady(100, 3, 18), steady(100, 3, 10))
		if misses := r.misses(); !slices.Equal(misses, []int{100, 101}) {
			t.Errorf("%s: missed frames %v", name, misses)
		}
		for n := 200; n < 300; n++ {
			if step := r.scales[n] - r.scales[n-1]; step < 0 || step > 0.1 || n >= 240 && r.scales[n] < 1 {
				t.Errorf("%s: frame %d goes from %.3f to %.3f", name, n, r.scales[n-1], r.scales[n])
			}
		}
	}
}

func TestOneHitchNarrowsOneFrame(t *testing.T) {
	for name, p := range imperfectPlants {
		for _, slowdown := range []float64{0.04, 0.2, 1, 5, 1000} {
			frames := steady(400, 3, 16)
			frames[300].slowdown = slowdown
			r := p.play(frames)
			for n := 300; n < 400; n++ {
				if excused := n == 302 && slowdown > 0.05; !excused && math.Abs(r.scales[n]-r.scales[299]) > 0.03 || r.overloaded[n] {
					t.Fatalf("%s, %v slower: frame %d has scale %.3f, not %.3f", name, slowdown, n, r.scales[n], r.scales[299])
				}
			}
		}
	}
}

func TestRecurringHitchesAreAllowedFor(t *testing.T) {
	for _, period := range []int{2, 4, 30} {
		frames := newDice(period).gpuNoise(steady(1500, 3, 12))
		for n := 100; n < 900; n += period {
			frames[n].fixedMS += 3.5 // A cached shadow map is redrawn.
		}
		r := plant{}.play(frames)
		if misses := r.misses(); len(misses) > 5 || r.scales[1499] != 1 {
			t.Errorf("every %d frames: missed %v, and ends at scale %.3f", period, misses, r.scales[1499])
		}
	}
}

func TestNoiseThatGrowsIsLearnt(t *testing.T) {
	d := newDice(1)
	r := plant{}.play(steady(1000, 4, heavyMS), d.jitter(steady(3000, 4, heavyMS), 0.04))
	if s := r.from(1300).scores(); s.missedPercent > 0.5 || s.ofIdeal < 0.83 || s.turnsPerSecond > 1.2 {
		t.Errorf("%+v", s)
	}
}

func TestLoadingScreenKeepsTheWidth(t *testing.T) {
	heavy, loading := steady(200, 4, 21), steady(300, 0.5, 1.5)
	r := plant{}.play(heavy, loading, heavy)
	if misses := r.from(2).misses(); len(misses) > 0 || slices.Max(r.scales[200:]) > r.scales[199]+0.02 {
		t.Errorf("missed %v; the scale went from %.3f to %.3f", misses, r.scales[199], slices.Max(r.scales[200:]))
	}
	if misses := (plant{}).play(loading, heavy).misses(); !slices.Equal(misses, []int{300, 301}) {
		t.Errorf("with no scene before it: missed %v", misses)
	}
	if r = (plant{}).play(heavy, loading, steady(120, 0.5, 1.5)); r.scales[len(r.scales)-1] != 1 {
		t.Error("a scene that stays light never regains its width")
	}
}

func TestSlowFirstFramesAreForgotten(t *testing.T) {
	for slow := 1; slow <= 5; slow++ {
		r := plant{}.play(steady(slow, 400, 400), steady(60, 0.5, 1.5))
		if scale := r.scales[slow+40]; scale != 1 || r.overloaded[slow+5] {
			t.Errorf("40 frames after %d slow ones, the scale is %.3f", slow, scale)
		}
	}
}

func TestUnusableSamplesChangeNothing(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, bad := range []float32{0, nan, inf, -inf, -5, 1e30, 1e-30} {
		c := New(Config{BudgetMS: budgetMS})
		want := plant{}.playWith(c, steady(100, 4, heavyMS)).scales[99]
		for n := range 600 {
			switch n % 3 { // Every third frame is a gap.
			case 0:
				c.Observe(Sample{Scale: 0.7, GPUMS: bad, FixedMS: bad, CPUMS: bad})
			case 1:
				c.Observe(Sample{Scale: bad, GPUMS: 99})
			}
			if got := c.Next(); float64(got) != want || c.Overloaded() {
				t.Fatalf("%v: the scale went from %v to %v", bad, want, got)
			}
		}
	}
}

func TestRecoversFromAnything(t *testing.T) {
	number := rapid.OneOf(rapid.Float32(), rapid.Float32Range(0, 2), rapid.Float32Range(0, 60),
		rapid.SampledFrom([]float32{float32(math.NaN()), float32(math.Inf(1))}))
	rapid.Check(t, func(t *rapid.T) {
		c := New(Config{BudgetMS: budgetMS})
		for range rapid.IntRange(1, 80).Draw(t, "frames") {
			switch rapid.IntRange(0, 8).Draw(t, "event") {
			case 0:
				c.Configure(Config{number.Draw(t, "budget"), number.Draw(t, "floor"), rapid.Bool().Draw(t, "sheds")})
			case 1:
				c.Expect(number.Draw(t, "load"))
			case 2:
				c.Cut()
			default:
				c.Observe(Sample{rapid.Float32Range(0, 2).Draw(t, "scale"), number.Draw(t, "GPU"), number.Draw(t, "fixed"), number.Draw(t, "CPU"), number.Draw(t, "shed")})
			}
			if scale := float64(c.Next()); math.IsNaN(scale) || scale < c.minScale || scale > 1 || !(c.Shed() >= 0 && c.Shed() <= 1) {
				t.Fatalf("scale %v, with %v shed", scale, c.Shed())
			}
		}
		c.Configure(Config{BudgetMS: budgetMS})
		if s := (plant{}).playWith(c, steady(900, 4, heavyMS)).from(600).scores(); s.missedPercent > 0 || s.ofIdeal < 0.85 {
			t.Fatalf("ten seconds later: %+v", s)
		}
	})
}

func TestSlowCPU(t *testing.T) {
	withCPU := func(cpuMS func(n int) float64) run {
		frames := steady(300, 4, 20)
		for n := range frames {
			frames[n].cpuMS = cpuMS(n)
		}
		return plant{}.play(frames)
	}
	if scale := withCPU(func(int) float64 { return 25 }).scales[299]; scale != 1 {
		t.Errorf("the GPU needs 24 ms and the CPU 25, but the scale is %v", scale)
	}
	if scale := withCPU(func(int) float64 { return 20 }).scales[299]; math.Abs(scale-0.8) > 0.01 {
		t.Errorf("scale 0.8 takes the CPU's 20 ms, but the scale is %v", scale)
	}
	fast := withCPU(func(int) float64 { return 0 })
	if r := withCPU(func(n int) float64 { return 0.5 + 200*float64(n%50/47) }); !slices.Equal(r.scales, fast.scales) {
		t.Error("a few slow CPU frames changed the scale")
	}
	if misses := withCPU(func(n int) float64 { return 25 - 24*float64(n/150) }).from(152).misses(); len(misses) > 0 {
		t.Errorf("once the CPU recovered, missed %v", misses)
	}
}

func TestHopelessBudget(t *testing.T) {
	for _, floor := range []float32{0.25, 0.5, 1} {
		c := New(Config{BudgetMS: 0.001, MinScale: floor})
		r := plant{}.playWith(c, newDice(1).jitter(steady(16, 4, 10), 0.3))
		if slices.Max(r.scales[2:]) != float64(floor) || slices.Contains(r.overloaded[4:], false) {
			t.Errorf("floor %v: scales %v, overloaded %v", floor, r.scales, r.overloaded)
		}
		c.Configure(Config{MinScale: floor})
		if scale := c.Next(); scale != 1 || c.Overloaded() {
			t.Errorf("with no budget: scale %v, overloaded %v", scale, c.Overloaded())
		}
	}
}

func TestOverloadedOnlyWhileTheFloorMisses(t *testing.T) {
	r := plant{}.play(steady(100, 4, 24), steady(100, 4, 27), steady(100, 4, 24))
	if first, count := slices.Index(r.overloaded, true), len(slices.DeleteFunc(r.overloaded, func(b bool) bool { return !b })); first < 102 || first > 106 || count < 95 || count > 102 {
		t.Errorf("overloaded for %d frames from frame %d; want about 100 from just after 100", count, first)
	}
}

func TestConfigureActsAtOnceOnWhatWasLearnt(t *testing.T) {
	c := New(Config{})
	plant{}.playWith(c, steady(100, 4, 20))
	for _, step := range []struct {
		config      Config
		least, most float32
	}{
		{Config{BudgetMS: 22}, 0.7, 0.9},
		{Config{BudgetMS: 10, MinScale: 0.6}, 0.6, 0.6},
		{Config{BudgetMS: 10}, 0.5, 0.5},
		{Config{BudgetMS: 33}, 1, 1},
	} {
		c.Configure(step.config)
		if scale := c.Next(); scale < step.least || scale > step.most {
			t.Errorf("%+v: scale %v", step.config, scale)
		}
	}
}

func TestFrameAllocatesNothing(t *testing.T) {
	c, ms := New(Config{BudgetMS: budgetMS}), float32(10)
	if n := testing.AllocsPerRun(100, func() {
		c.Configure(Config{BudgetMS: budgetMS, Sheds: true})
		c.Expect(1.1)
		c.Cut()
		for range 5 {
			ms = 30 - ms
			c.Observe(Sample{Scale: c.Next(), GPUMS: ms, FixedMS: 3, CPUMS: 1})
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
