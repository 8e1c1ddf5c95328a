package scaling

import "math"

// noise is what cannot be forecast, as shares of the frame time: a jitter in every frame,
// and hitches, which are single slow frames.
type noise struct {
	variance float64 // Of the jitter.
	weight   float64 // How many frames that rests on.

	small   float64 // The allowance for small hitches, which fades when none come.
	hitches [4]hitch
}

type hitch struct {
	excess float64
	age    int
}

var (
	jitterPrior  = 0.015
	leastJitter  = 0.002
	jitterFrames = 200.0

	// Small hitches are cheap to allow for, however rare. Large ones are worth it only
	// while they recur, as when a shadow map is redrawn every few frames.
	mostSmallHitch  = 0.058
	smallHitchFade  = 1 - 1.0/5000
	recurringFrames = 240
)

func newNoise() noise {
	return noise{variance: square(jitterPrior), weight: 4, small: mostSmallHitch}
}

// learn takes the change from one frame to the next, which a drifting load hardly touches.
// It holds the jitter of both.
func (n *noise) learn(change float64) {
	n.weight = min(n.weight+1, jitterFrames)
	n.variance += (min(square(change)/2, 9*n.variance) - n.variance) / n.weight
	n.variance = max(n.variance, square(leastJitter))
}

func (n *noise) hitch(excess float64) {
	if excess > 4*math.Sqrt(n.variance) {
		n.small = max(n.small, min(1.4*excess, mostSmallHitch))
	}
	if excess < 1 { // No width would absorb more.
		copy(n.hitches[1:], n.hitches[:])
		n.hitches[0] = hitch{excess: excess}
	}
}

func (n *noise) age() {
	n.small *= smallHitchFade
	for i := range n.hitches {
		if n.hitches[i].age++; n.hitches[i].age > recurringFrames {
			n.hitches[i] = hitch{}
		}
	}
}

// spikes is the margin that hitches call for.
func (n *noise) spikes() float64 {
	recurring := math.Inf(1)
	for _, h := range n.hitches {
		recurring = min(recurring, h.excess)
	}
	return max(n.small, 1.4*recurring)
}
