package scaling

import "math"

// A cost is a frame's GPU time at one scale, measured or forecast.
type cost struct {
	scale   float64
	ms      float64
	fixedMS float64 // The part of ms that the host knows to be independent of scale.
}

// scaledMS is the rest. It is never zero, so that every cost has a slope to solve along.
func (c cost) scaledMS() float64 { return max(c.ms-c.fixedMS, c.ms/100) }

// at moves the cost to another scale. See [rigidity] for rigid.
func (c cost) at(scale, rigid float64) cost {
	c.ms += c.scaledMS() * (work(scale, rigid)/work(c.scale, rigid) - 1)
	c.scale = scale
	return c
}

// widest inverts at. It takes the less hopeful view of how time follows width:
// that narrowing saves little, and that widening costs much.
func (c cost) widest(ms float64, r rigidity) float64 {
	rigid := r.least()
	if ms < c.ms {
		rigid = r.most()
	}
	affordable := work(c.scale, rigid) * (1 + (ms-c.ms)/c.scaledMS())
	return (affordable - rigid) / (1 - rigid)
}

// times multiplies the scaled work.
func (c cost) times(load float64, r rigidity) cost {
	scaledMS := c.scaledMS()
	if load < 1 && c.fixedMS == 0 {
		// The fixed work is somewhere in the rigid share, and will not go away.
		scaledMS *= 1 - r.most()/work(c.scale, r.most())
	}
	c.ms += scaledMS * (load - 1)
	return c
}

// work is the scaled work at a scale, as a share of that at full width.
func work(scale, rigid float64) float64 { return rigid + (1-rigid)*scale }

// rigidity estimates the share of the scaled work that does not in fact shrink with width:
// vertex work, and whatever fixed work the host did not report.
type rigidity struct {
	share, variance float64
}

var (
	rigidPrior     = 0.25
	rigidDeviation = 0.2
	rigidDrift     = 0.005 // Each frame: another view has another mix of work.
	mostRigid      = 0.85
	rigidSigmas    = 1.0
	rigidStep      = 0.03
)

func (r rigidity) least() float64 { return max(r.share-rigidSigmas*math.Sqrt(r.variance), 0) }
func (r rigidity) most() float64  { return min(r.share+rigidSigmas*math.Sqrt(r.variance), mostRigid) }

// learn is a Kalman update from a change of width. Expected is the forecast at the old width,
// with the given relative variance. It returns the relative variance that the doubt about
// rigidity adds to the forecast at the new width.
func (r *rigidity) learn(expected, seen cost, variance float64) float64 {
	r.variance = min(r.variance+square(rigidDrift), square(rigidDeviation))
	const nudge = 0.01
	ms := expected.at(seen.scale, r.share).ms
	slope := (expected.at(seen.scale, r.share+nudge).ms/ms - 1) / nudge
	doubt := square(slope) * r.variance
	miss := seen.ms/ms - 1
	// Small steps follow the load, and would pass its drift off as the effect of width.
	if math.Abs(seen.scale-expected.scale) > rigidStep && square(miss) < 9*(variance+doubt) {
		gain := r.variance * slope / (variance + doubt)
		r.share = clamp(r.share+gain*miss, 0, mostRigid)
		r.variance *= 1 - gain*slope
	}
	return doubt
}

func square(x float64) float64 { return x * x }
