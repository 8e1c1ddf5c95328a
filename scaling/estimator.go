package scaling

import "math"

// The estimator decides what each frame's time means: noise, a change of load, a hitch, or a
// loading screen. Only the frame after a sudden rise tells a change from a hitch, so it keeps
// the track from before the rise to go back to.
type estimator struct {
	now     track
	before  track // As now, had the last frame not been seen.
	rigid   rigidity
	noise   noise
	last    cost
	verdict verdict // On the last frame.

	surprise float64 // How much longer the last frame took than forecast, as a share.
	settled  int     // Frames since the track restarted.
	idle     int     // Frames in a row that were taken for a loading screen.
	unknown  bool    // The host has announced a change that is not yet measured.
}

type verdict int

const (
	expected  verdict = iota
	odd               // Beyond the noise, but small enough to wait for a second opinion.
	rose              // Believed, unless the next frame says otherwise.
	fell              // Believed.
	retracted         // The frame before was a hitch.
	announced         // The first frame after a hint.
	ignored
)

var (
	surpriseSigmas = 3.2
	marginSigmas   = 2.8

	// A sudden rise may be a step or the start of a ramp. These are its likely trend, as a
	// share of the rise, and the deviation of that.
	riseTrend     = 0.15
	riseDeviation = 0.015
	mostRise      = 0.2
	fallDeviation = 0.004

	// A frame that takes a sliver of the budget and of the forecast is a loading screen
	// or a menu. The width is kept for the scene that follows, but not for ever.
	idleShareOfBudget   = 0.15
	idleShareOfForecast = 0.25
	idleFrames          = 360
	settledFrames       = 30
)

func newEstimator() estimator {
	return estimator{rigid: rigidity{rigidPrior, square(rigidDeviation)}, noise: newNoise()}
}

func (e *estimator) started() bool { return e.now.ms > 0 }

// announce applies a hint. Hints that follow each other unmeasured stay within reason.
func (e *estimator) announce(load float64) {
	if e.started() {
		e.now.cost = e.now.times(load, e.rigid)
		e.now.ms = clamp(e.now.ms, e.last.ms/1000, e.last.ms*1000)
		e.unknown = true
	}
}

func (e *estimator) observe(frame cost, budgetMS float64) verdict {
	if !e.started() {
		e.now.restart(frame, 0, fallDeviation, e.noise.variance)
		e.last = frame
		return expected
	}
	if e.isIdle(frame, budgetMS) {
		return ignored
	}
	e.noise.age()
	e.verdict = e.judge(frame)
	e.last, e.unknown = frame, false
	return e.verdict
}

func (e *estimator) isIdle(frame cost, budgetMS float64) bool {
	if e.settled < settledFrames || e.unknown || frame.ms > idleShareOfBudget*budgetMS ||
		frame.ms > idleShareOfForecast*e.now.at(frame.scale, e.rigid.share).ms || e.verdict == rose {
		e.idle = 0
		return false
	}
	e.idle++
	return e.idle <= idleFrames
}

func (e *estimator) judge(frame cost) verdict {
	if e.unknown {
		e.surprise = frame.ms/e.now.at(frame.scale, e.rigid.share).ms - 1
		e.restart(frame, 0, fallDeviation)
		return announced
	}
	previous := e.surprise
	if e.verdict == rose || e.verdict == odd && previous > 0 {
		if t, miss, limit := e.predict(e.before, frame, e.rigid); miss < min(limit, previous/3) {
			e.noise.hitch(previous)
			e.now = t
			if e.surprise = miss; miss < -limit {
				e.restart(frame, 0, fallDeviation)
			} else {
				e.now.correct(miss, frame.fixedMS, e.noise.variance)
			}
			if e.verdict == rose {
				return retracted
			}
			return expected
		}
	}

	t := e.now.step()
	t.levelVariance += e.rigid.learn(t.cost, frame, t.levelVariance+e.noise.variance)
	t.cost = t.at(frame.scale, e.rigid.share)
	miss, limit := frame.ms/t.ms-1, surpriseSigmas*math.Sqrt(t.levelVariance+e.noise.variance)
	confirmed := e.verdict == odd && miss*previous > 0
	e.now, e.before, e.surprise = t, t, miss
	if e.verdict == expected {
		e.noise.learn(frame.ms/e.last.at(frame.scale, e.rigid.share).ms - 1 - t.trend)
	}
	switch {
	case math.Abs(miss) <= limit:
		e.now.correct(miss, frame.fixedMS, e.noise.variance)
		e.settled++
		return expected
	case !confirmed && miss < e.noise.spikes():
		return odd
	case miss > 0:
		e.restart(frame, min(max(t.trend, 0)+riseTrend*min(miss, mostRise), mostTrend), riseDeviation)
		return rose
	default:
		e.restart(frame, 0, fallDeviation)
		return fell
	}
}

func (e *estimator) predict(t track, frame cost, r rigidity) (next track, miss, limit float64) {
	t = t.step()
	t.levelVariance += r.learn(t.cost, frame, t.levelVariance+e.noise.variance)
	t.cost = t.at(frame.scale, e.rigid.share)
	return t, frame.ms/t.ms - 1, surpriseSigmas * math.Sqrt(t.levelVariance+e.noise.variance)
}

func (e *estimator) restart(frame cost, trend, trendDeviation float64) {
	e.now.restart(frame, trend, trendDeviation, e.noise.variance)
	e.settled = 0
}

// forecast returns the cost of the frame about to be drawn, and the share to allow on top.
func (e *estimator) forecast() (cost, float64) {
	t := e.now
	t.trend = max(t.trend, 0) // A fall may end at any frame.
	for range delayFrames {
		t = t.step()
	}
	return t.cost, max(marginSigmas*math.Sqrt(t.levelVariance+e.noise.variance), e.noise.spikes())
}
