package scaling

import "math"

// delayFrames is how old a frame is when it is observed.
const delayFrames = 2

// A hint is what the host announced for one frame.
type hint struct {
	load float64 // Zero if none was announced.
	cut  bool
}

// hints ride along with the frames in flight. The estimator learns of one only when its frame
// comes back, so the older frames that come back first cannot undo it.
type hints struct {
	inFlight [delayFrames + 1]hint // From the frame being observed to the next one drawn.

	awaitingCut bool    // A cut has come back, but no measurement since.
	cutRise     float64 // How much a cut may add to the frame time, as a share.
}

const (
	firstCutRise = 0.35
	mostCutRise  = 3
	cutRiseFade  = 0.85 // At each cut.
	cutSlack     = 1.15
	hintError    = 0.15 // Of the announced change.
)

func newHints() hints { return hints{cutRise: firstCutRise} }

func (h *hints) next() *hint { return &h.inFlight[delayFrames] }

func (h *hints) advance() {
	copy(h.inFlight[:], h.inFlight[1:])
	*h.next() = hint{}
}

// deliver hands over the hint of the frame that is due back, whether or not it was measured.
func (h *hints) deliver(e *estimator) {
	due := h.inFlight[0]
	h.inFlight[0] = hint{}
	if due.load > 0 {
		e.announce(due.load)
	}
	if due.cut && e.started() {
		e.announce(1)
		h.awaitingCut = true
	}
}

// review learns from the surprise in the first frame that was measured after a hint.
func (h *hints) review(surprise float64) {
	if h.awaitingCut {
		h.cutRise = min(max(h.cutRise*cutRiseFade, surprise*cutSlack), mostCutRise)
		h.awaitingCut = false
	}
}

// apply adds what the estimator does not know yet to its forecast.
func (h *hints) apply(forecast cost, r rigidity) cost {
	cut := h.awaitingCut
	for _, pending := range h.inFlight {
		if pending.load > 0 {
			forecast = forecast.times(pending.load+hintError*math.Abs(pending.load-1), r)
		}
		cut = cut || pending.cut
	}
	if cut {
		forecast.ms *= 1 + h.cutRise
	}
	return forecast
}
