package scaling

import (
	"slices"
	"testing"
)

func (p plant) playShedding(frames ...[]frame) run {
	return p.playWith(New(Config{BudgetMS: budgetMS, Sheds: true}), frames...)
}

// pastTheFloor is a load that takes some share of the budget at scale 0.5, with nothing shed.
func (p plant) pastTheFloor(count int, share float64) []frame {
	times := share * budgetMS / p.gpuMS(frame{fixedMS: 4, scaledMS: 20}, 0.5)
	return steady(count, 4*times, 20*times)
}

func eachSaving(visit func(name string, p plant)) {
	for name, p := range imperfectPlants {
		for _, p.saving = range []float64{0.2, 0.4, 0.6} {
			visit(name, p)
		}
	}
}

func TestSheddingHoldsWhatWidthCannotAndThenComesBack(t *testing.T) {
	eachSaving(func(name string, p plant) {
		r := p.playShedding(steady(100, 3, 10), p.pastTheFloor(400, 1.1), steady(200, 3, 10))
		if misses := r.misses(); len(misses) > 6 || slices.Max(misses) > 108 || slices.Contains(r.overloaded[110:], true) {
			t.Errorf("%s, saving %v: missed frames %v", name, p.saving, misses)
		}
		if slices.Max(r.shed[300:500])-slices.Min(r.shed[300:500]) > 0.03 || r.tookMS(499) < 0.88*budgetMS || r.scales[499] != 0.5 {
			t.Errorf("%s, saving %v: it settles on %.2f to %.2f, at %.1f ms", name, p.saving, slices.Min(r.shed[300:500]), slices.Max(r.shed[300:500]), r.tookMS(499))
		}
		for n := 1; n < 700; n++ {
			step := r.shed[n] - r.shed[n-1]
			if step > 0.2501 || n > 110 && step < -0.0401 || step > 0 && r.scales[n] > 0.5 || n > 600 && (r.shed[n] > 0 || r.scales[n] < 1) {
				t.Errorf("%s, saving %v: frame %d sheds %.3f after %.3f, at scale %.2f", name, p.saving, n, r.shed[n], r.shed[n-1], r.scales[n])
				break
			}
		}
	})
}

func TestSheddingStaysCalmInNoise(t *testing.T) {
	eachSaving(func(name string, p plant) {
		d := newDice(1)
		r := p.playShedding(d.gpuNoise(d.jitter(p.pastTheFloor(3900, 1.08), 0.01))).from(300)
		changes := run{frames: r.frames, scales: r.shed, shed: r.shed}.scores()
		if len(r.misses()) > 3 || changes.turnsPerSecond > 0.5 {
			t.Errorf("%s, saving %v: %d missed, and %.2f turns a second", name, p.saving, len(r.misses()), changes.turnsPerSecond)
		}
	})
}

func TestNothingIsShedWhileWidthWillDo(t *testing.T) {
	frames := newDice(1).gpuNoise(slices.Concat(steady(300, 3, 10), steady(300, 3, 16)))
	with, without := plant{saving: 0.3}.playShedding(frames), plant{}.play(frames)
	if slices.Max(with.shed) > 0 || !slices.Equal(with.scales, without.scales) {
		t.Errorf("up to %v was shed", slices.Max(with.shed))
	}
}

func TestAHitchShedsOneFrameAndOnlyALittle(t *testing.T) {
	frames := steady(400, 3, 10)
	frames[300].slowdown = 5
	r := plant{saving: 0.3}.playShedding(frames)
	if r.shed[302] != 0.25 || slices.Max(r.shed[303:]) > 0 || r.scales[303] != 1 {
		t.Errorf("shed %v at scales %v", r.shed[300:310], r.scales[300:310])
	}
}

func TestAnAnnouncedLoadIsShedInTime(t *testing.T) {
	heavy := steady(100, 3, 30)
	heavy[0].expect = 3
	if misses := (plant{saving: 0.3}).playShedding(steady(100, 3, 10), heavy).misses(); len(misses) > 0 {
		t.Errorf("missed frames %v", misses)
	}
}

func TestSheddingThatSavesNothingIsOverloadedAndRecovers(t *testing.T) {
	var p plant
	r := p.playShedding(p.pastTheFloor(200, 1.1), steady(200, 3, 10))
	if r.shed[199] != 1 || slices.Contains(r.overloaded[30:200], false) || r.shed[320] != 0 || r.scales[340] != 1 {
		t.Errorf("shed %v and then %v, at scale %v", r.shed[199], r.shed[320], r.scales[340])
	}
}
