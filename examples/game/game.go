package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/significance"
)

type vec = mgl32.Vec3

const (
	tick         = time.Second / 60 // The longest step that the rules take.
	roundSeconds = 60
	yardRadius   = 10
	fireRadius   = 1.3
)

// input is what the player, or the bot, asks for.
type input struct {
	walk          vec
	dash, restart bool
}

// game is the whole state of play. Its times are in seconds.
type game struct {
	world  *scene.Scene
	crowd  *significance.Manager
	kit    kit
	yard   yard
	random *rand.Rand
	// err is the first error from the scene. There is none unless a node is used after its removal.
	err error

	player       player
	sentries     []robot
	loose, trail []ember
	sparks       []spark

	started           bool
	left, untilSentry float32
	score, best       int
	flare             float32 // The fire's answer to a delivery, which dies down.
	focus             vec     // Where the camera looks.
	overlay
}

func newGame(seed uint64) *game {
	g := &game{world: &scene.Scene{}, random: rand.New(rand.NewPCG(seed, 0))}
	g.crowd = significance.New(g.world, significance.Options{})
	g.kit, g.yard = g.newKit(), g.buildYard()
	g.player.robot = g.addRobot(g.kit.hero, vec{0, 0, 4}, significance.Character{Player: true})
	g.focus = g.player.position
	g.restart()
	return g
}

func (g *game) check(err error) { g.err = cmp.Or(g.err, err) }

func (g *game) restart() {
	g.loose, g.trail = g.putOut(g.loose), g.putOut(g.trail)
	g.started, g.left, g.untilSentry, g.score = false, roundSeconds, 2, 0
}

// run plays for a frame's time, in steps short enough that nothing passes through anything.
func (g *game) run(in input, dt time.Duration) {
	for ; dt > 0; dt -= tick {
		g.step(in, float32(min(dt, tick).Seconds()))
	}
}

func (g *game) step(in input, dt float32) {
	if in.restart && g.over() {
		g.restart()
	}
	if g.over() {
		in = input{}
	}
	if g.started = g.started || in.walk != (vec{}); g.started {
		g.left = max(g.left-dt, 0)
	}
	g.stepPlayer(in, dt)
	g.stepSentries(dt)
	g.stepEmbers(dt)
	g.stepSparks(dt)
	g.flare -= g.flare * 2 * dt
	g.newsFor -= dt
	g.focus = approach(g.focus, g.player.position, 3*dt)
}

func (g *game) over() bool { return g.left == 0 }

func (g *game) earn(points int, news string) {
	g.score += points
	g.best = max(g.best, g.score)
	g.announce(news)
}

// animate poses everything for a frame, and returns its camera.
func (g *game) animate(aspect float32, dt time.Duration) scene.Camera {
	target := g.focus.Mul(0.45).Add(vec{0, 0, 1})
	camera := scene.Camera{Eye: target.Add(vec{0, 11, 14}), Target: target, FieldOfView: 45, Near: 0.5}.Fit(aspect)
	g.tendFire()
	g.crowd.Update(camera, aspect)
	g.world.Advance(dt)
	return camera
}

func (g *game) between(low, high float32) float32 { return low + (high-low)*g.random.Float32() }

// around returns a point on the ground, a share of a turn around the fire.
func around(turn, radius float32) vec { return vec{radius * sin(turn+0.25), 0, radius * sin(turn)} }

func sin(turns float32) float32 { return float32(math.Sin(2 * math.Pi * float64(turns))) }

func approach(from, to vec, share float32) vec { return from.Add(to.Sub(from).Mul(share)) }

func unit(v vec) vec { return v.Mul(1 / max(v.Len(), 1e-6)) }

// placed returns a transform that scales, turns about +Y by an angle in radians, and moves.
func placed(position vec, angle, scale float32) mgl32.Mat4 {
	return scene.Pose{Translation: position, Rotation: mgl32.QuatRotate(angle, vec{0, 1, 0}), Scale: vec{scale, scale, scale}}.Matrix()
}
