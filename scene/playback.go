package scene

import (
	"math"
	"slices"
	"time"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
)

// Advance moves the scene's clock on by one frame, and poses its own animations and each
// [Animator] whose turn it is. Animators are spread over the cores, with the same result on
// any number of them. A node that already has its pose is not reported as changed.
// It then runs the effects and fluids. Once each clip has played, Advance allocates nothing.
func (s *Scene) Advance(dt time.Duration) {
	s.frame++
	s.pose(s.seconds+dt.Seconds(), false)
}

// SetTime sets the scene's clock, and poses its own animations and every [Animator], whatever
// its interval. The pose does not depend on the times that were set before. Effects and
// fluids are simulated up to then.
//
// The scene's own animations each loop over their own duration. Clips that animate the same
// property of a node are alternatives: one that has such a property in common with an earlier
// clip is skipped whole. A time exactly at a clip's end shows its last key. Malformed curves, and
// tracks whose node is gone, are ignored.
func (s *Scene) SetTime(seconds float64) {
	if !vecmath.Finite(seconds) {
		seconds = 0
	}
	s.pose(seconds, true)
}

// Time returns the scene's clock, in seconds.
func (s *Scene) Time() float64 { return s.seconds }

// poseOwn binds its clips anew each time, since the host may have changed them.
func (s *Scene) poseOwn(elapsed float64) {
	r, clips := &s.own, s.Animations
	r.unbind()
	r.bind(s, clips)
	for i := range clips {
		if clip := &clips[i]; r.claim(clip) {
			duration := clip.Duration()
			r.sample(clip, clipStep{float32(loop(s.seconds-elapsed, duration)), float32(loop(s.seconds, duration)), elapsed}, 1)
		}
	}
	r.apply(s)
	r.place(s)
	r.report(s)
}

// loop returns the time within a clip.
func loop(seconds, duration float64) float64 {
	within := math.Mod(seconds, duration)
	switch {
	case math.IsNaN(within):
		return 0
	case float32(seconds) == float32(duration), within == 0 && seconds > 0: // Keys have only float32's precision.
		within = duration
	case within < 0:
		within += duration
	}
	return within
}

// poseLoop is the state of the parallel loops over animators.
type poseLoop struct {
	scene         *Scene
	elapsed       float64
	due           []*animator
	sample, place func(first, end int)
}

// sparePoseLoops keeps closures out of a Scene, which is plain data, and yet from being made in each frame.
var sparePoseLoops = make(chan *poseLoop, 8)

func (p *poseLoop) release() {
	clear(p.due)
	p.scene = nil
	select {
	case sparePoseLoops <- p:
	default:
	}
}

func takePoseLoop() *poseLoop {
	select {
	case p := <-sparePoseLoops:
		return p
	default:
	}
	p := &poseLoop{}
	p.sample = func(first, end int) {
		for _, a := range p.due[first:end] {
			a.sampleLayers(p.scene.seconds, p.elapsed)
			a.apply(p.scene)
		}
	}
	p.place = func(first, end int) {
		for _, a := range p.due[first:end] {
			a.place(p.scene)
		}
	}
	return p
}

// jointsPerTask is about 30 µs of work, for which it pays to wake a thread.
const jointsPerTask = 256

func (s *Scene) pose(seconds float64, all bool) {
	elapsed := seconds - s.seconds
	s.seconds = seconds
	s.poseOwn(elapsed)
	p, joints := takePoseLoop(), 1
	defer p.release()
	p.scene, p.elapsed, p.due = s, elapsed, slices.Grow(p.due[:0], len(s.animators))
	for _, a := range s.animators {
		if all || a.overdue || a.interval > 0 && s.frame%a.interval == a.turn {
			p.due, a.overdue = append(p.due, a), false
			joints += len(a.joints)
		}
	}
	// One model may hang from another's joint, so none is placed until all are sampled.
	grain := jointsPerTask * len(p.due) / joints
	parallel.For(len(p.due), grain, p.sample)
	parallel.For(len(p.due), grain, p.place)
	for _, a := range p.due {
		a.report(s)
	}
	s.runEffects()
	s.runFluids()
}
