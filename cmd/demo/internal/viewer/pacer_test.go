package viewer

import (
	"math"
	"testing"
	"time"

	"github.com/keel/keel/engine"
)

func TestPaceIsAWholeNumberOfRefreshes(t *testing.T) {
	for _, c := range []struct {
		fps                 float32
		hz                  int
		sync                engine.Sync
		periodMS, budgetFPS float64
	}{
		{30, 60, engine.VSync, 2000.0 / 60, 30},
		{60, 60, engine.VSync, 0, 60},
		{60, 60, engine.Mailbox, 1000.0 / 60, 60},
		{60, 120, engine.VSync, 2000.0 / 120, 60},
		{60, 144, engine.VSync, 2000.0 / 144, 72},
		{30, 144, engine.VSync, 5000.0 / 144, 30},
		{30, 75, engine.VSync, 3000.0 / 75, 30},
		{60, 24, engine.VSync, 0, 60},
		{60, 144, engine.Unlocked, 1000.0 / 60, 60},
		{60, 0, engine.VSync, 1000.0 / 60, 60},
	} {
		p := newPacer(1000/c.fps, c.hz, c.sync)
		if ms := p.period.Seconds() * 1000; math.Abs(ms-c.periodMS) > 1e-3 || math.Abs(1000/float64(p.budgetMS)-c.budgetFPS) > 1e-3 {
			t.Errorf("%+v: a period of %v and a budget of %v ms", c, p.period, p.budgetMS)
		}
	}
	if p := newPacer(0, 60, engine.VSync); p != (pacer{}) {
		t.Errorf("without a budget: %+v", p)
	}
}

func TestFramesStartEvenlyAndDoNotHurryAfterAHitch(t *testing.T) {
	const ms, oversleep = time.Millisecond, time.Millisecond
	p, origin := pacer{period: 20 * ms}, time.Unix(1e9, 0)
	now := origin
	for i, c := range []struct{ start, work time.Duration }{{0, 3}, {20, 17}, {40, 1}, {60, 21}, {82, 5}, {100, 99}, {200, 1}, {220, 1}} {
		now = now.Add(p.delay(now))
		if got := now.Sub(origin); got != c.start*ms {
			t.Fatalf("frame %d starts at %v, want %v", i, got, c.start*ms)
		}
		now = now.Add(oversleep + c.work*ms)
	}
}
