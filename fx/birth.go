package fx

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/kernel"
	"github.com/keel/keel/internal/base/vecmath"
)

// spawnBatch is the particles that are born in one step. Nothing about them depends on earlier steps.
type spawnBatch struct {
	// Serial is the number of the first. Bursts come last, after the steady ones.
	serial, steady, count int
	size                  mgl32.Vec2
	speed                 Range
	spread                float32 // One less the cosine of the angle.
	// The emitter at the step's start and end, and the turn in it without its scale.
	from, to kernel.Transform
	turn     kernel.Transform
}

func (p *Player) planSpawns(share float32) {
	e, b := &p.Emitter, &p.spawning
	perStep := float64(Range{0, MaxParticles / p.program.life.Max}.clamp(e.Rate)) / stepsPerSecond
	b.serial = int(math.Floor(perStep * float64(p.now)))
	b.steady = int(math.Floor(perStep*float64(p.now+1))) - b.serial
	if p.now == p.start {
		p.Burst(e.Burst)
	}
	b.count, p.pending = min(b.steady+p.pending, MaxParticles-p.Len()), 0

	b.size = mgl32.Vec2{}
	for axis := range min(e.Shape, Area) {
		b.size[axis] = extents.clamp(e.Size[axis])
	}
	b.speed = Range{speeds.clamp(e.Speed.Min), speeds.clamp(e.Speed.Max)}
	b.spread = float32(1 - math.Cos(float64(angles.clamp(e.Angle))*math.Pi/180))

	from, to := p.lastToWorld, p.lastToWorld.Add(p.toWorld.Sub(p.lastToWorld).Mul(share))
	if p.lastToWorld = to; p.program.local {
		from, to = mgl32.Ident4(), mgl32.Ident4()
	}
	b.from, b.to = rows(from), rows(to)
	for axis := range 3 {
		to.SetCol(axis, to.Col(axis).Mul(1/max(to.Col(axis).Len(), 1e-12)))
	}
	b.turn = rows(to)
}

func (p *Player) fillRange(first, end int) {
	b, every := &p.spawning, max(p.effect.Light.Every, 1)
	lit := p.effect.Light.Candela > 0
	for index := first; index < end; index++ {
		p.lanes[index].recycle()
		stride := plainLanes
		if index == lightLane {
			if stride = every; !lit {
				continue
			}
		}
		for i := ((index%plainLanes-b.serial)%stride + stride) % stride; i < b.count; i += stride {
			if index == lightLane || !lit || (b.serial+i)%every != 0 {
				p.spawn(&p.lanes[index].birth, i)
				p.add(index)
			}
		}
	}
}

// spawn works out the batch's i-th particle, as it is at the end of the step.
func (p *Player) spawn(out *kernel.Birth, i int) {
	b, r := &p.spawning, newRandom(p.seed, p.now, uint32(i))
	early := float32(1) // The share of the step that it has lived.
	if i < b.steady {
		early = 1 - (float32(i)+r.share())/float32(b.steady)
	}
	u, v := b.size[0]*(r.share()-0.5), b.size[1]*(r.share()-0.5)
	up, speed := 1-b.spread*r.share(), b.speed.at(r.share())
	sin, cos := r.heading()
	aside := vecmath.Sqrt(max(1-up*up, 0))
	var position, velocity [3]float32
	for axis := range 3 {
		end := b.to.Row(axis, u, 0, v, 1)
		position[axis] = end + (b.from.Row(axis, u, 0, v, 1)-end)*early
		velocity[axis] = speed * b.turn.Row(axis, aside*cos, up, aside*sin, 0)
	}
	*out = kernel.Birth{Aging: kernel.StepSeconds / p.program.life.at(r.share()), Scale: p.program.scale.at(r.share()), Seed: r.next()}
	if p.program.feelsAir || p.Emitter.Drift {
		x, y, z := p.air(position[0], position[1], position[2], out.Seed)
		if p.program.feelsAir {
			out.AirX, out.AirY, out.AirZ = x, y, z
		}
		if p.Emitter.Drift {
			velocity = [3]float32{velocity[0] + x, velocity[1] + y, velocity[2] + z}
		}
	}
	lived := early * kernel.StepSeconds
	out.VX, out.VY, out.VZ, out.Age = velocity[0], velocity[1], velocity[2], early*out.Aging
	out.X, out.Y, out.Z = position[0]+out.VX*lived, position[1]+out.VY*lived, position[2]+out.VZ*lived
}

// random is SplitMix64, which can start anywhere at no cost.
type random uint64

func newRandom(seed uint32, step int64, index uint32) random {
	return random(mix(uint64(seed)<<32|uint64(index)) + uint64(step)*0xd1342543de82ef95)
}

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (r *random) next() uint32 {
	*r += 0x9e3779b97f4a7c15
	return uint32(mix(uint64(*r)) >> 32)
}

// heading returns a point on the unit circle: one within it, with its angle doubled, which takes no root.
func (r *random) heading() (sin, cos float32) {
	for {
		bits := r.next()
		x, y := float32(int16(bits))+0.5, float32(int16(bits>>16))+0.5
		if square := x*x + y*y; square < 1<<30 {
			return 2 * x * y / square, (x*x - y*y) / square
		}
	}
}

// share is from 0 to just under 1.
func (r *random) share() float32 { return float32(r.next()>>8) / (1 << 24) }
