package viewer

import (
	"time"

	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

const scrubStep = time.Second / 2

// transport is the state of the scene's clock and sequence.
type transport struct {
	director *playback.Director
	paused   bool
	jumped   bool // Whether the clock was set since the last frame.
	// following says that the sequence has the camera, and followed is where it last put it.
	following bool
	followed  scene.Camera
}

// startContent starts playing where the clock stands. If it fails, the last one goes on.
func (v *Viewer) startContent(s *playback.Content) error {
	director, err := playback.NewDirector(s)
	if err != nil {
		return err
	}
	if last := v.playback.director; last != nil {
		last.Close()
	}
	v.Content, v.playback.director, v.playback.jumped = s, director, true
	v.playback.following = v.playback.following && s.Sequence != nil
	return nil
}

// follow gives the camera to the sequence, until the user moves it.
func (v *Viewer) follow() {
	if v.Sequence != nil {
		v.playback.following, v.playback.followed, v.rig.Cut = true, v.rig.Camera, true
	}
}

func (v *Viewer) resumeSequence() {
	if v.follow(); v.Sequence == nil {
		v.say("%s has no sequence", v.World.Name)
	}
}

func (v *Viewer) scrub(by time.Duration) {
	v.Time, v.playback.jumped = max(v.Time+by, 0), true
	v.say("at %.1f s", v.Time.Seconds())
}

// play moves the world, the sequence and its camera on.
func (v *Viewer) play(elapsed time.Duration) {
	p := &v.playback
	p.director.Renderer = v.renderer
	var f sequence.Frame
	if p.jumped {
		f, p.jumped = p.director.Seek(v.Time), false
	} else {
		if !p.paused {
			v.Time += elapsed
		}
		f = p.director.Cue(v.Time)
	}
	for _, event := range f.Events {
		v.say("event: %s", event.Name)
	}
	if p.following && (v.rig.Eye != p.followed.Eye || v.rig.Target != p.followed.Target) {
		p.following = false
		v.say("the camera is yours; %s gives it back to the sequence", v.key(keymap.Sequence))
	}
	if p.following {
		f.Camera.Cut = f.Camera.Cut || v.rig.Cut
		v.rig.Camera, p.followed = f.Camera.Fit(v.aspect()), f.Camera
	} else {
		f.Load = 1
	}
	f.Camera = v.rig.Camera
	v.accepted(p.director.Prepare(v.renderer, &f, v.aspect(), v.Config.Settings))
}
