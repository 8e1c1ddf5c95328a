package scaling

import (
	"math"
	"slices"
)

// Config is what a [Controller] aims at.
type Config struct {
	// BudgetMS is the frame time to hold. Zero means none, and the scale stays at 1.
	BudgetMS float32
	// MinScale is the narrowest the scene may get, as a share of its full width.
	// Zero means 0.5.
	MinScale float32
	// Sheds says that the host can give up other work, as [Controller.Shed] tells it to.
	Sheds bool
}

// Sample is a finished frame. One with no usable Scale or GPUMS is skipped.
type Sample struct {
	// Scale is the share of the full width that the frame was drawn at.
	Scale float32
	// GPUMS is its whole GPU time.
	GPUMS float32
	// FixedMS is the part of GPUMS that is known not to depend on width. Zero means unknown.
	FixedMS float32
	// CPUMS is the time that the CPU worked on it, without waits. Zero means unknown.
	CPUMS float32
	// Shed is what [Controller.Shed] returned for it.
	Shed float32
}

// Controller picks the scale of each frame. For frame n, call [Controller.Observe] with
// frame n-2, if it was measured, and then [Controller.Next].
// It is not safe for concurrent use.
type Controller struct {
	budgetMS, minScale float64
	sheds              bool

	load   estimator
	hints  hints
	cpuMS  [8]float64 // The latest CPU times, newest first.
	unfit  int        // Samples in a row after which even minScale was forecast to miss.
	scale  float64
	shed   shedding
	wasted float64 // The width that has gone unused, summed over frames in a row with room.
	resume bool    // The reason for the present width is gone, so there is no call to wait.
}

const (
	// The scene narrows when its forecast comes within marginSigmas deviations of the budget.
	// It then leaves some slack on top, and widens only with more, so that noise alone
	// seldom moves a still scene either way.
	marginSigmas   = 2.2
	aimSlackSigmas = 0.55
	roomSigmas     = 1.7
	hitchSlack     = 0.006 // What stands in for a deviation when hitches set the margin.

	// Widening waits until it would have gained this much, summed over frames: a frame or two
	// for a large gain, a good many for a small one. It then takes a share of the room each frame.
	widenAfterWaste             = 0.15
	widenShare                  = 0.35
	leastWidening, mostWidening = 0.01, 0.05

	overloadedAfterFrames = 3
)

// New returns a controller that starts at full width.
func New(config Config) *Controller {
	c := &Controller{load: newEstimator(), hints: newHints(), scale: 1}
	c.Configure(config)
	return c
}

// Configure changes the aim from the next frame on, and keeps what has been learnt.
func (c *Controller) Configure(config Config) {
	budgetMS, minScale := positive(config.BudgetMS), min(positive(config.MinScale), 1)
	if minScale == 0 {
		minScale = 0.5
	}
	if budgetMS != c.budgetMS || minScale != c.minScale || config.Sheds != c.sheds {
		c.budgetMS, c.minScale, c.sheds, c.resume = budgetMS, minScale, config.Sheds, true
	}
}

// Observe learns from the frame two before the one that [Controller.Next] picks next.
func (c *Controller) Observe(s Sample) {
	c.hints.deliver(&c.load)
	copy(c.cpuMS[1:], c.cpuMS[:])
	c.cpuMS[0] = positive(s.CPUMS)

	frame, ok := s.cost()
	if !ok {
		return
	}
	verdict := c.load.observe(frame, c.budgetMS)
	switch verdict {
	case announced:
		c.hints.review(frame.loadOver(c.load.before.cost))
		c.resume = true
	case retracted:
		c.resume = true
	}
	leastMS := c.load.now.at(c.minScale, c.load.rigid.share).ms
	if c.sheds {
		leastMS *= kept(1)
	}
	if verdict != idling && leastMS > c.budgetMS {
		c.unfit = min(c.unfit+1, overloadedAfterFrames)
	} else {
		c.unfit = 0
	}
}

// Next returns the scale to draw the next frame at, from MinScale to 1. Call it once a frame.
func (c *Controller) Next() float32 {
	c.hints.deliver(&c.load)
	if c.budgetMS > 0 && c.load.started() {
		c.steer()
	} else {
		c.scale, c.shed = 1, shedding{}
	}
	c.hints.advance()
	c.resume = false
	return float32(c.scale)
}

func (c *Controller) steer() {
	forecast, deviation := c.load.forecast()
	forecast = c.hints.apply(forecast, c.load.rigid)
	mostMS := func(slackSigmas float64) float64 {
		margin := max((marginSigmas+slackSigmas)*deviation, c.load.noise.hitchMargin()+slackSigmas*hitchSlack)
		return max(c.budgetMS/(1+margin), c.cpuBoundMS())
	}
	widest := func(slackSigmas float64, r rigidity) float64 {
		return clamp(forecast.widest(mostMS(slackSigmas), r), c.minScale, 1)
	}
	if c.sheds {
		c.shed.steer(forecast.at(c.minScale, c.load.rigid.share).ms, mostMS(0), c.resume || c.hints.next().abrupt())
	} else {
		c.shed = shedding{}
	}
	aim, limit := widest(aimSlackSigmas, c.load.rigid), widest(0, c.load.rigid)
	roomy := c.scale < widest(roomSigmas, c.load.rigid) || aim == 1 && c.scale < 1
	switch {
	case c.resume || c.hints.next().lightens() || c.scale > limit:
		c.scale, c.wasted = aim, 0
	case !roomy:
		c.wasted = 0
	case c.wasted < widenAfterWaste:
		c.wasted += max(aim-c.scale, leastWidening)
	default:
		// Count on no rigid share here: too high a one would overshoot, and then hunt.
		room := max(min(aim, widest(aimSlackSigmas, rigidity{}))-c.scale, 0)
		c.scale = min(c.scale+min(room, clamp(widenShare*room, leastWidening, mostWidening)), 1)
	}
}

// cpuBoundMS is the time that the CPU steadily takes if that is over budget, and otherwise 0.
// A narrower scene would only make the GPU wait for it.
func (c *Controller) cpuBoundMS() float64 {
	if fastest := slices.Min(c.cpuMS[:]); fastest > c.budgetMS {
		return fastest
	}
	return 0
}

// Expect announces that from the next frame on, the work that depends on width will be about
// load times that of the frame before. The scale follows at once, and measurements take over
// as they arrive. Of several calls for one frame, the last counts. A load that is not a
// positive number is ignored.
func (c *Controller) Expect(load float32) {
	if x := positive(load); x > 0 {
		c.hints.next().load = clamp(x, 0.01, 100)
	}
}

// Cut announces that the next frame shows something else, at an unknown cost. Until that
// frame is measured, the controller allows for as large a rise as recent cuts have brought.
func (c *Controller) Cut() { c.hints.next().cut = true }

// Shed returns how much of the work that it can spare the host should give up, from 0 to 1, in the frame
// that [Controller.Next] has just picked. It rises only when the frame would not fit even at MinScale,
// by up to 0.25 a frame unless the change was announced, and falls calmly. It is 0 without Config.Sheds.
func (c *Controller) Shed() float32 { return float32(c.shed.share) }

// Overloaded reports whether the GPU would miss the budget even at MinScale, with all shed that can be.
func (c *Controller) Overloaded() bool { return c.budgetMS > 0 && c.unfit >= overloadedAfterFrames }

// cost is that with nothing shed. It also reports whether the sample is usable.
func (s Sample) cost() (cost, bool) {
	share := kept(min(positive(s.Shed), 1))
	c := cost{scale: positive(s.Scale), ms: positive(s.GPUMS) / share, fixedMS: positive(s.FixedMS) / share}
	c.fixedMS = min(c.fixedMS, c.ms)
	return c, c.scale >= 1e-3 && c.scale <= 2 && c.ms >= shortestMS && c.ms <= longestMS
}

// positive turns NaN, infinities and negative numbers into 0.
func positive(x float32) float64 {
	if x > 0 && x <= math.MaxFloat32 {
		return float64(x)
	}
	return 0
}
