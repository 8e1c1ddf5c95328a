package passes

import (
	"cmp"
	"slices"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/drawing"
)

// mostKeys limits the times that a splat touches a tile, over a whole frame.
const mostKeys = 8 << 20

// swarm is a frame's particles, and the buffers that grow with them.
type swarm struct {
	sprites []fx.Sprite
	looks   []spirv.ParticleLook
	keyRoom int
	// The first frames with more room send all of it, so that their staging memory need not grow later.
	room, roomyFrames int

	spriteBuffer, lookBuffer, splats, large, keys *gpu.Buffer
}

func (s *swarm) buffers() []*gpu.Buffer {
	return []*gpu.Buffer{s.spriteBuffer, s.lookBuffer, s.splats, s.large, s.keys}
}

func (f *frame) hasParticles() bool { return f.Settings.Particles && f.showsColor() }

func (f *frame) particleTiles() graph.Size { return f.outputSize.Divided(spirv.ParticleTileSize) }

func (f *frame) prepareParticles(in drawing.Input) error {
	if !f.hasParticles() {
		return nil
	}
	s, effects, room := &f.workspace.swarm, 0, 0
	for _, player := range in.Scene.Effects() {
		effects, room = effects+1, room+player.Room()
	}
	// With room for all that the effects could hold, no buffer grows as they come to life.
	s.sprites, s.looks = slices.Grow(s.sprites[:0], min(room, fx.MaxParticles)), slices.Grow(s.looks[:0], effects)
	for node, player := range in.Scene.Effects() {
		if first, look := len(s.sprites), player.Look(); first < fx.MaxParticles && !in.Scene.Inherited(node).Hidden {
			s.looks = append(s.looks, spirv.ParticleLook{FirstSprite: uint32(first), Glow: look.Glow, Hides: float32(flag(!look.Additive)), Softness: look.Softness})
			s.sprites = player.Sprites(s.sprites, in.ParticleDensity)
		}
	}
	if len(s.sprites) > fx.MaxParticles {
		s.sprites = s.sprites[:fx.MaxParticles]
		f.warn(tooManyParticles)
	}
	f.counts.Particles = len(s.sprites)

	const scratch = gpu.StorageRead | gpu.StorageWrite
	tiles, room := f.particleTiles(), min(room, fx.MaxParticles)
	if s.roomyFrames++; room > s.room {
		s.room, s.roomyFrames = room, 0
	}
	s.keyRoom = min(room*tiles.Width*tiles.Height, cmp.Or(f.KeyRoom, mostKeys))
	return cmp.Or(
		f.device.Reserve(&s.spriteBuffer, "Sprites", gpu.StorageRead, gpu.SizeOf[fx.Sprite](room)),
		f.device.Reserve(&s.lookBuffer, "ParticleLooks", gpu.StorageRead, gpu.SizeOf[spirv.ParticleLook](effects)),
		f.device.Reserve(&s.splats, "Splats", scratch, gpu.SizeOf[spirv.Splat](room)),
		f.device.Reserve(&s.large, "LargeSplats", scratch, gpu.SizeOf[uint32](room)),
		f.device.Reserve(&s.keys, "SplatKeys", scratch, gpu.SizeOf[uint32](s.keyRoom)),
	)
}

// particles draws them in compute, over the resolved image. They have no velocities, so TAA would
// smear them, and they need none of it. That image may be TAA's history too: erase then declares
// the pass that takes them out again, which costs a frame without particles less than a copy would.
func (f *frame) particles(over colorImage, depth, atlas, fog graph.Image) (withParticles colorImage, erase func()) {
	if !f.hasParticles() {
		return over, func() {}
	}
	splats, large, tiles := f.lightParticles(atlas, fog)
	tiles, keys := f.binParticles(splats, large, tiles)
	someSeen := func() bool { return len(f.workspace.swarm.sprites) > 0 }

	p := f.compute("particles", spirv.Particles, graph.Main)
	onlyIf(p, f.outputSize, someSeen)
	p.Read(splats, tiles)
	p.ModifyBuffer(keys)
	p.Sample(depth)
	color := p.Modify(over.color)
	underneath := p.Create("UnderParticles", gpu.RGBA16F, f.outputSize)
	return colorImage{color, p.Modify(over.unlit)}, func() {
		if f.graph.Outlives(color) {
			p := f.compute("particles-erase", spirv.ParticlesErase, graph.Main)
			onlyIf(p, f.outputSize, someSeen)
			p.Read(tiles)
			p.Sample(underneath)
			p.Modify(color)
		}
	}
}

func (f *frame) lightParticles(atlas, fog graph.Image) (splats, large, tiles graph.Buffer) {
	g, s, grid := &f.graph, &f.workspace.swarm, f.particleTiles()
	p := g.Transfer("particles-upload", graph.Main)
	sprites, looks := p.CopyTo(g.Import("Sprites", &s.spriteBuffer)), p.CopyTo(g.Import("ParticleLooks", &s.lookBuffer))
	cleared := p.CopyTo(g.Buffer("ParticleTiles", gpu.SizeOf[spirv.ParticleTile](1+grid.Width*grid.Height), graph.Transient))
	p.Record(func(c *graph.Context) {
		if s.roomyFrames < graph.FramesInFlight {
			c.Write(c.Buffer(sprites), 0, gpu.Bytes(s.sprites[:s.room]))
		} else {
			c.Write(c.Buffer(sprites), 0, gpu.Bytes(s.sprites))
		}
		if len(s.sprites) > 0 {
			c.Write(c.Buffer(looks), 0, gpu.Bytes(s.looks))
			c.Fill(c.Buffer(cleared), 0)
		}
	})

	p = f.compute("particles-light", spirv.ParticlesLight, graph.Main)
	p.Read(f.inputs.lastExposure, f.inputs.lights, f.inputs.shadowViews)
	f.sampleAtlas(p, atlas)
	f.bindEnvironment(p)
	p.Read(sprites, looks)
	f.sampleOrWhite(p, fog, gpu.RGBA16F)
	p.Record(func(c *graph.Context) {
		if len(s.sprites) > 0 {
			c.Push(gpu.BytesOf(&[2]uint32{uint32(len(s.sprites)), uint32(len(s.looks))}))
			c.Dispatch(len(s.sprites), 1)
		}
	})
	return p.ModifyBuffer(g.Import("Splats", &s.splats)), p.ModifyBuffer(g.Import("LargeSplats", &s.large)), p.ModifyBuffer(cleared)
}

// binParticles lists the splats that touch each tile, in no order.
func (f *frame) binParticles(splats, large, tiles graph.Buffer) (_, keys graph.Buffer) {
	s, grid := &f.workspace.swarm, f.particleTiles()
	keys = f.graph.Import("SplatKeys", &s.keys)
	bin := func(name string, filing bool) {
		p := f.compute(name, spirv.ParticlesBin, graph.Main)
		p.Read(splats, large)
		tiles, keys = p.ModifyBuffer(tiles), p.ModifyBuffer(keys)
		p.Record(func(c *graph.Context) {
			if n := len(s.sprites); n > 0 {
				const group = 64 // Any sprite may be large, and want a group.
				c.Push(gpu.BytesOf(&[2]uint32{uint32(n), flag(filing)}))
				c.Dispatch(max(n, group*min(n, spirv.BinningGroups)), 1)
			}
		})
	}
	bin("particles-count", false)
	p := f.compute("particles-allot", spirv.ParticlesAllot, graph.Main)
	tiles = p.ModifyBuffer(tiles)
	p.Record(func(c *graph.Context) {
		if room := uint32(s.keyRoom); len(s.sprites) > 0 {
			c.Push(gpu.BytesOf(&room))
			c.Dispatch(grid.Width, grid.Height)
		}
	})
	bin("particles-file", true)
	return tiles, keys
}
