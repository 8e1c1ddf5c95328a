package scaling

import (
	"slices"
	"testing"
)

func TestExpectedLoadIsNeverMissed(t *testing.T) {
	for name, p := range imperfectPlants {
		frames := newDice(1).gpuNoise(slices.Concat(steady(100, 3, 10), steady(100, 3, 18), steady(100, 3, 10)))
		frames[100].expect, frames[200].expect = 1.8, 1/1.8
		r := p.play(frames)
		if misses := r.misses(); len(misses) > 0 {
			t.Errorf("%s: missed frames %v", name, misses)
		}
		if r.scales[99] != 1 || r.scales[101] > r.scales[100]+0.01 {
			t.Errorf("%s: scales %.3f around the rise; a stale frame must not undo the hint", name, r.scales[99:103])
		}
		if r.scales[200] < r.scales[199]+0.05 || r.scales[201] < r.scales[200]-0.01 || r.scales[202] < 0.9 || r.scales[220] != 1 {
			t.Errorf("%s: scales %.3f around the fall", name, r.scales[199:204])
		}
	}
}

func TestHintsOnSuccessiveFramesMultiply(t *testing.T) {
	frames := steady(200, 3, 12)
	for n := 100; n < 200; n++ {
		frames[n].scaledMS = frames[n-1].scaledMS
		if n < 106 {
			frames[n].scaledMS *= 1.12
			frames[n].expect = 1.12
		}
	}
	r := plant{}.play(frames)
	if s := r.from(100).scores(); s.missedPercent > 0 || s.ofIdeal < 0.9 {
		t.Errorf("%+v: scales %.3f", s, r.scales[99:110])
	}
}

func TestGentleHintsEveryFrameKeepTheScaleCalm(t *testing.T) {
	d := newDice(1)
	frames := d.jitter(steady(3600, 4, heavyMS), 0.02)
	for n := range frames {
		frames[n].expect = float32(d.between(0.998, 1.002))
	}
	if s := (plant{}).play(frames).from(300).scores(); s.missedPercent > 0.4 || s.ofIdeal < 0.92 || s.turnsPerSecond > 0.6 {
		t.Errorf("%+v", s)
	}
}

func TestHintHoldsUntilMeasuredAndNoLonger(t *testing.T) {
	frames := steady(200, 3, 10)
	frames[100].expect = 2 // It does not come true.
	for n := 100; n < 130; n++ {
		frames[n].unmeasured = true
	}
	r := plant{}.play(frames)
	if slices.Max(r.scales[100:132]) > (budgetMS-3)/20 || slices.Min(r.scales[132:]) != 1 {
		t.Errorf("scales %.2f", r.scales[99:136])
	}
}

func TestCautionAtACutFollowsEarlierCuts(t *testing.T) {
	shots := func(scaledMS ...float64) (frames []frame) {
		for _, ms := range scaledMS {
			shot := steady(60, 3, ms)
			shot[0].cut = true
			frames = append(frames, shot...)
		}
		return frames
	}
	wild := plant{}.play(shots(10, 21, 10, 21, 11, 10, 21, 10, 22))
	if misses := wild.from(62).misses(); len(misses) > 0 {
		t.Errorf("after the first rise, missed %v", misses)
	}
	if scales := wild.scales[120:124]; scales[2] != 1 {
		t.Errorf("a cut to a light view has scales %.2f; want full width once it is measured", scales)
	}

	tame := plant{}.play(shots(slices.Repeat([]float64{11}, 12)...))
	if first, last := tame.scales[60], slices.Min(tame.scales[660:]); first > 0.9 || last != 1 {
		t.Errorf("cuts that change nothing: scale %.2f at the first, %.2f at the last", first, last)
	}
}
