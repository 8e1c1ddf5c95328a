package viewer

import (
	"math"
	"time"

	"github.com/keel/keel/engine"
)

// pacer starts frames at even intervals.
type pacer struct {
	period   time.Duration // Zero if nothing needs holding back.
	budgetMS float32       // What a frame may take.
	due      time.Time
}

// newPacer fits a budget to a display, whose rate is 0 if unknown. Unless it may tear, a frame stays
// for a whole number of refreshes, and only the same number every time looks even. So it takes the
// nearest: 60 fps becomes 72 at 144 Hz, and the budget shrinks to match.
func newPacer(budgetMS float32, refreshHz int, sync engine.Sync) pacer {
	periodMS := float64(budgetMS)
	if budgetMS > 0 && refreshHz > 0 && sync != engine.Unlocked {
		refreshMS := 1000 / float64(refreshHz)
		const slack = 1e-3 // Settles a tie, such as 30 fps at 75 Hz, in favour of the longer frame.
		refreshes := max(math.Round(periodMS/refreshMS+slack), 1)
		periodMS = refreshes * refreshMS
		if budgetMS = min(budgetMS, float32(periodMS)); refreshes == 1 && sync == engine.VSync {
			periodMS = 0 // The display keeps better time than a clock that only knows its rate roughly.
		}
	}
	return pacer{period: time.Duration(periodMS * float64(time.Millisecond)), budgetMS: budgetMS}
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
