package graph

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/keel/keel/internal/gpu"
)

// Timing is when a pass ran, in milliseconds from the start of its frame. Passes of one name that follow each other have one.
type Timing struct {
	Name       string
	Queue      gpu.Queue
	Start, End float64
	// DynamicWidth says that its work follows the frame's scale.
	DynamicWidth bool
	Tag          Tag
}

// Timings waits for the frame that was run age frames before the latest, and appends its passes
// to timings in the order that they started. Age must be under [FramesInFlight].
func (r *Runner) Timings(timings []Timing, age int) ([]Timing, error) {
	f := &r.inFlight[(r.frames-1-age)%FramesInFlight]
	if err := f.Wait(); err != nil {
		return timings, err
	}
	times, err := f.Times()
	if err != nil || len(times) == 0 {
		return timings, err
	}
	first, origin := len(timings), slices.Min(times)
	for i := range r.steps {
		s := &r.steps[i]
		start, end := times[f.stamps[i][0]]-origin, times[f.stamps[i][1]]-origin
		if !r.continuesLast(i) {
			timings = append(timings, Timing{s.name, s.queue, start, start, s.size.DynamicWidth, s.tag})
		}
		timings[len(timings)-1].End = max(timings[len(timings)-1].End, end)
	}
	slices.SortStableFunc(timings[first:], func(a, b Timing) int { return cmp.Compare(a.Start, b.Start) })
	return timings, nil
}

// continuesLast reports whether a step is timed as a part of the one before it.
func (p *Plan) continuesLast(i int) bool {
	s, last := &p.steps[i], &p.steps[max(i-1, 0)]
	return i > 0 && s.wait == nil && s.name == last.name && s.queue == last.queue && s.size.DynamicWidth == last.size.DynamicWidth
}

// Started returns the CPU's time at the start of the frame whose Timings were just taken.
func (r *Runner) Started(age int) time.Time {
	return r.inFlight[(r.frames-1-age)%FramesInFlight].Started()
}

// Busy returns the time for which either queue was at work, with overlap counted once, and
// how much of that was taken by passes of fixed width. The timings must be in order.
func Busy(timings []Timing) (total, fixed float64) {
	totalEnd, fixedEnd := math.Inf(-1), math.Inf(-1)
	for _, t := range timings {
		total += max(t.End-max(t.Start, totalEnd), 0)
		totalEnd = max(totalEnd, t.End)
		if !t.DynamicWidth {
			fixed += max(t.End-max(t.Start, fixedEnd), 0)
			fixedEnd = max(fixedEnd, t.End)
		}
	}
	return total, fixed
}
