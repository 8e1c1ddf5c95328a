package fx

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/fx/kernel"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
)

// Sprite is a particle as it is drawn, in the world's space.
type Sprite = kernel.Sprite

// MaxLights is the most lights that one player's particles give.
const MaxLights = 32

// PointLight is a light that a particle carries.
type PointLight struct {
	Position mgl32.Vec3
	// Candela is for red, green and blue.
	Candela mgl32.Vec3
	Range   float32
}

// drawing is the state of the parallel loop that makes sprites. Its lock lets readers share a player.
type drawing struct {
	sync.Mutex
	view       kernel.View
	origin     mgl64.Vec3 // What the particles are measured from.
	shift      mgl32.Vec3 // From there to the sprites' positions.
	jobs       []drawJob
	sprites    []Sprite
	carriers   []Sprite
	drawBlocks func(first, end int)
}

type drawJob struct {
	*block
	first int
}

// Sprites appends the particles as they are at the time that was last run to. Density is the share
// of them to take, which is rounded to eighths. A lower one takes some of the same particles,
// and all those that carry lights.
func (p *Player) Sprites(sprites []Sprite, density float32) []Sprite {
	return p.spritesFrom(mgl64.Vec3{}, sprites, density)
}

// spritesFrom is [Player.Sprites] with positions measured from a point of the world.
func (p *Player) spritesFrom(origin mgl64.Vec3, sprites []Sprite, density float32) []Sprite {
	d := &p.drawing
	d.Lock()
	defer d.Unlock()
	end, taken := len(sprites), int(Range{0, 1}.clamp(density)*plainLanes+0.5)
	d.jobs, d.shift = d.jobs[:0], vecmath.To32(d.origin.Sub(origin))
	for i := range p.lanes {
		if i < taken || i == lightLane {
			for _, b := range p.lanes[i].blocks {
				d.jobs, end = append(d.jobs, drawJob{b, end}), end+b.count
			}
		}
	}
	slices.Reverse(d.jobs) // The blocks that were stepped last are still in the processor's cache.
	count := end - len(sprites)
	d.sprites = slices.Grow(sprites, count)[:end]
	parallel.For(len(d.jobs), blocksPerTask(len(d.jobs), count), d.drawBlocks)
	sprites, d.sprites = d.sprites, nil
	return sprites
}

func (d *drawing) drawRange(first, end int) {
	for _, job := range d.jobs[first:end] {
		sprites := d.sprites[job.first : job.first+job.count]
		if job.Draw(&d.view, sprites); d.shift != (mgl32.Vec3{}) {
			for i := range sprites {
				sprites[i].Position = d.shift.Add(sprites[i].Position)
			}
		}
	}
}

// Lights appends those of the youngest [MaxLights] particles that carry one.
func (p *Player) Lights(lights []PointLight) []PointLight { return p.lightsFrom(mgl64.Vec3{}, lights) }

// lightsFrom is [Player.Lights] with positions measured from a point of the world.
func (p *Player) lightsFrom(origin mgl64.Vec3, lights []PointLight) []PointLight {
	d, l, light := &p.drawing, &p.lanes[lightLane], p.effect.Light
	d.Lock()
	defer d.Unlock()
	limit := len(lights) + MaxLights
	for i := len(l.blocks) - 1; i >= 0 && len(lights) < limit; i-- {
		d.carriers = slices.Grow(d.carriers[:0], l.blockSize)[:l.blocks[i].count]
		l.blocks[i].Draw(&d.view, d.carriers)
		for _, s := range d.carriers[max(len(d.carriers)-(limit-len(lights)), 0):] {
			color := mgl32.Vec3{float32(s.Color[0]), float32(s.Color[1]), float32(s.Color[2])}
			lights = append(lights, PointLight{vecmath.Shifted(s.Position, d.origin.Sub(origin)), color.Mul(light.Candela * float32(s.Color[3]) / (65535 * 65535)), light.Range})
		}
	}
	return lights
}
