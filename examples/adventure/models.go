package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

// The map sees no roof, and only the map sees the hero's marker.
const (
	groundLayer scene.LayerMask = 1 << iota
	roofLayer
	mapLayer
)

type point = mgl32.Vec2

var (
	torchLight = scene.Light{Kind: scene.Point, Color: vec{1, 0.55, 0.22}, Intensity: 22}

	wood, iron, brass = paint(vec{0.24, 0.13, 0.06}, 0.7), metal(vec{0.12, 0.12, 0.13}, 0.5), metal(vec{0.85, 0.6, 0.22}, 0.35)
	flame             = shape.Lathe(glow(vec{1, 0.36, 0.06}, 160), 8, point{0, 0.17}, point{0.03, 0.07}, point{0.058, 0}, point{0.045, -0.05}, point{0, -0.07})
)

func paint(color vec, roughness float32) *scene.Material {
	m := metal(color, roughness)
	m.Metallic = 0
	return m
}

func metal(color vec, roughness float32) *scene.Material {
	m := scene.NewMaterial()
	m.BaseColor, m.Roughness = color.Vec4(1), roughness
	return m
}

func glow(color vec, nits float32) *scene.Material {
	m := paint(color.Mul(0.3), 0.2)
	m.Emissive = color.Mul(nits)
	return m
}

// kit adds nodes under one of a scene's.
type kit struct {
	*game
	scene  *scene.Scene
	parent scene.NodeID
}

func (g *game) newModel() kit { return kit{game: g, scene: &scene.Scene{}} }

// add returns the kit for the new node's children.
func (k kit) add(at vec, n scene.Node) kit {
	if n.Transform == (mgl32.Mat4{}) {
		n.Transform = mgl32.Ident4()
	}
	n.Transform = mgl32.Translate3D(at.Elem()).Mul4(n.Transform)
	id, err := k.scene.AddChild(k.parent, n)
	k.check(err)
	return kit{k.game, k.scene, id}
}

func (k kit) put(at vec, mesh *scene.Mesh) kit { return k.add(at, scene.Node{Mesh: mesh}) }

func (k kit) box(at, size vec, m *scene.Material) kit {
	return k.put(at, shape.BevelBox(m, size, min(size[0], size[1], size[2], 0.12)/4))
}

func (k kit) lathe(at vec, m *scene.Material, profile ...point) kit {
	return k.put(at, shape.Lathe(m, 16, profile...))
}

// fire is a light in a flame, which casts no shadow of its own.
func (k kit) fire(name string, at vec, size float32, light scene.Light) {
	k.add(at, scene.Node{Name: name, Mesh: flame, Light: light, Transform: mgl32.Scale3D(size, size, size), Appearance: scene.Appearance{NoShadow: true}})
}

func (g *game) addHero(at vec) hero {
	h := hero{node: g.world.Insert(g.heroModel(), scene.Node{}), position: at, heading: math.Pi}
	h.torch, _ = g.world.Find(h.node, "torch")
	return h
}

// heroModel makes what a glTF file would give: a tree of nodes, and clips that move them.
// The hero stands on the origin and faces +Z.
func (g *game) heroModel() *scene.Scene {
	model := g.newModel()
	tunic, cloak, skin := paint(vec{0.07, 0.2, 0.3}, 0.9), paint(vec{0.5, 0.05, 0.04}, 0.9), paint(vec{0.75, 0.45, 0.3}, 0.6)
	leather, cloth := paint(vec{0.12, 0.06, 0.03}, 0.6), paint(vec{0.4, 0.33, 0.22}, 0.9)
	limb := func(k kit, m *scene.Material, length, radius float32) {
		k.lathe(vec{}, m, point{0, radius}, point{0.8 * radius, 0.6 * radius}, point{radius, 0}, point{0.8 * radius, -length}, point{0, -length - 0.7*radius})
	}
	hips := model.add(vec{0, 0.88, 0}, scene.Node{})
	hips.lathe(vec{}, tunic, point{0, 0.56}, point{0.13, 0.53}, point{0.2, 0.42}, point{0.16, 0.1}, point{0.22, -0.16}, point{0, -0.16})
	hips.lathe(vec{0, 0.1, 0}, leather, point{0.175, 0.03}, point{0.18, -0.03})
	hips.box(vec{0, 0.1, 0.175}, vec{0.08, 0.07, 0.03}, brass)
	hips.lathe(vec{0, 0.5, 0}, cloak, point{0.08, 0.09}, point{0.19, 0.02}, point{0.26, -0.12}, point{0, -0.1})
	cape := hips.add(vec{0, 0.47, -0.19}, scene.Node{})
	cape.add(vec{}, scene.Node{Mesh: shape.Lathe(cloak, 10, point{0, 0.02}, point{0.19, 0}, point{0.3, -0.85}, point{0, -0.84}), Transform: mgl32.Scale3D(1, 1, 0.2)})

	head := hips.put(vec{0, 0.71, 0.01}, shape.Sphere(skin, 0.14))
	head.put(vec{0, 0.015, -0.035}, shape.Sphere(leather, 0.142))
	head.put(vec{0, -0.025, 0.14}, shape.Sphere(skin, 0.025))
	head.add(vec{0, 0.08, -0.01}, scene.Node{
		Mesh:      shape.Lathe(cloak, 16, point{0, 0.3}, point{0.07, 0.14}, point{0.135, 0.02}, point{0.27, -0.01}, point{0.27, -0.02}, point{0, 0}),
		Transform: mgl32.HomogRotate3DX(-0.2),
	})
	marker := paint(vec{1, 0.1, 0.05}, 1)
	marker.Unlit = true
	model.add(vec{0, 6, 0}, scene.Node{
		Mesh: shape.Lathe(marker, 4, point{0, 1}, point{0.55, -0.5}, point{0, -0.2}), Transform: mgl32.HomogRotate3DX(math.Pi / 2),
		Appearance: scene.Appearance{Layers: mapLayer, NoShadow: true},
	})

	clips := []clip{{name: "idle", seconds: 3}, {name: "walk", seconds: 0.95, effort: 0.5}, {name: "run", seconds: 0.6, effort: 1}}
	for i := range clips {
		c := &clips[i]
		c.swing(hips, 0.2*c.effort*c.effort, 0.012, 0)
		c.bob(0.05 * c.effort)
		c.swing(cape, 0.12+0.6*c.effort*c.effort, 0.02+0.06*c.effort, 0)
	}
	for _, side := range []float32{-1, 1} {
		head.put(vec{0.052 * side, 0.015, 0.122}, shape.Sphere(leather, 0.018))
		hip, shoulder := hips.add(vec{0.095 * side, -0.05, 0}, scene.Node{}), hips.add(vec{0.24 * side, 0.42, 0}, scene.Node{})
		knee, elbow := hip.add(vec{0, -0.39, 0}, scene.Node{}), shoulder.add(vec{0.02 * side, -0.26, 0}, scene.Node{})
		limb(hip, cloth, 0.38, 0.085)
		limb(knee, leather, 0.35, 0.075)
		limb(shoulder, tunic, 0.25, 0.06)
		limb(elbow, cloth, 0.22, 0.052)
		knee.box(vec{0, -0.39, 0.05}, vec{0.12, 0.1, 0.25}, leather)
		hand := elbow.put(vec{0, -0.27, 0}, shape.Sphere(skin, 0.052))
		if side < 0 { // The forearm is held level, so the torch is upright.
			torch := hand.add(vec{}, scene.Node{Transform: mgl32.HomogRotate3DZ(-0.35).Mul4(mgl32.HomogRotate3DX(2))})
			torch.lathe(vec{}, wood, point{0, 0.44}, point{0.04, 0.44}, point{0.042, 0.35}, point{0.022, 0.32}, point{0.016, -0.14}, point{0, -0.14})
			torch.fire("torch", vec{0, 0.54, 0}, 1.2, torchLight)
		}
		for i := range clips {
			c, phase := &clips[i], math.Pi/2*float64(side)
			c.swing(hip, -0.3*c.effort*c.effort, 0.8*c.effort, phase)
			c.swing(knee, 0.85*c.effort, 0.75*c.effort, phase-1.6)
			if side < 0 {
				c.swing(shoulder, -0.75, 0.02+0.08*c.effort, -phase)
				c.swing(elbow, -1.2, 0, 0)
			} else {
				c.swing(shoulder, 0, 0.02+0.8*c.effort, -phase)
				c.swing(elbow, -0.15-1.1*c.effort*c.effort, 0, 0)
			}
		}
	}
	for _, c := range clips {
		model.scene.Animations = append(model.scene.Animations, scene.Animation{Name: c.name, Tracks: c.tracks})
	}
	return model.scene
}

// clip is one cycle of a gait.
type clip struct {
	name            string
	seconds, effort float32
	tracks          []scene.Track
}

const keys = 12 // In a cycle.

// swing turns a joint to and fro about X. The angles are in radians.
func (c *clip) swing(joint kit, mean, reach float32, phase float64) {
	t := scene.Track{Node: joint.parent, Rest: joint.scene.Pose(joint.parent)}
	for i := range keys + 1 {
		q := mgl32.QuatRotate(mean+reach*sin(2*math.Pi*float64(i)/keys+phase), vec{1, 0, 0})
		t.Rotation.Seconds = append(t.Rotation.Seconds, c.seconds*float32(i)/keys)
		t.Rotation.Values = append(t.Rotation.Values, q.X(), q.Y(), q.Z(), q.W)
	}
	c.tracks = append(c.tracks, t)
}

// bob lowers the last joint twice in a cycle, where the legs are farthest apart.
func (c *clip) bob(depth float32) {
	t := &c.tracks[len(c.tracks)-1]
	for i, seconds := range t.Rotation.Seconds {
		apart, p := cos(2*math.Pi*float64(i)/keys), t.Rest.Translation
		t.Translation.Seconds = append(t.Translation.Seconds, seconds)
		t.Translation.Values = append(t.Translation.Values, p.X(), p.Y()-2*depth*apart*apart, p.Z())
	}
}
