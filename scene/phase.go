package scene

// phase is the place in their cycles that the clips which play in phase share. Like a layer's time,
// it is a function of the animator's clock between two changes by the host.
type phase struct {
	cycles, since float64
	running       bool // Some clip has had a part in it at that time.
}

// cyclesAt adds up the rate piece by piece, since it bends wherever a fade ends.
// The midpoint rule is exact for a cross-fade, whose weights have a constant sum.
func (a *animator) cyclesAt(now float64) float64 {
	cycles := a.phase.cycles
	for from := a.phase.since; from != now; {
		to := now
		for i := range a.layers {
			if l := &a.layers[i]; l.inPhase && l.fadeEnd > from {
				to = min(to, l.fadeEnd)
			}
		}
		cycles, from = cycles+(to-from)*a.cycleRate((from+to)/2), to
	}
	return cycles
}

// cycleRate is the weighted mean of the cycles that each clip would play in a second by itself.
func (a *animator) cycleRate(now float64) float64 {
	var sum, total float64
	for i := range a.layers {
		if l := &a.layers[i]; l.inPhase && l.duration > 0 {
			weight := float64(l.weight(now))
			sum, total = sum+weight*l.clock.speed/l.duration, total+weight
		}
	}
	if total == 0 {
		return 0
	}
	return sum / total
}

// markPhase returns the animator's time, and fixes the phase there, so that weights and speeds may change.
func (a *animator) markPhase(sceneSeconds float64) (now float64) {
	if now = a.clock.at(sceneSeconds); now != a.phase.since {
		a.phase = phase{cycles: a.cyclesAt(now), since: now}
		for i := range a.layers {
			l := &a.layers[i]
			a.phase.running = a.phase.running || l.inPhase && l.playing(now)
		}
	}
	return now
}

// seekPhase follows markPhase, and puts the phase at a time within a clip.
func (a *animator) seekPhase(l *layer, seconds float64) {
	if l.duration > 0 {
		a.phase.cycles, a.phase.running = seconds/l.duration, true
	}
}
