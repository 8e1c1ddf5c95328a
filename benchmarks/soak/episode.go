package main

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shape"
)

const (
	step = time.Second / 60
	// A cut comes about once in so many frames, and as often a node comes or goes.
	framesPerCut = 60
)

// episode is a stretch of frames with one size, one view and one choice of settings.
type episode struct {
	*playback.Director
	size        image.Point
	view        string
	settings    settings.Settings
	textureSize int  // It lasts a visit, since changing it loads every texture again.
	prepared    bool // Whether the settings are prepared ahead.
	seed        uint64
}

func (e *episode) change(random *rand.Rand, largest image.Point) {
	e.view, e.prepared, e.seed = "final", random.IntN(3) == 0, random.Uint64()
	if random.IntN(2) == 0 {
		e.size = randomSize(random, largest)
	}
	if random.IntN(8) == 0 {
		e.view = pick(random, engine.Views()...)
	}
	e.settings = randomSettings(random)
	e.settings.WorldTextureSize, e.settings.CharacterTextureSize, e.settings.EffectTextureSize = e.textureSize, e.textureSize, e.textureSize
}

func (e *episode) String() string {
	return fmt.Sprintf("%s --size %dx%d --view %s%s", e.World.Name, e.size.X, e.size.Y, e.view, asFlags(e.settings))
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

func (s *soak) play(e *episode, frames int) error {
	r, random, aspect := s.renderer, rand.New(rand.NewPCG(e.seed, 0)), float32(e.size.X)/float32(e.size.Y)
	if err := e.apply(r); err != nil {
		return err
	}
	var current take
	var extras props
	for i := range frames {
		cut := i == 0 || random.IntN(framesPerCut) == 0
		if current.time += current.step; cut {
			current = newTake(e.Director, random, aspect)
			s.cuts++
		}
		frame := current.frame(e.Director, cut)
		if random.IntN(framesPerCut) == 0 {
			if err := extras.toggle(e.World, random, frame.Camera); err != nil {
				return err
			}
		}
		if err := e.Prepare(r, &frame, aspect, e.settings); err != nil {
			return err
		}
		if _, err := r.Render(e.World, frame.Camera, step); err != nil {
			return err
		}
		if s.drawn++; i%s.checkEvery == 0 || i == frames-1 {
			if err := s.checkFrame(); err != nil {
				return err
			}
		}
	}
	return extras.remove(e.World)
}

func (s *soak) checkFrame() error {
	s.checked++
	capture, err := s.renderer.Capture()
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

// props is a lamp and a new mesh, which come and go.
type props struct{ nodes []scene.NodeID }

func (p *props) toggle(world *scene.Scene, random *rand.Rand, camera scene.Camera) error {
	if len(p.nodes) > 0 {
		return p.remove(world)
	}
	m, ahead := scene.NewMaterial(), camera.View().Inv()
	m.BaseColor, m.Roughness = mgl32.Vec4{random.Float32(), random.Float32(), random.Float32(), 0.5}, random.Float32()
	m.AlphaMode = pick(random, scene.AlphaOpaque, scene.AlphaMask, scene.AlphaBlend)
	p.nodes = append(p.nodes,
		world.Add(scene.Node{Mesh: shape.Box(m, mgl32.Vec3{0.4, 0.4, 0.4}), Transform: ahead.Mul4(mgl32.Translate3D(0.5, 0, -2))}),
		world.Add(scene.Node{Light: scene.Light{Kind: pick(random, scene.Point, scene.Spot), Intensity: 5, Bounce: true}, Transform: ahead}),
	)
	return nil
}

func (p *props) remove(world *scene.Scene) (err error) {
	for _, id := range p.nodes {
		err = cmp.Or(err, world.Remove(id))
	}
	p.nodes = nil
	return err
}
