package graph

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// settledFrames is how many frames pass before each needs the same waits as the last:
// half of a history pair is written again two frames later.
const settledFrames = 3

// findLayouts finds the layout in which each frame leaves each image for the next.
func (p *Plan) findLayouts() {
	left := make([]gpu.Layout, len(p.placements))
	for _, s := range p.steps {
		for _, a := range s.accesses {
			left[a.index()] = p.layout(a)
		}
	}
	for i := range p.placements {
		at := &p.placements[i]
		at.layout = cmp.Or(left[at.pair], left[i]) // A frame need not use both halves of a pair.
	}
}

func (p *Plan) layout(a access) gpu.Layout {
	if !p.placements[a.index()].isImage() {
		return gpu.Undefined
	}
	return a.usage.Layout()
}

// synchronize finds the barriers and waits of a frame that follows others like it.
func (p *Plan) synchronize() {
	t := newTracker(p, true)
	start := t.settle()
	for i := range p.steps {
		s := &p.steps[i]
		var awaited int
		if awaited, s.barriers = t.step(start + i); awaited >= 0 {
			s.wait = &wait{step: awaited % len(p.steps), framesAgo: settledFrames - 1 - awaited/len(p.steps)}
			p.steps[s.wait.step].signals = true
		}
	}
}

// tracker plays frames through, following what has happened to each resource.
// Time counts steps from the start of the first frame.
type tracker struct {
	*Plan
	aliased bool
	states  []state
	// known[q][r] is the latest time on queue r that semaphores have put before queue q's next step.
	known  [gpu.MaxQueues][gpu.MaxQueues]int
	clocks [][gpu.MaxQueues]int // What the queue of each past step knew once it was over.
}

type state struct {
	layout gpu.Layout
	write  []use // The last write or change of layout, if there has been one.
	reads  []use // The reads since.
}

type use struct {
	time  int
	queue gpu.Queue
	scope gpu.Scope
}

func newTracker(p *Plan, aliased bool) *tracker {
	t := &tracker{Plan: p, aliased: aliased, known: [2][2]int{{-1, -1}, {-1, -1}}}
	for _, at := range p.placements {
		// Were the first frames to change layouts that later ones do not, they would have waits
		// that the plan lacks, and the settled frame would count on those.
		t.states = append(t.states, state{layout: at.layout})
	}
	return t
}

// settle plays the frames that are unlike the rest, and returns the time at which the next starts.
func (t *tracker) settle() (time int) {
	for range settledFrames - 1 {
		for range t.steps {
			t.step(time)
			time++
		}
		for i, at := range t.placements {
			if at.pair > i {
				t.states[i], t.states[at.pair] = t.states[at.pair], t.states[i]
			}
		}
	}
	return time
}

// step returns the time on the other queue that a step must wait for, or -1, and its barriers.
func (t *tracker) step(time int) (awaited int, barriers []barrier) {
	i := time % len(t.steps)
	s, known := &t.steps[i], &t.known[t.steps[i].queue]

	awaited = -1
	for _, a := range s.accesses {
		for _, earlier := range t.conflicts(i, a) {
			if earlier.queue != s.queue && earlier.time > known[earlier.queue] {
				awaited = max(awaited, earlier.time)
			}
		}
	}
	if awaited >= 0 {
		for q, clock := range t.clocks[awaited] {
			known[q] = max(known[q], clock)
		}
	}
	for _, a := range s.accesses {
		if b := t.barrier(i, a); b.before.Stages != 0 {
			barriers = append(barriers, b)
		}
	}
	for _, a := range s.accesses {
		now, at := use{time, s.queue, a.usage.Scope(s.raster)}, &t.states[a.index()]
		if t.changes(a) {
			*at = state{layout: t.layout(a), write: []use{now}}
		}
		if !a.usage.Writes() {
			at.reads = append(at.reads, now)
		}
	}
	clock := *known
	clock[s.queue] = time
	t.clocks = append(t.clocks, clock)
	return awaited, barriers
}

// barrier orders an access after the conflicting ones that no semaphore has dealt with.
func (t *tracker) barrier(i int, a access) barrier {
	s := &t.steps[i]
	b := barrier{resource: a.index(), after: a.usage.Scope(s.raster), from: t.states[a.index()].layout, to: t.layout(a)}
	if a.discards {
		b.from = gpu.Undefined
	}
	for _, earlier := range t.conflicts(i, a) {
		if earlier.time > t.known[s.queue][earlier.queue] {
			b.before = b.before.Or(earlier.scope.OnlyWrites())
		}
	}
	if b.from != b.to {
		b.before.Stages |= b.after.Stages // Chains the change of layout to any wait before it.
	}
	return b
}

// conflicts returns the earlier uses that an access must follow.
func (t *tracker) conflicts(i int, a access) []use {
	s, at := &t.steps[i], &t.states[a.index()]
	if !t.changes(a) {
		scope := a.usage.Scope(s.raster)
		if slices.ContainsFunc(at.reads, func(r use) bool { return r.queue == s.queue && r.scope.Covers(scope) }) {
			return nil // The write has already been made visible here.
		}
		return at.write
	}
	earlier := slices.Concat(at.write, at.reads)
	if born := &t.placements[a.index()]; t.aliased && born.first == i {
		for r := range t.placements {
			if born.overlaps(&t.placements[r]) {
				earlier = slices.Concat(earlier, t.states[r].write, t.states[r].reads)
			}
		}
	}
	return earlier
}

// changes reports whether an access alters memory. A change of layout does.
func (t *tracker) changes(a access) bool {
	return a.usage.Writes() || t.layout(a) != t.states[a.index()].layout
}
