package scaling

import "math"

// The estimator decides what each frame's time means: noise, a change of load, a hitch, or a
// loading screen. Only the frame after a sudden rise tells a change from a hitch, so it keeps
// the track from before the rise to go back to.
type estimator struct {
	now    track
	before track // The forecast for the last frame: now, had that frame not been seen.
	rigid  rigidity
	noise  noise

	last    cost
	verdict verdict // On the last frame.
	settled int     // Frames since the track restarted.
	idle    int     // Frames in a row that looked like a loading screen.
	unknown bool    // The host has announced a change that is not yet measured.
}

type verdict int

const (
	expected  verdict = iota
	odd               // Beyond the noise, but left until the next frame gives a second opinion.
	rose              // Believed, unless the next frame says otherwise.
	fell              // Believed.
	retracted         // Expected, which shows that the rise before it was a hitch.
	announced         // The first frame measured after a hint.
	idling            // A loading screen, which says nothing of the scene.
)

const (
	oddSigmas     = 3.1
	certainSigmas = 4 // A rise this large is believed at once.

	// A frame that takes a sliver both of the budget and of a settled forecast is a loading
	// screen or a menu. The width is kept for the scene that follows, but not for ever.
	idleShareOfBudget   = 0.15
	idleShareOfForecast = 0.25
	idleFrames          = 360
	settledFrames       = 30
)

func newEstimator() estimator { return estimator{rigid: newRigidity(), noise: newNoise()} }

func (e *estimator) started() bool { return e.now.ms > 0 }

// announce applies a hint, once the frames from before it have all come back.
func (e *estimator) announce(h hint) {
	if !e.started() {
		return
	}
	for _, t := range [...]*track{&e.now, &e.before} {
		t.cost = t.times(h.load, e.rigid)
		t.ms = clamp(t.ms, shortestMS, longestMS) // Hints pile up while nothing is measured.
	}
	e.unknown = e.unknown || h.abrupt()
}

func (e *estimator) observe(frame cost, budgetMS float64) verdict {
	switch {
	case !e.started():
		e.restart(frame, 0)
	case e.unknown:
		e.before.cost = e.now.at(frame.scale, e.rigid.share)
		e.restart(frame, 0)
		e.verdict, e.unknown = announced, false
	case e.isIdle(frame, budgetMS):
		return idling
	default:
		e.verdict = e.judge(frame)
	}
	e.last = frame
	return e.verdict
}

func (e *estimator) isIdle(frame cost, budgetMS float64) bool {
	sliver := min(idleShareOfBudget*budgetMS, idleShareOfForecast*e.now.at(frame.scale, e.rigid.share).ms)
	if frame.ms > sliver || e.settled < settledFrames {
		e.idle = 0
		return false
	}
	e.idle++
	return e.idle <= idleFrames
}

func (e *estimator) judge(frame cost) verdict {
	lastMiss, hitch := e.lastMiss(), e.wasHitch(frame)
	if hitch {
		e.now = e.before
		e.noise.hitch(lastMiss)
	}

	t := e.now.step()
	t.levelVariance += e.rigid.learn(t.cost, frame, square(e.deviation(t)))
	t.cost = t.at(frame.scale, e.rigid.share)
	e.now, e.before = t, t
	if !hitch && e.verdict != rose {
		e.noise.learn(frame.ms/e.last.at(frame.scale, e.rigid.share).ms - 1 - t.trend)
	}
	e.noise.age()

	miss, deviation := frame.ms/t.ms-1, e.deviation(t)
	if math.Abs(miss) > oddSigmas*deviation && math.Abs(frame.scale-e.last.scale) > leastWidening/2 {
		e.rigid.doubt()
	}
	secondOpinion := e.verdict == odd && !hitch && miss*lastMiss > 0
	switch {
	case math.Abs(miss) <= oddSigmas*deviation:
		e.now.correct(frame, e.noise.variance)
		e.settled++
		if hitch && e.verdict == rose {
			return retracted
		}
		return expected
	case !secondOpinion && miss < max(certainSigmas*deviation, e.noise.hitchMargin()):
		return odd
	case miss > 0:
		e.restart(frame, miss-oddSigmas*deviation) // That much of it may be jitter.
		return rose
	default:
		e.restart(frame, 0)
		return fell
	}
}

// lastMiss is how much longer the last frame took than forecast, as a share.
func (e *estimator) lastMiss() float64 { return e.last.ms/e.before.ms - 1 }

// wasHitch reports whether the last frame was slow, and this one is most of the way back.
func (e *estimator) wasHitch(frame cost) bool {
	if slow := e.verdict == rose || e.verdict == odd && e.lastMiss() > 0; !slow {
		return false
	}
	// A change of width must not pass for the way back.
	t := e.before.step()
	backMS := min(t.at(frame.scale, e.rigid.least()).ms, t.at(frame.scale, e.rigid.most()).ms)
	excess := min(e.lastMiss(), 1)
	return frame.ms/backMS-1 < clamp(2*e.deviation(e.before), excess/3, excess/2)
}

func (e *estimator) restart(frame cost, rise float64) {
	e.now.restart(frame, rise, e.noise.variance)
	e.settled = 0
}

// deviation is how far a frame is likely to be from a forecast, as a share.
func (e *estimator) deviation(forecast track) float64 {
	return math.Sqrt(forecast.levelVariance + e.noise.variance)
}

// forecast returns the cost of the frame about to be drawn, and its deviation.
func (e *estimator) forecast() (cost, float64) {
	t := e.now
	t.trend = max(t.trend, 0) // A fall may end at any frame.
	for range delayFrames {
		t = t.step()
	}
	return t.cost, e.deviation(t)
}
