package main

import (
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

// take is what the camera does between two cuts.
type take struct {
	// The scene stands still in most takes, since simulating costs more than a small frame does.
	time, step time.Duration
	// scripted follows the scene's sequence. Otherwise the camera goes around its target.
	scripted  bool
	camera    scene.Camera
	turn      mgl32.Mat3 // For each frame.
	announced bool       // Whether the renderer is told of the cut.
}

func newTake(d *playback.Director, random *rand.Rand, aspect float32) take {
	t := take{time: time.Duration(d.World.Time() * float64(time.Second)), step: pick(random, 0, 0, step), announced: random.IntN(4) > 0}
	if d.Sequence != nil {
		t.time, t.scripted = time.Duration(random.Int64N(int64(d.Sequence.Length()))), random.IntN(2) == 0
	}
	t.camera = pick(random, append(d.World.Cameras(), d.World.Overview(aspect))...)
	t.turn = mgl32.Rotate3DY(pick[float32](random, 0, 0.002, -0.02))
	switch random.IntN(8) {
	case 0:
		t.camera.FieldOfView, t.camera.OrthoHeight = 0, t.camera.Target.Sub(t.camera.Eye).Len()
	case 1:
		t.camera.FStop, t.camera.FocusDistance = 1.4, 0.1+5*random.Float32()
	}
	return t
}

func (t *take) frame(d *playback.Director, cut bool) (f sequence.Frame) {
	if cut {
		f = d.Seek(t.time)
	} else {
		f = d.Cue(t.time)
	}
	if c := &t.camera; !t.scripted {
		c.Eye = c.Target.Add(t.turn.Mul3x1(c.Eye.Sub(c.Target)))
		f.Camera = *c
	}
	if cut {
		f.Camera.Cut = t.announced
	}
	return f
}
