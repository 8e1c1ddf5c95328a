package main

import (
	"cmp"
	"image"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

type vec = mgl32.Vec3

const (
	walkSpeed, runSpeed = 1.6, 4.5 // In m/s.
	secondsPerHour      = 10
)

// input is what the player, or the bot, asks for. The walk is as the camera sees it.
type input struct {
	walk              vec
	turn              float32
	cursor            image.Point
	run, click, hurry bool
}

// thing is a model that the cursor can use.
type thing struct {
	label string
	use   func(scene.NodeID)
}

type hero struct {
	node, torch        scene.NodeID
	position, velocity vec
	heading            float32
}

type game struct {
	world *scene.Scene
	level
	hero   hero
	things map[scene.NodeID]thing
	// err is the first error from the scene. There is none unless a node is used after its removal.
	err error

	hour           float64
	doorOpens      bool
	doorAngle, yaw float32
	found          int
	camera         scene.Camera
	overlay
}

func newGame(hour float64) *game {
	g := &game{world: &scene.Scene{}, things: map[scene.NodeID]thing{}, hour: hour, yaw: -0.05}
	g.level, g.hero = g.buildLevel(), g.addHero(vec{-1.2, 0, 2})
	g.things[g.door] = thing{"Door", func(scene.NodeID) { g.doorOpens = !g.doorOpens }}
	for _, brazier := range g.braziers {
		g.things[brazier] = thing{"Brazier", func(id scene.NodeID) {
			fire, _ := g.world.Find(id, "fire")
			g.check(g.world.SetHidden(fire, !g.world.Inherited(fire).Hidden))
		}}
	}
	for _, gem := range g.gems {
		g.things[gem] = thing{"Gem", func(id scene.NodeID) {
			g.found++
			g.check(g.world.SetHidden(id, true))
		}}
	}
	return g
}

func (g *game) check(err error) { g.err = cmp.Or(g.err, err) }

func (g *game) step(in input, elapsed time.Duration) {
	dt := float32(elapsed.Seconds())
	if g.cursor = in.cursor; in.click && g.hovered != (scene.NodeID{}) && !g.world.Inherited(g.hovered).Hidden {
		g.things[g.hovered].use(g.hovered)
	}
	g.yaw += 2 * in.turn * dt
	g.hour = math.Mod(g.hour+elapsed.Seconds()/secondsPerHour*float64(1+29*share(in.hurry)), 24)
	g.doorAngle += (1.9*share(g.doorOpens) - g.doorAngle) * min(2*dt, 1)
	g.moveHero(in, dt)
	g.followHero()

	sun := (g.hour - 6) / 12 * math.Pi // It rises at +X, and at noon stands before the door.
	g.check(g.world.Move(g.sun, scene.Sun(vec{-cos(sun), -0.6 * sin(sun), 0.8 * sin(sun)}, 0).Transform))
	g.check(g.world.Move(g.door, placed(doorHinge, g.doorAngle)))
	now := g.world.Time()
	for i, gem := range g.gems {
		g.check(g.world.Move(gem, placed(gemPlaces[i].Add(vec{0, 0.04 * sin(2*now), 0}), float32(now))))
	}
	flame := torchLight
	flame.Intensity *= 1 + 0.06*sin(11*now) + 0.04*sin(23*now)
	g.check(g.world.SetLight(g.hero.torch, flame))
	g.world.Advance(elapsed)
}

// moveHero slides along what is in the way, and mixes the clips by the speed.
func (g *game) moveHero(in input, dt float32) {
	h, speed := &g.hero, walkSpeed+(runSpeed-walkSpeed)*share(in.run)
	wanted := turned(in.walk, g.yaw).Mul(speed / max(in.walk.Len(), 1e-6))
	h.velocity = h.velocity.Add(wanted.Sub(h.velocity).Mul(min(8*dt, 1)))
	for _, stride := range [...]vec{{h.velocity.X() * dt, 0, 0}, {0, 0, h.velocity.Z() * dt}} {
		if to := h.position.Add(stride); !g.blocked(to.Add(vec{0, 0.4, 0}), 0.3) || g.blocked(h.position.Add(vec{0, 0.4, 0}), 0.3) {
			h.position = to
		}
	}
	if in.walk != (vec{}) {
		turn := math.Atan2(float64(wanted.X()), float64(wanted.Z())) - float64(h.heading)
		h.heading += float32(math.Remainder(turn, 2*math.Pi)) * min(10*dt, 1)
	}
	g.check(g.world.Move(h.node, placed(h.position, h.heading)))

	clips, pace := g.world.Animator(h.node), h.velocity.Len()
	moving, running := min(pace/walkSpeed, 1), mgl32.Clamp((pace-walkSpeed)/(runSpeed-walkSpeed), 0, 1)
	g.check(clips.Blend("idle", 1-moving, scene.Playback{}))
	g.check(clips.Blend("walk", moving*(1-running), scene.Playback{InPhase: true}))
	g.check(clips.Blend("run", running, scene.Playback{InPhase: true}))
}

// followHero puts the camera over the hero's shoulder, as far back as the walls allow.
func (g *game) followHero() {
	target, back := g.hero.position.Add(vec{0, 1.5, 0}), turned(vec{0.3, 0.16, 1}, g.yaw)
	distance := float32(0.5)
	for distance < 4 && !g.blocked(target.Add(back.Mul(distance+0.02)), 0.15) {
		distance += 0.02
	}
	g.camera = scene.Camera{Eye: target.Add(back.Mul(distance)), Target: target.Add(turned(vec{0.22 * distance, 0, 0}, g.yaw)), FieldOfView: 55, Near: 0.05}
}

// blocked reports whether a point is within some distance of a wall, or of the door while that is shut.
func (g *game) blocked(p vec, distance float32) bool {
	near := func(b scene.Box) bool {
		return max(b.Min.X()-p.X(), p.X()-b.Max.X(), b.Min.Y()-p.Y(), p.Y()-b.Max.Y(), b.Min.Z()-p.Z(), p.Z()-b.Max.Z()) < distance
	}
	return slices.ContainsFunc(g.solids, near) || g.doorAngle < 1 && near(doorway)
}

func share(on bool) float32 {
	if on {
		return 1
	}
	return 0
}

func sin(radians float64) float32 { return float32(math.Sin(radians)) }
func cos(radians float64) float32 { return float32(math.Cos(radians)) }

func turned(v vec, radians float32) vec { return mgl32.Rotate3DY(radians).Mul3x1(v) }

func placed(at vec, radians float32) mgl32.Mat4 {
	return mgl32.Translate3D(at.Elem()).Mul4(mgl32.HomogRotate3DY(radians))
}
