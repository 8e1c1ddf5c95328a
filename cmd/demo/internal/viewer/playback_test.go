package viewer

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"

	"github.com/keel/keel/internal/test/slow"
)

func TestTheSequenceHasTheCameraUntilItIsMoved(t *testing.T) {
	slow.Test(t)
	s := start(t)
	shot := func(x float32) sequence.Shot {
		return sequence.Shot{Length: time.Second, Path: []sequence.Key[scene.Camera]{{Value: scene.Camera{Eye: mgl32.Vec3{x, 0, 2}}}}}
	}
	s.check(s.startContent(&playback.Content{World: s.World, Sequence: &sequence.Sequence{
		Shots: []sequence.Shot{shot(1), shot(2)}, Events: []sequence.Event{{At: time.Second, Name: "knock"}},
	}}))
	after := func(x float32, buttons ...string) {
		t.Helper()
		s.tap(buttons...)
		if s.Frame(); s.rig.Eye.X() != x {
			t.Fatalf("after %q, the eye is at %v", buttons, s.rig.Eye)
		}
	}
	after(1, "space", "g")
	after(2, ".", ".")
	if s.Frame(); !s.log.take("event: knock") {
		t.Error("the event was not shown")
	}
	after(2, "e", ",")
	after(2)
	after(1, "g")
}
