package scaling

// A track is a Kalman filter on the frame time and its trend. The trend and all variances
// are relative to the time, so the filter works alike at any budget.
type track struct {
	cost
	trend float64 // Growth each frame.

	levelVariance, covariance, trendVariance float64
}

var (
	// How far a scene wanders in one frame, with nothing sudden going on.
	levelDrift = 0.005
	trendDrift = 0.0003

	trendDecay = 0.92 // No ramp lasts.
	mostTrend  = 0.1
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

// correct blends in a frame that took miss more than forecast, as a share.
func (t *track) correct(miss, fixedMS, noiseVariance float64) {
	total := t.levelVariance + noiseVariance
	levelGain, trendGain := t.levelVariance/total, t.covariance/total
	t.ms *= 1 + levelGain*miss
	t.fixedMS = min(t.fixedMS+levelGain*(fixedMS-t.fixedMS), t.ms)
	t.trend = clamp(t.trend+trendGain*miss, -mostTrend, mostTrend)
	t.trendVariance -= trendGain * t.covariance
	t.covariance *= 1 - levelGain
	t.levelVariance *= 1 - levelGain
}

// restart believes one frame outright, and keeps an open mind about what follows it.
func (t *track) restart(frame cost, trend, trendDeviation, noiseVariance float64) {
	*t = track{cost: frame, trend: trend, levelVariance: noiseVariance, trendVariance: square(trendDeviation)}
}
