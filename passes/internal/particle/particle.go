// Package particle draws the sprites of the scene's effects.
//
// Compute shaders sort them into tiles and by depth, and sum each pixel in registers. Each is lit once, at its
// middle, as a cloud that scatters forward. One that is under a pixel wide gets fainter, and does not flicker. If
// they touch more tiles than the lists hold, every tile drops the same share.
package particle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/data/fxorigin"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// mostKeys limits the times that a splat touches a tile, over a whole frame.
const mostKeys = 8 << 20

var tooMany = fmt.Sprintf("the effects have over %d particles, so the last are not drawn", fx.MaxParticles)

// sprites is the scene's particles in this frame.
type sprites struct {
	all   []fx.Sprite
	looks []Look
	room  int // For all that the effects could hold, so that no buffer grows as they come to life.
	// The first frames with more room send all of it, so that their staging memory need not grow later.
	mostRoom, framesWithIt int
}

type uploaded struct{ sprites, looks graph.Buffer }

func (s *sprites) some() bool { return len(s.all) > 0 }

// update names package scene, without which Go would not inline its iterator, and would allocate.
func (s *sprites) update(c *frame.Context, source *scene.Scene) {
	effects, room := 0, 0
	for _, player := range source.Effects() {
		effects, room = effects+1, room+player.Room()
	}
	s.room = min(room, fx.MaxParticles)
	s.all, s.looks = slices.Grow(s.all[:0], s.room), slices.Grow(s.looks[:0], effects)
	for node, player := range source.Effects() {
		if first, look := len(s.all), player.Look(); first < fx.MaxParticles && !source.Inherited(node).Hidden {
			s.looks = append(s.looks, Look{FirstSprite: uint32(first), Glow: look.Glow, Hides: float32(frame.Bit(!look.Additive)), Softness: look.Softness})
			s.all = fxorigin.Sprites(player, c.Scene.Origin, s.all, c.ParticleDensity)
		}
	}
	if len(s.all) > fx.MaxParticles {
		s.all = s.all[:fx.MaxParticles]
		c.Warn(tooMany)
	}
	if c.Counts.Particles, s.framesWithIt = len(s.all), s.framesWithIt+1; s.room > s.mostRoom {
		s.mostRoom, s.framesWithIt = s.room, 0
	}
}

func (s *sprites) upload(b *frame.Builder) uploaded {
	b.OnUpdate(func() { s.update(b.View.Context, b.View.Source) })
	return uploaded{looks: frame.List(b, "ParticleLooks", 0, &s.looks), sprites: b.Fill(perSprite[fx.Sprite](b, "Sprites", s), func(c *graph.Context, to *gpu.Buffer) {
		if s.framesWithIt < graph.FramesInFlight {
			c.Write(to, 0, gpu.Bytes(s.all[:s.room]))
		} else {
			c.Write(to, 0, gpu.Bytes(s.all))
		}
	})}
}

func perSprite[T any](b *frame.Builder, name string, s *sprites) graph.Buffer {
	return b.Growing(name, 0, func() int { return gpu.SizeOf[T](s.room) })
}

// binned is a view's splats, and the lists of those that touch each tile of the output.
type binned struct {
	splats graph.Buffer `glsl:"Splats"`
	large  graph.Buffer `glsl:"Large"`
	tiles  graph.Buffer `glsl:"ParticleTiles"`
	keys   graph.Buffer `glsl:"Keys"`
}

// Add draws particles in compute, over the resolved image. They have no velocities, so TAA would
// smear them, and they need none of it. That image may be TAA's history too: erase then declares
// the pass that takes them out again, which costs a frame without particles less than a copy would.
func Add(b *frame.Builder, over frame.Resolved, surfaces frame.Surfaces, layers frame.Layers, with frame.Shading) (_ frame.Resolved, erase func()) {
	if !b.Settings.Particles || !b.ShowsColor() {
		return over, func() {}
	}
	b = b.Tagged(frame.Weather)
	b.BeginUploads("particles-upload")
	s := frame.PerScene[sprites](b.View.Context)
	lists := s.bin(b, frame.Once(b, func() uploaded { return s.upload(b) }), with)
	b.OnUpdate(func() { b.View.Enable(spirv.FeatureParticles, s.some()) })
	underneath := b.Image("UnderParticles", gpu.RGBA16F, b.OutputSize)
	b.Compute("particles", graph.Main, particlesShader{Binned: &lists, Surfaces: surfaces, Layers: layers, Resolved: &over, Underneath: &underneath}).When(s.some)
	return over, func() {
		if b.Graph.Outlives(over.Color) {
			b.Compute("particles-erase", graph.Main, particlesEraseShader{Binned: lists, Underneath: underneath, Resolved: &over}).When(s.some)
		}
	}
}

// bin lights the sprites, and lists the splats that touch each tile, in no order.
func (s *sprites) bin(b *frame.Builder, from uploaded, with frame.Shading) binned {
	grid := b.OutputSize.Divided(ParticleTileSize)
	keyRoom := func() int { return min(s.room*grid.Width*grid.Height, cmp.Or(b.View.Debug.KeyRoom, mostKeys)) }
	lists := binned{
		splats: perSprite[Splat](b, "Splats", s), large: perSprite[uint32](b, "LargeSplats", s),
		tiles: b.Zeroed("ParticleTiles", gpu.SizeOf[TileBin](1+grid.Width*grid.Height), s.some),
		keys:  b.Growing("SplatKeys", 0, func() int { return gpu.SizeOf[uint32](keyRoom()) }),
	}
	b.Compute("particles-light", graph.Main, particlesLightShader{
		Lights: with.Lights, Environment: with.Environment, Froxels: with.Fog, Sprites: from.sprites, Looks: from.looks, Binned: &lists,
		Push: func() particlesLightPush { return particlesLightPush{uint32(len(s.all)), uint32(len(s.looks))} },
	}).When(s.some).Record(func(c *graph.Context) { c.Dispatch(len(s.all), 1) })

	visitTiles := func(name string, filing uint32) {
		push := func() particlesBinPush { return particlesBinPush{uint32(len(s.all)), filing} }
		b.Compute(name, graph.Main, particlesBinShader{Binned: &lists, Push: push}).When(s.some).Record(func(c *graph.Context) {
			const group = 64 // Any sprite may be large, and want a work group.
			c.Dispatch(max(len(s.all), group*min(len(s.all), BinningGroups)), 1)
		})
	}
	visitTiles("particles-count", 0)
	push := func() particlesAllotPush { return particlesAllotPush{uint32(keyRoom())} }
	b.Compute("particles-allot", graph.Main, particlesAllotShader{Binned: &lists, Push: push}).Over(grid).When(s.some)
	visitTiles("particles-file", 1)
	return lists
}
