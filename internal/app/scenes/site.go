package scenes

import (
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

type (
	vec  = mgl32.Vec3
	vec2 = mgl32.Vec2
)

// Tints, which multiply the pale textures down to the albedo of the real thing.
var (
	white      = vec{1, 1, 1}
	sandstone  = vec{0.6, 0.5, 0.37}
	limestone  = vec{0.68, 0.63, 0.53}
	terracotta = vec{0.47, 0.19, 0.1}
	oak        = vec{0.3, 0.18, 0.095}
	iron       = vec{0.16, 0.15, 0.15}
	brass      = vec{0.8, 0.58, 0.25}
)

// site is a scene under construction, seen from a local frame. Copies of it build the same scene.
type site struct {
	*scene.Scene
	*materials
	random *rand.Rand
	mesh   *scene.Mesh // Collects what is put down.
	frame  mgl32.Mat4
}

type materials struct {
	stone, paving, wood, metal, leaves, pane, flame *scene.Material
}

func newSite() site {
	m := &materials{
		stone: paint.Stone(), wood: paint.Wood(), metal: paint.Metal(), leaves: paint.Leaves(),
		pane: paint.Plain("window", 0.08), flame: paint.Plain("flame", 1),
	}
	m.paving, m.flame.Emissive = paint.Paving(m.stone, wetness), vec{200, 90, 25}
	m.leaves.Sway = scene.Sway{Flutter: 0.25, Root: 1}
	return site{new(scene.Scene), m, rand.New(rand.NewPCG(4, 2016)), new(scene.Mesh), mgl32.Ident4()}
}

func (s site) at(x, y, z float32) site {
	s.frame = s.frame.Mul4(mgl32.Translate3D(x, y, z))
	return s
}

func (s site) turned(pitch, yaw, roll float32) site {
	s.frame = s.frame.Mul4(curve.Turn(pitch, yaw, roll).Mat4())
	return s
}

func (s site) scaled(x, y, z float32) site {
	s.frame = s.frame.Mul4(mgl32.Scale3D(x, y, z))
	return s
}

// prop builds a mesh of its own, to be instanced or moved.
func (s site) prop(name string, build func(site)) *scene.Mesh {
	s.mesh, s.frame = &scene.Mesh{Name: name}, mgl32.Ident4()
	build(s)
	return s.mesh
}

// place adds a node at the frame.
func (s site) place(n scene.Node) scene.NodeID {
	n.Transform = s.frame
	return s.Add(n)
}

// put merges a part into the mesh.
func (s site) put(material *scene.Material, tint vec, part scene.Primitive) {
	meshgen.Merge(s.mesh, material, part, s.frame, tint)
}

// piece is put for one of many like it: each gets its own shade, and its own part of the texture.
func (s site) piece(material *scene.Material, tint vec, part scene.Primitive) {
	shade, warmth := 1+s.jitter(0.17), s.jitter(0.06)
	p := meshgen.Merge(s.mesh, material, part, s.frame, vec{tint[0] * (1 + warmth), tint[1], tint[2] * (1 - warmth)}.Mul(shade))
	offset := vec2{s.jitter(2), s.jitter(2)}
	for i := len(p.Positions) - len(part.Positions); i < len(p.Positions); i++ {
		p.UV[0][i] = p.UV[0][i].Add(offset)
	}
}

// block is a bevelled piece, set slightly askew.
func (s site) block(material *scene.Material, tint, size vec) {
	askew := 0.6 / max(size.Len(), 1)
	bevel := min(0.022, min(size[0], size[1], size[2])/6)
	s.turned(s.jitter(askew), s.jitter(askew), s.jitter(askew)).piece(material, tint, meshgen.BevelBox(size, bevel))
}

func (s site) jitter(reach float32) float32 { return reach * (2*s.random.Float32() - 1) }

func (s site) scatter(reach float32) vec {
	return vec{s.jitter(reach), s.jitter(reach), s.jitter(reach)}
}
