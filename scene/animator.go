package scene

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/keel/keel/internal/base/vecmath"
)

// ErrNoClip reports a name that none of a model's clips has.
var ErrNoClip = errors.New("scene: no such clip")

// Animator plays the clips of one inserted model. It is a handle, and may be copied.
// Once the model is removed, its methods return [ErrNoNode].
//
// Until the first Play, Blend or Stop, the clips play as they would in the model's own scene;
// see [Scene.SetTime]. Nodes move in the next [Scene.Advance] or SetTime.
type Animator struct {
	scene *Scene
	root  NodeID
}

// Animator returns that of a node from [Scene.Insert]. That of any other node has no clips.
func (s *Scene) Animator(root NodeID) Animator { return Animator{s, root} }

// Playback says how a clip is played. The zero Playback loops from the start, at once.
type Playback struct {
	// Fade is how long weights take to reach their new values.
	Fade time.Duration
	// Speed multiplies the clip's time, and a negative one plays it backward. Zero means 1 until
	// the clip has been given a speed since it started or Hold changed, and from then on pauses it.
	Speed float64
	// StartSeconds is where the clip starts, unless it is playing already.
	StartSeconds float64
	// Hold stops the clip at its last key, or backward at its first. Otherwise it loops.
	Hold bool
	// InPhase keeps the clip at the same share of its length as the animator's other clips that have
	// it, so that the steps of a walk and of a run fall together. They cycle at the weighted mean of
	// their own rates. A clip that joins them ignores StartSeconds, and none of them can Hold.
	InPhase bool
}

// Play fades a clip in and all others out. A clip that is playing already keeps its place and
// its fade, so Play may be called in every frame; [Animator.Seek] starts one again.
func (a Animator) Play(clip string, how Playback) error { return a.blend(clip, 1, how, true) }

// Blend fades one clip to a weight, and leaves the others alone. Each property of a node is the
// weighted mean of the clips that animate it; the rest pose makes up a sum of less than 1.
func (a Animator) Blend(clip string, weight float32, how Playback) error {
	return a.blend(clip, weight, how, false)
}

func (a Animator) blend(name string, weight float32, how Playback, alone bool) error {
	if !(weight >= 0) || !vecmath.Finite(float64(weight)+how.Speed+how.StartSeconds) {
		return fmt.Errorf("scene: clip %q has weight %v, speed %v and start %v; give finite numbers, and a weight of 0 or more",
			name, weight, how.Speed, how.StartSeconds)
	}
	if how.Hold && how.InPhase {
		return fmt.Errorf("scene: clip %q has both Hold and InPhase; only clips that loop keep in phase", name)
	}
	state, l, err := a.layer(name)
	if err != nil {
		return err
	}
	now, seconds := state.markPhase(a.scene.seconds), how.StartSeconds
	playing := state.directed && l.playing(now)
	if playing {
		seconds, _ = state.timeOf(l, now)
	}
	if how.InPhase && weight > 0 && !state.phase.running {
		state.seekPhase(l, seconds)
	}
	if l.hasSpeed = playing && l.hasSpeed && l.hold == how.Hold || how.Speed != 0; !l.hasSpeed {
		how.Speed = 1
	}
	if alone || !state.directed {
		state.fadeOut(l, now, how.Fade)
	}
	l.clock, l.hold, l.inPhase = clock{seconds, now, how.Speed}, how.Hold, how.InPhase
	l.fade(weight, now, how.Fade)
	return nil
}

// Stop fades all clips out, which leaves the rest pose.
func (a Animator) Stop(fade time.Duration) error {
	state, err := a.state()
	if state != nil {
		state.fadeOut(nil, state.markPhase(a.scene.seconds), fade)
		state.phase.running = state.phase.running && fade > 0
	}
	return err
}

// Seek moves a clip that is playing to a time within it. Those that are in phase with it go along.
func (a Animator) Seek(clip string, seconds float64) error {
	if !vecmath.Finite(seconds) {
		return fmt.Errorf("scene: clip %q cannot go to %v seconds; give a finite time", clip, seconds)
	}
	state, l, err := a.layer(clip)
	if err != nil {
		return err
	}
	if l.clock.reading, l.clock.since = seconds, state.markPhase(a.scene.seconds); l.inPhase {
		state.seekPhase(l, seconds)
	}
	return nil
}

// SetSpeed multiplies the time of all clips and fades. It is 1 at first, and 0 pauses.
func (a Animator) SetSpeed(speed float64) error {
	if !vecmath.Finite(speed) || speed < 0 {
		return fmt.Errorf("scene: an animator's speed is %v; give 0 or more, and use Playback.Speed to play backward", speed)
	}
	state, err := a.state()
	if state != nil {
		state.clock = clock{state.clock.at(a.scene.seconds), a.scene.seconds, speed}
	}
	return err
}

// SetInterval makes [Scene.Advance] pose the model only in one frame out of so many, or with 0 in
// none. It is 1 at first. Models of one interval take turns. The clips' time runs on in between,
// and a model whose interval is shortened catches up in the next Advance.
func (a Animator) SetInterval(frames int) error {
	if frames < 0 {
		return fmt.Errorf("scene: an animator's interval is %d frames; give 0 or more", frames)
	}
	state, err := a.state()
	if state != nil && frames != state.interval {
		state.overdue = state.overdue || frames > 0 && (state.interval == 0 || frames < state.interval)
		a.scene.schedule(state, frames)
	}
	return err
}

// ClipState is where a clip stands.
type ClipState struct {
	// Seconds is the time within the clip, out of Duration.
	Seconds, Duration float64
	// Weight is 0 if the clip is not playing.
	Weight float32
	// Ended says that a clip that holds has reached its end.
	Ended bool
}

// State returns where a clip stands by the scene's clock, whatever the interval.
func (a Animator) State(clip string) (ClipState, error) {
	state, l, err := a.layer(clip)
	if err != nil {
		return ClipState{}, err
	}
	now := state.clock.at(a.scene.seconds)
	at := ClipState{Duration: l.duration, Weight: l.weight(now)}
	at.Seconds, _ = state.timeOf(l, now)
	at.Ended = l.hold && (l.clock.speed > 0 && at.Seconds == l.duration || l.clock.speed < 0 && at.Seconds == 0)
	return at, nil
}

// Clips returns the names of the model's clips, in its order.
func (a Animator) Clips() (names []string) {
	if state, _ := a.state(); state != nil {
		for i := range state.layers {
			names = append(names, state.layers[i].clip.Name)
		}
	}
	return names
}

// state is nil, with no error, for a node that has no clips.
func (a Animator) state() (*animator, error) {
	if a.scene == nil || !a.scene.has(a.root) {
		return nil, ErrNoNode
	}
	if place := a.scene.slots[a.root.index].animator; place != 0 {
		return a.scene.animators[place-1], nil
	}
	return nil, nil
}

func (a Animator) layer(name string) (*animator, *layer, error) {
	state, err := a.state()
	if err != nil {
		return nil, nil, err
	}
	if state != nil {
		if i := slices.IndexFunc(state.layers, func(l layer) bool { return l.clip.Name == name }); i >= 0 {
			return state, &state.layers[i], nil
		}
	}
	return nil, nil, fmt.Errorf("%w %q; node %q has %q", ErrNoClip, name, a.scene.content(a.root.index).Name, a.Clips())
}
