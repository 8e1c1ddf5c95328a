package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

var amber, cyan, crimson = vec{1, 0.42, 0.08}, vec{0.1, 0.75, 1}, vec{1, 0.04, 0.06}

// kit is what the game adds to the world as it goes. Each thing is made once, and shared.
type kit struct {
	hero, sentry                *scene.Scene
	ember, glint, streak, scrap *scene.Mesh
}

func (g *game) newKit() kit {
	armour := paint(vec{0.42, 0.04, 0.05}, 0.3)
	return kit{
		hero:   g.robotModel(paint(vec{0.8, 0.82, 0.85}, 0.25), cyan),
		sentry: g.robotModel(armour, crimson),
		ember:  shape.Lathe(glow(amber, 3), 6, mgl32.Vec2{0, 0.26}, mgl32.Vec2{0.16, 0}, mgl32.Vec2{0, -0.26}),
		glint:  shape.Box(glow(amber, 14), vec{0.06, 0.06, 0.06}),
		streak: shape.Box(glow(cyan, 6), vec{0.1, 0.1, 0.1}),
		scrap:  shape.BevelBox(armour, vec{0.26, 0.14, 0.18}, 0.03),
	}
}

func paint(color vec, roughness float32) *scene.Material {
	m := scene.NewMaterial()
	m.BaseColor, m.Metallic, m.Roughness = color.Vec4(1), 0, roughness
	return m
}

func glow(color vec, nits float32) *scene.Material {
	m := paint(vec{}, 1)
	m.Emissive = color.Mul(nits)
	return m
}

// robotModel makes what a glTF file would give: a tree of nodes, and clips that move them.
// The robot stands on the origin and faces +Z.
func (g *game) robotModel(shell *scene.Material, eyes vec) *scene.Scene {
	model, steel, lit := &scene.Scene{}, paint(vec{0.05, 0.055, 0.07}, 0.35), glow(eyes, 4)
	add := func(parent scene.NodeID, position vec, n scene.Node) scene.Track {
		n.Transform = placed(position, 0, 1)
		id, err := model.AddChild(parent, n)
		g.check(err)
		return scene.Track{Node: id, Rest: scene.PoseAt(position)}
	}
	part := func(parent scene.Track, position vec, material *scene.Material, size vec) scene.Track {
		return add(parent.Node, position, scene.Node{Mesh: shape.BevelBox(material, size, 0.07)})
	}
	body := part(scene.Track{}, vec{0, 0.8, 0}, shell, vec{0.56, 0.54, 0.42})
	part(body, vec{0, 0.04, -0.26}, steel, vec{0.4, 0.38, 0.2})
	part(body, vec{0, 0.06, -0.35}, lit, vec{0.22, 0.16, 0.06})
	head := part(body, vec{0, 0.55, 0}, shell, vec{0.68, 0.5, 0.54})
	part(head, vec{0, 0, 0.24}, steel, vec{0.56, 0.34, 0.1})
	part(head, vec{0, 0.33, 0}, steel, vec{0.04, 0.2, 0.04})
	add(head.Node, vec{0, 0.48, 0}, scene.Node{Mesh: shape.Sphere(lit, 0.06)})
	add(head.Node, vec{0, 0.3, 0.9}, scene.Node{Light: scene.Light{Kind: scene.Point, Color: eyes, Intensity: 1.5, Range: 4, NoShadow: true}})

	idle := []scene.Track{bob(body, 2, 0.02), swing(head, 2, vec{0, 1, 0}, -0.4, 0.4)}
	run := []scene.Track{swing(bob(body, 0.44, 0.09), 0.44, vec{1, 0, 0}, 0.2, 0.2)}
	var cheer []scene.Track
	for _, side := range []float32{-1, 1} {
		part(head, vec{0.13 * side, 0, 0.29}, lit, vec{0.11, 0.16, 0.04})
		hip, shoulder := add(body.Node, vec{0.16 * side, -0.25, 0}, scene.Node{}), add(body.Node, vec{0.37 * side, 0.17, 0}, scene.Node{})
		part(hip, vec{0, -0.2, 0}, steel, vec{0.15, 0.42, 0.15})
		part(hip, vec{0, -0.46, 0.05}, shell, vec{0.23, 0.17, 0.34})
		part(shoulder, vec{0, -0.16, 0}, steel, vec{0.13, 0.44, 0.13})
		part(shoulder, vec{0, -0.42, 0}, shell, vec{0.2, 0.2, 0.2})
		run = append(run, swing(hip, 0.44, vec{side, 0, 0}, -1, 1), swing(shoulder, 0.44, vec{side, 0, 0}, 1.1, -1.1))
		cheer = append(cheer, swing(shoulder, 0.4, vec{0, 0, side}, 2.1, 2.7))
	}
	model.Animations = []scene.Animation{{Name: "idle", Tracks: idle}, {Name: "run", Tracks: run}, {Name: "cheer", Tracks: cheer}}
	return model
}

const keys = 8 // In a period.

// swing turns a joint to and fro between two angles, in radians.
func swing(t scene.Track, period float32, axis vec, from, to float32) scene.Track {
	for i := range keys + 1 {
		turn := float32(i) / keys
		q := mgl32.QuatRotate((from+to)/2+(to-from)/2*sin(turn), axis)
		t.Rotation.Seconds = append(t.Rotation.Seconds, turn*period)
		t.Rotation.Values = append(t.Rotation.Values, q.X(), q.Y(), q.Z(), q.W)
	}
	return t
}

// bob lifts a joint twice in a period, once for each step.
func bob(t scene.Track, period, height float32) scene.Track {
	for i := range keys + 1 {
		turn, p := float32(i)/keys, t.Rest.Translation
		t.Translation.Seconds = append(t.Translation.Seconds, turn*period)
		t.Translation.Values = append(t.Translation.Values, p.X(), p.Y()+height*sin(turn)*sin(turn), p.Z())
	}
	return t
}
