package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

const lanterns, pointsPerLantern = 12, 40

// yard holds the parts of the scenery that change.
type yard struct {
	fire     scene.NodeID
	flames   []scene.NodeID
	lanterns []scene.NodeID // Hidden, until the score lights them one by one.
}

// buildYard makes a paved island in a lake, at dusk.
func (g *game) buildYard() (y yard) {
	put := func(mesh *scene.Mesh, transform mgl32.Mat4) scene.NodeID {
		return g.world.Add(scene.Node{Mesh: mesh, Transform: transform})
	}
	g.world.Environment.Panorama = dusk()
	moon := scene.Sun(vec{0.6, -0.7, 0.25}, 0.7)
	moon.Light.Color = vec{0.5, 0.68, 1}
	g.world.Add(moon)
	put(shape.Floor(paint(vec{0.004, 0.02, 0.035}, 0.08), 400), placed(vec{0, -0.5, 0}, 0, 1))

	var slabs []*scene.Mesh
	for i := range 5 {
		slabs = append(slabs, shape.BevelBox(paint(vec{0.19, 0.2, 0.22}.Mul(0.7+0.12*float32(i)), g.between(0.22, 0.5)), vec{0.98, 0.9, 0.98}, 0.04))
	}
	for radius := float32(1.5); radius < yardRadius+1; radius++ {
		count, start := int(2*math.Pi*(radius+0.35)), g.random.Float32()
		for i := range count {
			turn := start + float32(i)/float32(count)
			put(slabs[g.random.IntN(len(slabs))], placed(around(turn, radius).Sub(vec{0, g.between(0.45, 0.48), 0}), -2*math.Pi*turn, 1))
		}
	}

	stone, iron := paint(vec{0.32, 0.3, 0.28}, 0.7), paint(vec{0.04, 0.04, 0.045}, 0.4)
	post := shape.Lathe(stone, 12, []mgl32.Vec2{{0, 1.3}, {0.36, 1.3}, {0.36, 1.3}, {0.34, 1.15}, {0.17, 1}, {0.19, 0.35}, {0.4, 0.2}, {0.42, 0}}...)
	roof := shape.Lathe(iron, 6, []mgl32.Vec2{{0, 2.1}, {0.14, 1.92}, {0.46, 1.76}, {0.46, 1.76}, {0.04, 1.76}, {0.04, 1.3}}...)
	globe := shape.Sphere(glow(vec{1, 0.62, 0.28}, 6), 0.21)
	for i := range lanterns {
		foot := around(0.75+float32(i)/lanterns, yardRadius+0.4)
		put(post, placed(foot, 0, 1))
		put(roof, placed(foot, 0, 1))
		y.lanterns = append(y.lanterns, g.world.Add(scene.Node{
			Mesh: globe, Transform: placed(foot.Add(vec{0, 1.53, 0}), 0, 1), Hidden: true,
			Light: scene.Light{Kind: scene.Point, Color: vec{1, 0.62, 0.28}, Intensity: 4, Range: 7, NoShadow: true},
		}))
	}

	rock := shape.Lathe(paint(vec{0.08, 0.1, 0.09}, 0.8), 7, []mgl32.Vec2{{0, 0.4}, {0.8, 0.3}, {1.2, -0.1}, {1.3, -0.8}}...)
	pine := shape.Lathe(paint(vec{0.03, 0.14, 0.09}, 0.8), 9, []mgl32.Vec2{
		{0, 3.6}, {0.6, 2.4}, {0.6, 2.4}, {0.25, 2.5}, {0.25, 2.5}, {0.9, 1.5}, {0.9, 1.5}, {0.4, 1.6}, {0.4, 1.6}, {1.15, 0.7}, {1.15, 0.7}, {0.13, 0.8}, {0.16, 0},
	}...)
	for range 70 {
		foot := around(g.random.Float32(), g.between(13.5, 26)).Sub(vec{0, 0.4, 0})
		transform := placed(foot, g.between(0, 6), g.between(0.6, 1.4))
		if put(rock, transform); foot.Z() < 4 { // A nearer tree would hide the game.
			put(pine, transform)
		}
	}

	put(shape.Lathe(stone, 32, []mgl32.Vec2{{0, 0.3}, {0.9, 0.35}, {1.05, 0.6}, {1.25, 0.6}, {fireRadius, 0.45}, {1.1, 0.2}, {fireRadius, -0.1}}...), mgl32.Ident4())
	y.fire = g.world.Add(scene.Node{})
	for i := range 7 {
		flame := shape.Lathe(glow(vec{1, 0.16 + 0.035*float32(i), 0.02}, 1.2+0.3*float32(i)), 7, []mgl32.Vec2{{0, 1.3}, {0.1, 0.85}, {0.27, 0.4}, {0.22, 0.1}, {0, 0}}...)
		y.flames = append(y.flames, put(flame, mgl32.Ident4()))
	}
	return y
}

// tendFire makes the flames flicker, and lights the lanterns that have been earned.
func (g *game) tendFire() {
	now := float32(g.world.Time())
	for i, flame := range g.yard.flames {
		phase := float32(i) / float32(len(g.yard.flames))
		size := (0.6 + 0.6*phase + 0.15*sin((1.7+phase)*now+3*phase)) * (1 + 0.6*g.flare)
		g.check(g.world.Move(flame, placed(around(3*phase+0.1*now, 0.6*(1-phase)).Add(vec{0, 0.35, 0}), now, size)))
	}
	flicker := (34 + 3*sin(2.3*now) + 2*sin(5.1*now)) * (1 + 3*g.flare)
	g.check(g.world.Move(g.yard.fire, placed(vec{0, 2.4 + g.flare, 0}, 0, 1)))
	g.check(g.world.SetLight(g.yard.fire, scene.Light{Kind: scene.Point, Color: amber, Intensity: flicker, Range: 16}))
	for i, lantern := range g.yard.lanterns {
		g.check(g.world.SetHidden(lantern, g.score < (i+1)*pointsPerLantern))
	}
}

// dusk returns a sky that is violet at the horizon and deep blue overhead.
func dusk() *hdr.Image {
	sky := hdr.NewImage(64, 32)
	for y := range sky.Height {
		height := max(1-2*float32(y)/float32(sky.Height), 0)
		for x := range sky.Width {
			sky.Set(x, y, approach(vec{0.3, 0.17, 0.32}, vec{0.02, 0.06, 0.16}, min(2*height, 1)))
		}
	}
	return sky
}
