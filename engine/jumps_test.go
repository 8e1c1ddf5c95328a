package engine

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func TestAJumpIsNotBlurredAndLeavesNoGhost(t *testing.T) {
	slow.Test(t)
	const jumpFrame = 24
	paint := glowing(grey(0.4))
	paint.EmissiveMap.Image = checkerboard(16, 4)
	from, to := mgl32.Translate3D(-2, 0, 0), mgl32.Translate3D(2, 0, 0)
	for name, jump := range map[string]func(*scene.Scene, scene.NodeID){
		"a step key": func(world *scene.Scene, id scene.NodeID) {
			world.Animations = []scene.Animation{{Tracks: []scene.Track{{Node: id, Translation: scene.Curve{
				Interpolation: scene.Step, Seconds: []float32{0, 1, 2}, Values: []float32{-2, 0, 0, 2, 0, 0, 2, 0, 0},
			}}}}}
			world.SetTime(1.005)
		},
		"a teleport": func(world *scene.Scene, id scene.NodeID) { check(t, world.Teleport(id, to)) },
	} {
		s := shot{world: uniform(0.2), camera: fromFront, settings: plain("taa=on motion-blur=0.5"), frames: jumpFrame + 1}
		id := place(s.world, paint, card(2, 2), from[12], 0, 0)
		s.before = func(frame int, _ *shot) {
			if frame == jumpFrame {
				jump(s.world, id)
			}
		}
		jumped := s.draw(t)
		s.before = nil
		if rms, largest := difference(jumped, s.draw(t)); !(rms < 0.004) {
			t.Errorf("after %s, the frame differs from a still one by %v, and at most by %v", name, rms, largest)
		}
		for _, x := range []float32{-2.25, -1.75} {
			near(t, "after "+name+", where it stood", s.at(jumped, vec3{x, 0.25, 0}), grey(0.2), 0.01)
		}
	}
}
