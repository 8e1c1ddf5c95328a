package main

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

const (
	step    = time.Second / 60
	outputs = engine.SDR | engine.HDR10 | engine.Linear
	// A cut comes about once in so many frames, and as often a node comes or goes.
	framesPerCut = 60
)

// episode is a stretch of frames with one size, one view, one choice of settings and one of viewports.
type episode struct {
	*playback.Director
	size     image.Point
	view     string
	settings settings.Settings
	prepared bool // Whether the settings are prepared ahead.
	traced   bool // Whether the path tracer draws it.
	seed     uint64

	// These last a visit, since changing them loads every texture again.
	textureSize int
	textureMiB  float32
}

func (e *episode) change(random *rand.Rand, largest image.Point) {
	e.view, e.prepared, e.traced, e.seed = "final", random.IntN(3) == 0, random.IntN(10) == 0, random.Uint64()
	if random.IntN(2) == 0 {
		e.size = randomSize(random, largest)
	}
	if random.IntN(8) == 0 && !e.traced {
		e.view = pick(random, engine.Views()...)
	}
	s := &e.settings
	*s = randomSettings(random)
	s.WorldTextureSize, s.CharacterTextureSize, s.EffectTextureSize, s.TextureMemoryMiB = e.textureSize, e.textureSize, e.textureSize, e.textureMiB
}

func (e *episode) String() string {
	text := fmt.Sprintf("%s --size %dx%d --view %s%s", e.World.Name, e.size.X, e.size.Y, e.view, asFlags(e.settings))
	if e.traced {
		text += " --reference"
	}
	return text
}

func (e *episode) apply(r *engine.Renderer) error {
	if err := cmp.Or(r.Resize(e.size.X, e.size.Y), r.SetView(e.view)); err != nil {
		return err
	}
	if e.prepared {
		if err := r.Prepare(context.Background(), e.settings); err != nil {
			return err
		}
	}
	return r.SetSettings(e.settings)
}

// play gives the path tracer a renderer of its own, which comes and goes beside the soak's.
func (s *soak) play(e *episode, frames int) error {
	if !e.traced {
		if err := e.apply(s.renderer); err != nil {
			return err
		}
		return s.draw(s.renderer, e, frames)
	}
	r, err := engine.New(engine.Config{Width: e.size.X, Height: e.size.Y, Settings: e.settings, Outputs: outputs, Reference: true, Share: s.renderer})
	if err != nil {
		return err
	}
	return cmp.Or(s.draw(r, e, frames), r.Close())
}

func (s *soak) draw(r *engine.Renderer, e *episode, frames int) (err error) {
	random, aspect := rand.New(rand.NewPCG(e.seed, 0)), float32(e.size.X)/float32(e.size.Y)
	views := randomViewports(random, e.World, e.size)
	e.Renderer = r
	var current take
	var props []scene.NodeID
	defer func() { err = cmp.Or(err, remove(e.World, append(props, views.panes...)...)) }()
	for i := range frames {
		cut := i == 0 || random.IntN(framesPerCut) == 0
		if current.time += current.step; cut {
			current = newTake(e.Director, random, aspect)
			s.cuts++
		}
		frame := current.frame(e.Director, cut)
		var err error
		switch {
		case cut:
			err = views.cut(random, e.World, frame.Camera)
		case random.IntN(framesPerCut) > 0:
		case props == nil:
			props = randomProps(random, e.World, frame.Camera)
		default:
			props, err = nil, remove(e.World, props...)
		}
		if err = cmp.Or(err, e.Prepare(r, &frame, aspect, e.settings)); err != nil {
			return err
		}
		if random.IntN(8) == 0 {
			pick(random, r.Pick, r.PickNearest)(image.Pt(random.IntN(e.size.X), random.IntN(e.size.Y)))
		}
		if _, err := r.RenderViews(e.World, step, views.follow(frame.Camera)...); err != nil {
			return fmt.Errorf("with %d viewports: %w", len(views.all), err)
		}
		if s.drawn++; i%s.checkEvery == 0 || i == frames-1 {
			if err := s.checkFrame(r); err != nil {
				return fmt.Errorf("with %d viewports: %w", len(views.all), err)
			}
		}
	}
	s.coverage.add(e, len(views.all), frames)
	return nil
}

func (s *soak) checkFrame(r *engine.Renderer) error {
	s.checked++
	capture, err := r.Capture()
	if err != nil {
		return err
	}
	defer capture.Close()
	m, err := capture.Linear()
	if err != nil {
		return err
	}
	return findNaN(m)
}

func findNaN(m *hdr.Image) error {
	for i, x := range m.Pix {
		if math.IsNaN(float64(x)) {
			return fmt.Errorf("pixel %d,%d is NaN", i/3%m.Width, i/3/m.Width)
		}
	}
	return nil
}
