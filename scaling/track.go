package scaling

// A track is a Kalman filter on the frame time and its trend. The trend and all variances
// are relative to the time, so the filter works alike at any budget.
type track struct {
	cost
	trend float64 // Growth each frame.

	levelVariance, covariance, trendVariance float64
}

const (
	// How far a scene wanders in one frame, with nothing sudden going on.
	levelDrift = 0.003
	trendDrift = 0.0002

	trendDecay = 0.96 // No ramp lasts.
	mostTrend  = 0.1

	// A sudden rise may be a step, or the start of a ramp. This share of it is taken to go on,
	// give or take as much again. A rise beyond the steepest is mostly a step.
	riseTrend    = 0.35
	steepestRise = 0.08
	restartDoubt = 0.007 // The deviation of the trend after any other restart.
)

// step forecasts one frame on.
func (t track) step() track {
	t.ms *= 1 + t.trend
	t.fixedMS = min(t.fixedMS, t.ms)
	t.trend *= trendDecay
	t.levelVariance += 2*t.covariance + t.trendVariance + square(levelDrift)
	t.covariance = trendDecay * (t.covariance + t.trendVariance)
	t.trendVariance = square(trendDecay)*t.trendVariance + square(trendDrift)
	return t
}

// correct blends in a frame of the same scale.
func (t *track) correct(frame cost, noiseVariance float64) {
	miss, variance := frame.ms/t.ms-1, t.levelVariance+noiseVariance
	levelGain, trendGain := t.levelVariance/variance, t.covariance/variance
	t.ms += levelGain * (frame.ms - t.ms)
	t.fixedMS += levelGain * (frame.fixedMS - t.fixedMS)
	t.trend = clamp(t.trend+trendGain*miss, -mostTrend, mostTrend)
	t.trendVariance -= trendGain * t.covariance
	t.covariance *= 1 - levelGain
	t.levelVariance *= 1 - levelGain
}

// restart believes one frame outright. Rise is by how much it surely passed its forecast, or 0.
func (t *track) restart(frame cost, rise, noiseVariance float64) {
	ramp, trend := riseTrend*min(rise, steepestRise), 0.0
	if rise > 0 {
		trend = min(max(t.trend, 0)+ramp, mostTrend)
	}
	*t = track{cost: frame, trend: trend, levelVariance: noiseVariance, trendVariance: square(restartDoubt + ramp)}
}
