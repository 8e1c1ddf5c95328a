package scaling

import "math"

// noise is what cannot be forecast, as shares of the frame time: a jitter in every frame,
// and hitches, which are single slow frames.
type noise struct {
	variance float64 // Of the jitter.
	weight   float64 // How many frames that rests on.
	recent   float64 // The same over a few frames, to notice soon that a rough patch is over.
	pending  float64 // The last frame's part in both, held back in case it was a hitch.

	small float64  // The margin for small hitches, which fades when none come.
	large [4]hitch // The latest, newest first.
}

type hitch struct {
	excess float64
	age    int
}

const (
	firstJitter  = 0.015
	leastJitter  = 0.002
	jitterFrames = 200
	recentFrames = 24

	// Small hitches are cheap to allow for, however rare. Large ones are worth it only
	// while they recur, as when a shadow map is redrawn every few frames.
	smallHitch       = 0.052
	smallHitchFrames = 2000
	recurringFrames  = 240
	hitchPadding     = 1.35
	hitchSigmas      = 6 // Anything less may be the jitter's own tail.
)

func newNoise() noise {
	return noise{variance: square(firstJitter), recent: square(firstJitter), weight: 4, small: smallHitch}
}

// learn takes the change from one frame to the next, which a drifting load hardly touches.
func (n *noise) learn(change float64) {
	if n.pending > 0 {
		n.weight = min(n.weight+1, jitterFrames)
		n.variance += (n.pending - n.variance) / n.weight
		n.recent += (n.pending - n.recent) / recentFrames
		n.variance = min(n.variance, 3*n.recent)
	}
	// A change holds the jitter of two frames. A step of the load counts as three deviations.
	n.pending = clamp(square(change)/2, square(leastJitter), 9*n.variance)
}

// hitch takes back the last frame, which took excess longer than its neighbours.
func (n *noise) hitch(excess float64) {
	n.pending = 0
	if excess > hitchSigmas*math.Sqrt(n.variance) {
		n.small = max(n.small, min(hitchPadding*excess, smallHitch))
	}
	if excess > smallHitch && excess < 1 { // No width would absorb more.
		copy(n.large[1:], n.large[:])
		n.large[0] = hitch{excess: excess}
	}
}

func (n *noise) age() {
	n.small *= 1 - 1.0/smallHitchFrames
	for i := range n.large {
		if n.large[i].age++; n.large[i].age > recurringFrames {
			n.large[i] = hitch{}
		}
	}
}

func (n *noise) hitchMargin() float64 {
	recurring := math.Inf(1)
	for _, h := range n.large {
		recurring = min(recurring, h.excess)
	}
	return max(n.small, hitchPadding*recurring)
}
