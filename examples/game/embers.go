package main

import (
	"fmt"
	"slices"

	"github.com/keel/keel/scene"
)

const (
	looseEmbers = 7
	hover       = 0.7 // The height at which they float.
	trailGap    = 0.6
)

type ember struct {
	node     scene.NodeID
	position vec
	age      float32
}

// spark is a bit of something, thrown, that shrinks away.
type spark struct {
	node               scene.NodeID
	position, velocity vec
	life               float32
}

func (g *game) stepEmbers(dt float32) {
	for len(g.loose) < looseEmbers {
		g.loose = append(g.loose, ember{
			position: around(g.random.Float32(), g.between(3.5, yardRadius-1.2)),
			node: g.world.Add(scene.Node{
				Mesh:  g.kit.ember,
				Light: scene.Light{Kind: scene.Point, Color: amber, Intensity: 2.5, Range: 4, NoShadow: true},
			}),
		})
	}
	g.loose = slices.DeleteFunc(g.loose, func(e ember) bool {
		taken := !g.over() && e.position.Sub(g.player.position).Len() < 1
		if taken {
			g.trail = append(g.trail, e)
			g.burst(g.kit.glint, e.position, 5, 2)
		}
		return taken
	})
	leader := g.player.position
	for i := range g.trail {
		e := &g.trail[i]
		if behind := e.position.Sub(leader); behind.Len() > trailGap {
			e.position = leader.Add(unit(behind).Mul(trailGap))
		}
		leader = e.position
	}
	if n := len(g.trail); n > 0 && !g.over() && g.player.position.Len() < fireRadius+0.9 {
		g.earn(n*n, fmt.Sprintf("%d x %d = +%d", n, n, n*n))
		g.trail, g.flare = g.putOut(g.trail), min(0.5+float32(n)/6, 2)
		g.burst(g.kit.glint, vec{0, 1, 0}, 6*n, 7)
	}
	for _, embers := range [...][]ember{g.loose, g.trail} {
		for i := range embers {
			e := &embers[i]
			e.age += dt
			g.check(g.world.Move(e.node, placed(e.position.Add(vec{0, hover + 0.12*sin(0.7*e.age), 0}), 2*e.age, min(0.1+3*e.age, 1))))
		}
	}
}

// putOut removes embers, and returns their list emptied.
func (g *game) putOut(embers []ember) []ember {
	for _, e := range embers {
		g.burst(g.kit.glint, e.position, 4, 3)
		g.check(g.world.Remove(e.node))
	}
	return embers[:0]
}

func (g *game) burst(mesh *scene.Mesh, from vec, count int, speed float32) {
	from[1] += hover
	for range count {
		g.sparks = append(g.sparks, spark{
			node:     g.world.Add(scene.Node{Mesh: mesh, Transform: placed(from, 0, 1)}),
			position: from,
			velocity: around(g.random.Float32(), g.between(0.1, 0.7)).Add(vec{0, g.between(0.5, 1.2), 0}).Mul(speed),
			life:     g.between(0.6, 1.4),
		})
	}
}

func (g *game) stepSparks(dt float32) {
	if g.random.Float32() < 8*dt {
		g.burst(g.kit.glint, vec{0, 1.2, 0}, 1, 4)
	}
	alive := g.sparks[:0]
	for _, s := range g.sparks {
		if s.life -= dt; s.life <= 0 {
			g.check(g.world.Remove(s.node))
			continue
		}
		s.velocity[1] -= 9.8 * dt
		if s.position = s.position.Add(s.velocity.Mul(dt)); s.position.Y() < 0.08 && s.velocity.Y() < 0 {
			s.velocity[1] *= -0.4
		}
		g.check(g.world.Move(s.node, placed(s.position, 9*s.life, min(2*s.life, 1))))
		alive = append(alive, s)
	}
	g.sparks = alive
}
