package scene

import (
	"slices"
	"time"
)

// animator is what an Animator stands for. Times and weights are functions of the scene's clock,
// so a frame that is skipped costs nothing, and time can be set at will.
type animator struct {
	interval, turn int
	overdue        bool
	directed       bool // The host has chosen what plays.
	root           int32
	clock          clock // Runs on the scene's.
	phase          phase
	layers         []layer
	rig
}

// clock is a time that runs on another.
type clock struct{ reading, since, speed float64 }

func (c clock) at(now float64) float64 { return c.reading + c.speed*(now-c.since) }

// layer is a clip of an animator's. Its times are on the animator's clock.
type layer struct {
	clip     Animation
	duration float64
	clock    clock
	hold     bool
	inPhase  bool    // The animator's phase gives its time, and its clock only a speed.
	hasSpeed bool    // The host has given one since the clip started.
	sampled  float32 // The time within the clip of the last pose.

	from, to           float32 // Weights.
	fadeStart, fadeEnd float64
}

// timeOf returns the time within a layer's clip, and a number whose sign is the way that it runs.
func (a *animator) timeOf(l *layer, now float64) (seconds, direction float64) {
	switch {
	case l.inPhase:
		return loop(a.cyclesAt(now)*l.duration, l.duration), a.cycleRate(now)
	case l.hold:
		return min(max(l.clock.at(now), 0), l.duration), l.clock.speed
	}
	return loop(l.clock.at(now), l.duration), l.clock.speed
}

func (l *layer) playing(now float64) bool { return l.to > 0 || l.weight(now) > 0 }

func (l *layer) weight(now float64) float32 {
	if now >= l.fadeEnd || l.fadeStart >= l.fadeEnd {
		return l.to
	}
	return l.from + (l.to-l.from)*float32(max(now-l.fadeStart, 0)/(l.fadeEnd-l.fadeStart))
}

func (l *layer) fade(to float32, now float64, over time.Duration) {
	if to != l.to || over <= 0 {
		l.from, l.to, l.fadeStart, l.fadeEnd = l.weight(now), to, now, now+over.Seconds()
	}
}

func (a *animator) fadeOut(except *layer, now float64, over time.Duration) {
	a.directed = true
	for i := range a.layers {
		if l := &a.layers[i]; l != except {
			l.fade(0, now, over)
		}
	}
}

// sampleLayers takes the scene's clock, and how far that has just moved.
func (a *animator) sampleLayers(sceneSeconds, elapsed float64) {
	now := a.clock.at(sceneSeconds)
	for i := range a.layers {
		l := &a.layers[i]
		if weight := l.weight(now); weight > 0 {
			seconds, direction := a.timeOf(l, now)
			at := clipStep{l.sampled, float32(seconds), elapsed * direction}
			a.sample(&l.clip, at, weight)
			l.sampled = at.to
		}
	}
}

// newAnimator returns one that plays a scene's own clips as the scene would.
func newAnimator(model *Scene) *animator {
	a := &animator{interval: 1, clock: clock{speed: 1}, layers: make([]layer, len(model.Animations))}
	a.bind(model, model.Animations)
	for i, clip := range model.Animations {
		a.layers[i] = layer{clip: clip, duration: clip.Duration(), clock: clock{speed: 1}}
		if a.claim(&clip) {
			a.layers[i].to = 1
		}
	}
	for i := range a.joints {
		j := &a.joints[i]
		j.restMorph = slices.Clone(model.content(j.node.index).morphWeights())
	}
	return a
}

func (a *animator) clone() *animator {
	c := *a
	c.layers, c.joints, c.scratch = slices.Clone(a.layers), slices.Clone(a.joints), nil
	c.properties = a.properties.clone()
	for i := range c.joints {
		c.joints[i].morph = nil
	}
	return &c
}

func (s *Scene) addAnimator(root int32, a *animator) {
	a.root, a.overdue = root, true
	s.schedule(a, a.interval)
	s.animators = append(s.animators, a)
	s.slots[root].animator = int32(len(s.animators))
}

// schedule gives an animator an interval, and the next of its frames.
func (s *Scene) schedule(a *animator, interval int) {
	if a.interval, a.turn = interval, 0; interval > 1 {
		if s.turns == nil {
			s.turns = map[int]int{}
		}
		a.turn = s.turns[interval]
		s.turns[interval] = (a.turn + 1) % interval
	}
}

func (s *Scene) dropAnimator(root int32) {
	if place := s.slots[root].animator; place != 0 {
		for _, b := range s.animators[place-1].properties.bindings {
			delete(s.materialsChanged, b.material)
		}
		last := len(s.animators) - 1
		moved := s.animators[last]
		s.animators[place-1], s.slots[moved.root].animator = moved, place
		s.animators[last], s.slots[root].animator = nil, 0
		s.animators = s.animators[:last]
	}
}
