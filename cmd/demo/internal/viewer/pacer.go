package viewer

import (
	"math"
	"time"

	"github.com/keel/keel/engine"
)

// pacer starts frames at even intervals.
type pacer struct {
	period time.Duration // Zero if nothing needs holding back.
	due    time.Time
}

// newPacer holds a budget's rate on any display, whose own is 0 if unknown. At 144 Hz, the frames
// of 60 fps then stay for two refreshes or for three.
func newPacer(budgetMS float32, refreshHz int, sync engine.Sync) pacer {
	periodMS := float64(budgetMS)
	// A display of the same rate keeps better time than the clock, which then only has to stay ahead of it.
	const tolerance = 0.02
	if sync == engine.VSync && math.Abs(periodMS*float64(refreshHz)/1000-1) < tolerance {
		periodMS *= 1 - tolerance
	}
	return pacer{period: time.Duration(periodMS * float64(time.Millisecond))}
}

// delay returns how long the next frame must wait. Frames are due at multiples of the period, so
// that oversleeping does not add up; after one that is very late, the count starts again, and
// the next do not hurry.
func (p *pacer) delay(now time.Time) time.Duration {
	if p.due = p.due.Add(p.period); now.Sub(p.due) > p.period/4 {
		p.due = now
	}
	return max(p.due.Sub(now), 0)
}
