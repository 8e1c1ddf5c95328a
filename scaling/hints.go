package scaling

import (
	"math"
	"slices"
)

// delayFrames is how old a frame is when it is observed.
const delayFrames = 2

// A hint is what the host announced for one frame.
type hint struct {
	load float64 // Times the scaled work of the frame before.
	cut  bool
}

var noHint = hint{load: 1}

// gentleLoad is a change small enough to follow as drift, so that a host may hint every frame.
const gentleLoad = 0.03

func (h hint) abrupt() bool   { return h.cut || math.Abs(h.load-1) > gentleLoad }
func (h hint) lightens() bool { return h.load < 1-gentleLoad }

// hints ride along with the frames in flight. The estimator learns of one only when its frame
// comes back, so the older frames that come back first cannot undo it.
type hints struct {
	inFlight [delayFrames + 1]hint // From the frame being observed to the next one drawn.

	awaitingCut bool       // A cut has come back, but no measurement since.
	cutLoads    [6]float64 // By how much the latest cuts multiplied the work, newest first.
}

const (
	// Until cuts have been seen, each is taken to bring this much more work.
	firstCutLoad = 1.5
	mostCutLoad  = 4
	// A hint may be wrong by this share of the change that it announces.
	hintError = 0.15
)

func newHints() (h hints) {
	for i := range h.inFlight {
		h.inFlight[i] = noHint
	}
	for i := range h.cutLoads {
		h.cutLoads[i] = firstCutLoad
	}
	return h
}

func (h *hints) next() *hint { return &h.inFlight[delayFrames] }

func (h *hints) advance() {
	copy(h.inFlight[:], h.inFlight[1:])
	*h.next() = noHint
}

// deliver hands over the hint of the frame that is due back, whether or not it was measured.
func (h *hints) deliver(e *estimator) {
	if due := h.inFlight[0]; due != noHint {
		e.announce(due)
		h.awaitingCut = h.awaitingCut || due.cut && e.started()
		h.inFlight[0] = noHint
	}
}

// review learns from the first frame measured after a hint, which had load times the forecast work.
func (h *hints) review(load float64) {
	if h.awaitingCut {
		copy(h.cutLoads[1:], h.cutLoads[:])
		h.cutLoads[0], h.awaitingCut = clamp(load, 1, mostCutLoad), false
	}
}

// apply adds to the estimator's forecast what it does not know yet.
func (h *hints) apply(forecast cost, r rigidity) cost {
	cut := h.awaitingCut
	for _, pending := range h.inFlight {
		forecast = forecast.times(padded(pending.load), r)
		cut = cut || pending.cut
	}
	if cut {
		forecast = forecast.times(padded(slices.Max(h.cutLoads[:])), r)
	}
	return forecast
}

func padded(load float64) float64 { return load + hintError*math.Abs(load-1) }
