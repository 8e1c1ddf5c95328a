package scaling

import "math"

// rigidity estimates the share of the scaled work that does not in fact shrink with width:
// vertex work, and whatever fixed work the host did not report.
type rigidity struct {
	share, variance float64
}

const (
	firstRigid = 0.2
	mostRigid  = 0.85
	rigidDoubt = 0.2   // Its deviation before any evidence.
	rigidDrift = 0.005 // Each frame: another view has another mix of work.

	// Smaller changes of scale follow the load, and would pass its drift off as their effect.
	// Every step of widening must count, or too high a share would hunt and never be corrected.
	tellingStep = 0.8 * leastWidening
)

func newRigidity() rigidity { return rigidity{firstRigid, square(rigidDoubt)} }

func (r *rigidity) least() float64 { return max(r.share-math.Sqrt(r.variance), 0) }
func (r *rigidity) most() float64  { return min(r.share+math.Sqrt(r.variance), mostRigid) }

// doubt reopens the question, after a surprise that came with a change of width.
func (r *rigidity) doubt() { r.variance = square(rigidDoubt) }

// learn is a Kalman update from a change of width, between a forecast of the given relative
// variance and the frame that was seen. It returns the relative variance that the doubt
// about rigidity adds to that forecast at the new width.
func (r *rigidity) learn(forecast, seen cost, variance float64) float64 {
	const nudge = 0.01
	r.variance = min(r.variance+square(rigidDrift), square(rigidDoubt))
	// A change in the fixed work is no evidence.
	forecast.ms, forecast.fixedMS = forecast.scaledMS()+seen.fixedMS, seen.fixedMS
	ms := forecast.at(seen.scale, r.share).ms
	slope := (forecast.at(seen.scale, r.share+nudge).ms/ms - 1) / nudge
	miss, added := seen.ms/ms-1, square(slope)*r.variance
	if math.Abs(seen.scale-forecast.scale) > tellingStep && square(miss/oddSigmas) < variance+added {
		gain := r.variance * slope / (variance + added)
		r.share = clamp(r.share+gain*miss, 0, mostRigid)
		r.variance *= 1 - gain*slope
	}
	return added
}
