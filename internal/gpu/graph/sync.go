package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// settledFrames is how many frames pass before each needs the same waits as the last:
// half of a history pair is written again two frames later.
const settledFrames = 3

// touch is what a step does to one subresource.
type touch struct {
	resource, subresource int
	scope                 gpu.Scope
	layout                gpu.Layout
	writes, discards      bool
}

// touches has one entry for each subresource that a step uses, however many of its reads hold it.
func (p *Plan) touches(s *step) (all []touch) {
	seen := map[[2]int]bool{}
	for _, a := range s.accesses {
		at := &p.placements[a.index()]
		t := touch{resource: a.index(), scope: a.usage.Scope(s.raster), writes: a.usage.Writes(), discards: a.discards}
		if a.usage == 0 {
			t.scope, t.layout = gpu.Everything, at.exit
		} else if at.isImage() {
			t.layout = a.usage.Layout()
		}
		for _, t.subresource = range at.subresources(a.part) {
			if key := [2]int{t.resource, t.subresource}; !seen[key] {
				seen[key], all = true, append(all, t)
			}
		}
	}
	return all
}

// findLayouts finds the layout in which each frame finds each subresource.
func (p *Plan) findLayouts() {
	left := map[[2]int]gpu.Layout{}
	for i := range p.steps {
		for _, t := range p.touches(&p.steps[i]) {
			left[[2]int{t.resource, t.subresource}] = t.layout
		}
	}
	for i := range p.placements {
		at := &p.placements[i]
		at.layouts = make([]gpu.Layout, at.subresourceCount())
		for s := range at.layouts {
			if at.lifetime == imported {
				at.layouts[s] = at.entry
			} else if at.lifetime != Transient && at.isImage() {
				// A frame need not use both halves of a pair, nor every subresource.
				at.layouts[s] = cmp.Or(left[[2]int{at.pair, s}], left[[2]int{i, s}], gpu.CopySource.Layout())
			}
		}
	}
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
		if s.overlaps {
			p.steps[i-1].barriers, s.barriers = append(p.steps[i-1].barriers, s.barriers...), nil
		}
	}
}

// tracker plays frames through, following what has happened to each subresource.
// Time counts steps from the start of the first frame.
type tracker struct {
	*Plan
	aliased bool
	states  [][]state // By resource and subresource.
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
		states := make([]state, len(at.layouts))
		for s, layout := range at.layouts {
			states[s].layout = layout
		}
		t.states = append(t.states, states)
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
			for s, layout := range at.layouts { // That of a transient or imported image is reset.
				t.states[i][s].layout = layout
			}
		}
	}
	return time
}

// step returns the time on the other queue that a step must wait for, or -1, and its barriers.
func (t *tracker) step(time int) (awaited int, barriers []barrier) {
	i := time % len(t.steps)
	s, known := &t.steps[i], &t.known[t.steps[i].queue]
	touches := t.touches(s)

	awaited = -1
	for _, a := range touches {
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
	barriers = t.barriers(i, touches)
	for _, a := range touches {
		now, at := use{time, s.queue, a.scope}, t.state(a)
		if t.changes(a) {
			*at = state{layout: a.layout, write: []use{now}}
		}
		if !a.writes {
			at.reads = append(at.reads, now)
		}
	}
	clock := *known
	clock[s.queue] = time
	t.clocks = append(t.clocks, clock)
	return awaited, barriers
}

func (t *tracker) state(a touch) *state { return &t.states[a.resource][a.subresource] }

// barriers gives neighbouring subresources that need the same dependency one barrier.
func (t *tracker) barriers(i int, touches []touch) (all []barrier) {
	needs := map[int][]dependency{} // By resource and subresource.
	for _, a := range touches {
		if d := t.dependency(i, a); d.before.Stages != 0 {
			if needs[a.resource] == nil {
				needs[a.resource] = make([]dependency, len(t.states[a.resource]))
			}
			needs[a.resource][a.subresource] = d
		}
	}
	for _, r := range slices.Sorted(maps.Keys(needs)) {
		for _, region := range regions(&t.placements[r].ImageDesc, func(s int) dependency { return needs[r][s] }) {
			all = append(all, barrier{r, region.part, region.value})
		}
	}
	return all
}

// dependency orders a touch after the conflicting ones that no semaphore has dealt with.
func (t *tracker) dependency(i int, a touch) dependency {
	d := dependency{after: a.scope, from: t.state(a).layout, to: a.layout}
	if a.discards {
		d.from = gpu.Undefined
	}
	for _, earlier := range t.conflicts(i, a) {
		if earlier.time > t.known[t.steps[i].queue][earlier.queue] {
			d.before = d.before.Or(earlier.scope.OnlyWrites())
		}
	}
	if d.from != d.to {
		d.before.Stages |= d.after.Stages // Chains the change of layout to any wait before it.
	}
	return d
}

// conflicts returns the earlier uses that a touch must follow.
func (t *tracker) conflicts(i int, a touch) []use {
	at := t.state(a)
	if !t.changes(a) {
		if slices.ContainsFunc(at.reads, func(r use) bool { return r.queue == t.steps[i].queue && r.scope.Covers(a.scope) }) {
			return nil // The write has already been made visible here.
		}
		return at.write
	}
	earlier := slices.Concat(at.write, at.reads)
	// A subresource may lie anywhere in its image's memory, so each takes over from all that was there.
	if born := &t.placements[a.resource]; t.aliased && born.births[a.subresource] == i {
		for r := range t.placements {
			if r != a.resource && born.overlaps(&t.placements[r]) {
				for _, other := range t.states[r] {
					earlier = append(append(earlier, other.write...), other.reads...)
				}
			}
		}
	}
	return earlier
}

// changes reports whether a touch alters memory. A change of layout does.
func (t *tracker) changes(a touch) bool { return a.writes || a.layout != t.state(a).layout }
