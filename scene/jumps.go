package scene

import "slices"

// clipStep is the times within a clip of one pose and of the next.
type clipStep struct {
	from, to  float32
	direction float64 // Its sign is the way that the clip's time runs.
}

// loops reports whether the clip went past one end, and started again from the other.
func (s clipStep) loops() bool { return float64(s.to-s.from)*s.direction < 0 }

func (t *Track) hasStepCurve() bool {
	return t.Translation.Interpolation == Step || t.Rotation.Interpolation == Step || t.Scale.Interpolation == Step || t.Weights.Interpolation == Step
}

// jumps reports whether any of the track's curves has a discontinuity within a step.
func (t *Track) jumps(step clipStep) bool {
	return t.Translation.jumps(step) || t.Rotation.jumps(step) || t.Scale.jumps(step) || t.Weights.jumps(step)
}

func (c *Curve) jumps(step clipStep) bool {
	var before, after int
	switch {
	case c.width() == 0:
		return false
	case c.Interpolation == Step:
		before, _ = c.locate(step.from)
		after, _ = c.locate(step.to)
	case step.loops():
		before = len(c.Seconds) - 1
	}
	return !slices.Equal(c.keyValue(before), c.keyValue(after))
}

func (c *Curve) keyValue(key int) []float32 {
	if c.Interpolation == CubicSpline {
		key = 3*key + 1
	}
	return c.Values[key*c.width():][:c.width()]
}
