package playback

import (
	"cmp"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/significance"
)

// FrameTime returns when a frame begins. It rounds up, so that a cut that is meant to fall on
// a frame never falls just after it.
func FrameTime(frame int, rate float64) time.Duration {
	return time.Duration(float64(frame)*float64(time.Second)/rate + 0.999)
}

// Director takes content to any time. Its sequence loops. For each frame, call Cue, then Settings,
// then Focus and Stage with the camera that will be drawn. In a steady frame, none of them allocates.
type Director struct {
	*Content
	// Renderer says which characters are occluded. Nil means that all in view are seen.
	Renderer *engine.Renderer
	// EveryPose poses all characters in each frame, whatever their significance. Which of them
	// take their turn would otherwise depend on the frames before.
	EveryPose bool

	player  *sequence.Player // Nil without a sequence.
	manager *significance.Manager
	ranking bool              // Whether the manager has the characters.
	staged  settings.Settings // A local one would move to the heap.
}

// NewDirector checks the content's sequence and characters against its world.
func NewDirector(c *Content) (d *Director, err error) {
	d = &Director{Content: c}
	if c.Sequence != nil {
		if d.player, err = sequence.NewPlayer(c.Sequence, c.World, sequence.Options{Loop: true, Pose: d.pose}); err != nil {
			return nil, err
		}
	}
	d.manager = significance.New(c.World, significance.Options{Visible: func(root scene.NodeID) bool {
		return d.Renderer == nil || d.Renderer.Visible(c.World, root)
	}})
	err = d.register()
	d.unregister()
	return d, err
}

// Close gives every character back its best, and leaves nothing preloaded. The director may be used again.
func (d *Director) Close() {
	if d.unregister(); d.Unfollow != nil {
		d.Unfollow()
	}
}

func (d *Director) unregister() {
	for root := range d.Characters {
		d.manager.Remove(root)
	}
	d.ranking = false
}

// register goes in the scene's order, by which the manager breaks ties.
func (d *Director) register() error {
	if len(d.Characters) == 0 {
		return nil
	}
	d.ranking = true
	for id := range d.World.Nodes() {
		if about, ok := d.Characters[id]; ok {
			if err := d.manager.Set(id, about); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Director) pose(seconds float64) {
	if d.ranking && !d.EveryPose {
		d.World.Advance(time.Duration((seconds - d.World.Time()) * float64(time.Second)))
	} else {
		d.World.SetTime(seconds)
	}
}

// Cue plays on to a time, forward or back. Without a sequence, the frame has no camera.
func (d *Director) Cue(at time.Duration) sequence.Frame {
	if d.player == nil {
		d.pose(at.Seconds())
		return sequence.Frame{Load: 1}
	}
	return d.player.Advance(at - d.player.Time())
}

// Seek jumps to a time, without the events on the way.
func (d *Director) Seek(at time.Duration) sequence.Frame {
	if d.player == nil {
		return d.Cue(at)
	}
	return d.player.Seek(at)
}

// LastCut returns the time of the latest cut that a renderer is told of, up to at, or else 0.
func (d *Director) LastCut(at time.Duration) time.Duration {
	if d.player == nil || d.Sequence.NoCameraCuts {
		return 0
	}
	return d.player.LastCut(at)
}

// KeysSettings reports whether Settings may differ from frame to frame.
func (d *Director) KeysSettings() bool { return d.player != nil && len(d.Sequence.Settings) > 0 }

// Settings returns base, with the keyed settings as they are at the time that was cued.
func (d *Director) Settings(base settings.Settings) settings.Settings {
	if !d.KeysSettings() {
		return base
	}
	return d.player.Settings(base)
}

// Focus deals out detail, poses and shadows among the characters, if the settings say so.
func (d *Director) Focus(camera scene.Camera, aspect float32, s *settings.Settings) {
	switch {
	case s.Significance && !d.ranking:
		_ = d.register() // It worked in NewDirector.
	case !s.Significance && d.ranking:
		d.unregister()
		d.World.SetTime(d.World.Time())
	}
	if !d.ranking {
		return
	}
	if d.manager.Update(camera, aspect); camera.Cut && !d.EveryPose {
		d.World.Advance(0) // Those that the cut brings into view catch up.
	}
}

// Stage calls the content's Follow, if it has one.
func (d *Director) Stage(r *engine.Renderer, camera scene.Camera, s *settings.Settings) error {
	if d.Follow == nil {
		return nil
	}
	d.staged = *s
	err := d.Follow(r, camera, &d.staged)
	*s = d.staged
	return err
}

// ExpectCut tells a renderer of the sequence's next shot, if that is near.
func (d *Director) ExpectCut(r *engine.Renderer, aspect float32) {
	if d.player == nil {
		return
	}
	if next, soon := d.player.NextShot(); soon {
		r.ExpectCut(next.Fit(aspect))
	}
}

// Prepare is Settings, Focus, Stage and ExpectCut for a frame of a renderer, whose controller it warns of the load.
func (d *Director) Prepare(r *engine.Renderer, f *sequence.Frame, aspect float32, base settings.Settings) error {
	s := d.Settings(base)
	d.Focus(f.Camera, aspect, &s)
	if d.ExpectCut(r, aspect); f.Load != 1 {
		r.ExpectLoad(f.Load)
	}
	if d.KeysSettings() || d.Follow != nil {
		err := d.Stage(r, f.Camera, &s)
		return cmp.Or(err, r.SetSettings(s))
	}
	return nil
}
