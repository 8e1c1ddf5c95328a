package fx

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/fx/kernel"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/fxorigin"
	"github.com/keel/keel/internal/data/windfield"
)

const stepsPerSecond = 60

func init() { fxorigin.Register((*Player).runFrom, (*Player).spritesFrom, (*Player).lightsFrom) }

// Options adjusts how an effect is played.
type Options struct {
	// Seed tells players of one effect apart.
	Seed uint32
	// StartSeconds is the time at which the effect starts.
	StartSeconds float64
	// Generic ignores compiled code.
	Generic bool
}

// Player simulates one effect, in steps of 1/60 s. It spreads them over the cores, with the same
// result on any number, and allocates only when it holds more particles than ever before.
// Any number of goroutines may read a player while none changes it.
type Player struct {
	// Emitter starts as the effect's. Change it at any time: it holds for the particles that are
	// born from then on. A number out of range is taken as the nearest in range.
	Emitter Emitter

	effect   Effect
	program  *program
	seed     uint32
	newBlock func(capacity int) kernel.Block
	compiled bool
	notice   string

	start   int64 // The step at which the effect starts.
	now     int64 // The particles stand at the start of this step.
	running bool
	lanes   [laneCount]lane
	pending int // What Burst has asked for.

	// What the step in hand needs. Positions are measured from drawing.origin.
	toWorld, lastToWorld, fromWorld mgl32.Mat4
	field                           windfield.Field
	coasting, feeling               kernel.Step
	calmSteps                       int // For how many the air has stood still.
	spawning                        spawnBatch
	due                             []*block
	stepBlocks, fillLanes           func(first, end int)

	drawing drawing
}

// NewPlayer checks an effect, and returns a player with no particles yet. It uses the effect's
// compiled code if the program has that, and the effect is unchanged since.
func NewPlayer(e *Effect, o Options) (*Player, error) {
	if e == nil {
		return nil, errors.New("fx: the effect is nil")
	}
	if err := e.Validate(); err != nil {
		return nil, fmt.Errorf("fx: effect %q: %w", e.Name, err)
	}
	p := &Player{Emitter: e.Emitter, effect: *e, program: newProgram(e), seed: o.Seed}
	p.start, _ = stepAt(o.StartSeconds)
	p.newBlock = p.program.newBlock
	if known := kernel.Registered(e.Name); len(known) > 0 && !o.Generic {
		hash := e.hash()
		if i := slices.IndexFunc(known, func(c kernel.Compiled) bool { return c.Hash == hash }); i >= 0 {
			p.newBlock, p.compiled = known[i].NewBlock, true
		} else {
			p.notice = fmt.Sprintf("effect %q has changed since it was compiled, so the generic player runs it; run cook effects to make it fast again", e.Name)
		}
	}
	p.stepBlocks, p.fillLanes, p.drawing.drawBlocks = p.stepRange, p.fillRange, p.drawing.drawRange
	p.reserve()
	return p, nil
}

// Compiled reports whether the player runs compiled code. If not because that is out of date,
// notice says so.
func (p *Player) Compiled() (compiled bool, notice string) { return p.compiled, p.notice }

// Look returns the effect's.
func (p *Player) Look() Look { return p.effect.Look }

// Burst has some more particles born in the next step.
func (p *Player) Burst(count int) {
	p.pending = min(p.pending+min(max(count, 0), MaxParticles), MaxParticles)
}

// Len returns the number of living particles.
func (p *Player) Len() (n int) {
	for i := range p.lanes {
		n += p.lanes[i].count()
	}
	return n
}

// Room returns how many particles fit in the memory that the player has, for sizing a buffer once.
func (p *Player) Room() (n int) {
	for i := range p.lanes {
		n += p.lanes[i].room
	}
	return n
}

// stepAt returns the step that a time is in, and how far. Frames at 60 Hz each fall on the start
// of one, even if their times were rounded down.
func stepAt(seconds float64) (step int64, share float32) {
	if finite := math.Abs(seconds) < 1e15; !finite {
		return 0, 0
	}
	whole := math.Floor(seconds*stepsPerSecond + 0.01)
	return int64(whole), float32(max(seconds*stepsPerSecond-whole, 0))
}

// RunTo simulates up to a time, with the emitter at toWorld, of which zero means the identity.
// A scene calls it for its own players.
//
// To go back, or far ahead, it replays the longest life that a particle has. That gives the same
// particles as playing through would have, if the emitter and the wind were the same all along.
func (p *Player) RunTo(seconds float64, toWorld mgl32.Mat4, w Wind) {
	p.runFrom(mgl64.Vec3{}, seconds, toWorld, w)
}

// runFrom is [Player.RunTo] with toWorld measured from a point of the world. Particles are simulated
// around the emitter's first place, so they are as precise anywhere. After 16 km they are replayed around its new one.
func (p *Player) runFrom(origin mgl64.Vec3, seconds float64, toWorld mgl32.Mat4, w Wind) {
	if sum := toWorld.Mul4x1(mgl32.Vec4{1, 1, 1, 1}).LenSqr(); toWorld == (mgl32.Mat4{}) || !vecmath.Finite(sum) {
		toWorld = mgl32.Ident4()
	}
	target, share := stepAt(seconds)
	earliest := target - int64(p.program.life.Max*stepsPerSecond) - 2
	restarts := !p.running || target < p.now || p.now < earliest
	if own, moves := p.chooseOrigin(origin.Add(vecmath.To64(toWorld.Col(3).Vec3())), w); moves || restarts {
		p.drawing.origin, restarts = own, restarts || !p.program.local
	}
	if toWorld = vecmath.Translated(toWorld, origin.Sub(p.drawing.origin)); restarts {
		p.now, p.running, p.lastToWorld = earliest, true, toWorld
		for i := range p.lanes {
			p.lanes[i].clear()
		}
	}
	if !p.effect.Prewarm {
		p.now = max(p.now, min(p.start, target))
	}
	for p.prepareSteps(toWorld, w); p.now < target; p.now++ {
		p.setAir(w.field(float64(p.now) / stepsPerSecond).From(p.drawing.origin))
		p.step(1 / float32(target-p.now))
	}
	p.drawing.view = kernel.View{Steps: share, Seconds: share * kernel.StepSeconds, ToWorld: rows(toWorld), Scale: mgl32.ExtractMaxScale(toWorld)}
}

// chooseOrigin returns one for an emitter, and whether the present one will not do.
func (p *Player) chooseOrigin(emitter mgl64.Vec3, w Wind) (origin mgl64.Vec3, moves bool) {
	const farthest = 4 * vecmath.NearMetres
	if w.Shelter != nil { // Compiled code reads its heights as they are.
		emitter[1], moves = 0, p.drawing.origin[1] != 0
	}
	return vecmath.OriginNear(emitter), moves || vecmath.Reach(emitter.Sub(p.drawing.origin)) > farthest
}

func rows(m mgl32.Mat4) kernel.Transform { return kernel.Transform{m.Row(0), m.Row(1), m.Row(2)} }

// prepareSteps works out what holds for all the steps up to the next frame.
func (p *Player) prepareSteps(toWorld mgl32.Mat4, w Wind) {
	p.toWorld = toWorld
	s := kernel.Step{ToWorld: rows(toWorld), DownY: -1, Ground: kernel.Ground{Top: -math.MaxFloat32}}
	if p.program.local {
		p.fromWorld = toWorld.Inv()
		s.FromWorld = rows(p.fromWorld)
		s.DownX, s.DownY, s.DownZ = p.fromWorld.Col(1).Vec3().Mul(-1).Elem()
	}
	if shelter := (*windfield.Shelter)(w.Shelter); shelter != nil && shelter.Heights() != nil {
		g := shelter.Grid()
		corner := vecmath.Shifted(mgl32.Vec3{g.X, 0, g.Z}, p.drawing.origin.Mul(-1))
		s.Ground = kernel.Ground{X: corner.X(), Z: corner.Z(), CellsPerMetre: g.CellsPerMetre, Top: g.Top, Heights: (*[windfield.Side * windfield.Side]float32)(shelter.Heights())}
	}
	if s.Air = p.feeling.Air; s.Air == nil && p.program.feelsAir {
		s.Air = p.air
	}
	p.feeling, p.coasting = s, s
	p.coasting.Air = nil
}

// setAir sets the air of the next step.
func (p *Player) setAir(f windfield.Field) {
	s := &p.feeling
	p.field, s.Salt = f, uint32(mix(uint64(p.now)))
	s.Wind, s.Aside, s.Gusts, s.Turn, s.Phase, s.PerX, s.PerZ = f.Velocity, f.Aside, f.Gusts, f.Turn, f.Phase, f.PerX, f.PerZ
	if s.Ground.Heights != nil {
		lees := &f.Shelter.Lees()[0]
		s.Lees, s.Fade = [2]*float32{&lees[f.Heading], &lees[(f.Heading+1)%windfield.Headings]}, f.Shelter.Grid().Fade
	}
}

// step takes one, in which the emitter covers a share of what is left of its way.
func (p *Player) step(share float32) {
	if p.calmSteps++; p.program.turbulent || !p.effect.NoWind && p.field.Velocity != (mgl32.Vec3{}) {
		p.calmSteps = 0
	}
	p.due = p.due[:0]
	for i := range p.lanes {
		p.due = append(p.due, p.lanes[i].blocks...)
	}
	parallel.For(len(p.due), blocksPerTask(len(p.due), p.Len()), p.stepBlocks)
	p.planSpawns(share)
	parallel.For(laneCount, blocksPerTask(laneCount, 8*p.spawning.count), p.fillLanes)
}

// blocksPerTask makes a task of some 4,000 particles, for which it pays to wake a thread.
func blocksPerTask(blocks, particles int) int { return blocks * 4096 / (particles + 1) }

func (p *Player) stepRange(first, end int) {
	for _, b := range p.due[first:end] {
		s := &p.coasting
		if (int64(b.lane)-p.now)%plainLanes == 0 && p.calmSteps <= plainLanes {
			s = &p.feeling
		}
		b.count = b.Step(s)
	}
}

// air returns the velocity of the air around a particle, both in the particles' space.
func (p *Player) air(x, y, z float32, seed uint32) (vx, vy, vz float32) {
	switch m := &p.feeling.ToWorld; {
	case p.effect.NoWind || p.field.Velocity == mgl32.Vec3{}:
	case p.program.local:
		vx, vy, vz = p.field.At(m.Row(0, x, y, z, 1), m.Row(1, x, y, z, 1), m.Row(2, x, y, z, 1))
		vx, vy, vz = p.fromWorld.Mul4x1(mgl32.Vec4{vx, vy, vz, 0}).Vec3().Elem()
	default:
		vx, vy, vz = p.field.At(x, y, z)
	}
	if eddy := p.program.eddy; eddy > 0 {
		h := seed ^ p.feeling.Salt
		for _, factor := range eddyFactors {
			h = (h ^ h>>16) * factor
		}
		vx, vy, vz = vx+(float32(h>>22)-511.5)*eddy, vy+(float32(h>>12&1023)-511.5)*eddy, vz+(float32(h>>2&1023)-511.5)*eddy
	}
	return vx, vy, vz
}

// eddyFactors mix a seed in 32 bits, which AVX2 can multiply.
var eddyFactors = [...]uint32{0x7feb352d, 0x846ca68b, 0x9e3779b1}
