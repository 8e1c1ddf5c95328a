package main

import (
	"math"
	"slices"
	"time"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/significance"
)

const (
	runSpeed, dashSpeed   = 5.5, 16
	dashSeconds, dashRest = 0.22, 1.5
	dazeSeconds           = 1.5
	sentryPoints          = 5
	maxSentries           = 10
)

// robot is the player or a sentry.
type robot struct {
	node               scene.NodeID
	position, velocity vec
	heading, age       float32
}

type player struct {
	robot
	untilDash, dazed float32
}

func (p *player) dashing() bool { return p.untilDash > dashRest-dashSeconds }

func (g *game) addRobot(model *scene.Scene, position vec, about significance.Character) robot {
	node := g.world.Insert(model, scene.Node{Transform: placed(position, 0, 1), Shadows: scene.InsetShadow})
	g.check(g.crowd.Set(node, about))
	return robot{node: node, position: position}
}

// walk steers a robot toward a velocity, keeps it between the fire and the water, and mixes its clips.
func (g *game) walk(r *robot, velocity vec, grip, dt float32, armsUp bool) {
	r.age += dt
	r.velocity = approach(r.velocity, velocity, grip*dt)
	r.position = r.position.Add(r.velocity.Mul(dt))
	r.position = unit(r.position).Mul(min(max(r.position.Len(), fireRadius+0.3), yardRadius-0.7))
	if velocity.Len() > 0.1 {
		turn := math.Atan2(float64(velocity.X()), float64(velocity.Z())) - float64(r.heading)
		r.heading += float32(math.Remainder(turn, 2*math.Pi)) * 14 * dt
	}
	g.check(g.world.Move(r.node, placed(r.position, r.heading, min(0.1+3*r.age, 1))))

	animator, pace := g.world.Animator(r.node), min(r.velocity.Len()/runSpeed, 1)
	g.check(animator.Blend("idle", 1-pace, scene.Playback{}))
	g.check(animator.Blend("run", pace, scene.Playback{Speed: 0.6 + 0.4*float64(pace)}))
	var cheer float32
	if armsUp {
		cheer = 9 // It moves only the arms, and outweighs the other clips there.
	}
	g.check(animator.Blend("cheer", cheer, scene.Playback{Fade: 300 * time.Millisecond}))
}

func (g *game) stepPlayer(in input, dt float32) {
	p := &g.player
	p.untilDash, p.dazed = max(p.untilDash-dt, 0), max(p.dazed-dt, 0)
	if in.dash && p.untilDash == 0 {
		p.untilDash = dashRest
		if in.walk != (vec{}) {
			p.heading = float32(math.Atan2(float64(in.walk.X()), float64(in.walk.Z())))
		}
		p.velocity = around(0.25-p.heading/(2*math.Pi), dashSpeed)
	}
	velocity := unit(in.walk).Mul(runSpeed)
	if p.dashing() {
		velocity = p.velocity
		g.burst(g.kit.streak, p.position, 1, 1)
	}
	g.walk(&p.robot, velocity, 10, dt, g.over() || g.flare > 0.3)
	g.check(g.world.SetHidden(p.node, int(10*p.dazed)%2 == 1))
}

func (g *game) stepSentries(dt float32) {
	lateness := 1 - g.left/roundSeconds
	if g.started && !g.over() && len(g.sentries) < maxSentries {
		if g.untilSentry -= dt; g.untilSentry <= 0 {
			g.untilSentry = 3 - 1.8*lateness
			gate := around(g.random.Float32(), yardRadius)
			if gate.Dot(g.player.position) > 0 { // Never on top of the player.
				gate = gate.Mul(-1)
			}
			g.sentries = append(g.sentries, g.addRobot(g.kit.sentry, gate, significance.Character{}))
		}
	}
	for i := range g.sentries {
		s := &g.sentries[i]
		toPlayer := g.player.position.Sub(s.position)
		course := unit(toPlayer)
		for _, other := range g.sentries {
			if away := s.position.Sub(other.position); away.Len() < 1.5 {
				course = course.Add(unit(away))
			}
		}
		g.walk(s, unit(course).Mul(2.6+1.6*lateness), 3, dt, toPlayer.Len() < 3)
	}
	g.sentries = slices.DeleteFunc(g.sentries, g.clash)
}

// clash settles a meeting with the player, and reports whether the sentry is gone.
func (g *game) clash(s robot) bool {
	p := &g.player
	switch away := p.position.Sub(s.position); {
	case g.over():
	case p.dashing() && away.Len() < 1.2:
		g.earn(sentryPoints, "Smash! +5")
	case p.dazed == 0 && away.Len() < 0.8:
		p.dazed, p.velocity = dazeSeconds, unit(away).Mul(12)
		g.trail = g.putOut(g.trail)
		g.announce("Caught!")
	default:
		return false
	}
	g.burst(g.kit.scrap, s.position, 16, 5)
	g.check(g.world.Remove(s.node)) // The crowd forgets it by itself.
	return true
}

// bot plays well enough for a test or a screenshot.
func (g *game) bot() input {
	p := &g.player
	goal, nearest := vec{}, float32(math.MaxFloat32)
	for _, e := range g.loose {
		if d := e.position.Sub(p.position).Len(); d < nearest && len(g.trail) < 7 && g.left > 3 {
			goal, nearest = vec{e.position.X(), 0, e.position.Z()}, d
		}
	}
	for _, s := range g.sentries {
		if to := s.position.Sub(p.position); to.Len() < 2.5 && p.untilDash == 0 {
			return input{walk: to, dash: true}
		} else if to.Len() < 2 {
			goal = p.position.Add(unit(goal.Sub(p.position))).Sub(unit(to).Mul(1.2))
		}
	}
	return input{walk: goal.Sub(p.position)}
}
