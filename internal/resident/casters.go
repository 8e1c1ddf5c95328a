package resident

import (
	"github.com/keel/keel/internal/capsule"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// Caster is an object with shadows of its own.
type Caster struct {
	Shadows scene.Shadows
	// Disturbed holds the parts that moved since the last frame, where they were and where they are.
	Disturbed scene.Box
	// SunShadow is how it shadows the sun: by an inset map, by capsules, or if zero in the
	// cascades. Passes keep it up to date.
	SunShadow scene.Shadows

	groups   []*group
	capsules [][]capsule.Capsule // Those of each group.
}

const capsulesPerMesh = 16

func (w *World) findCasters(groups []*group) {
	byNode := map[scene.NodeID]*Caster{}
	for _, g := range groups {
		if g.shape.shadows == 0 {
			continue
		}
		if g.Caster = byNode[g.shape.caster]; g.Caster == nil {
			g.Caster = &Caster{Shadows: g.shape.shadows}
			byNode[g.shape.caster], w.Casters = g.Caster, append(w.Casters, g.Caster)
		}
		g.Caster.groups = append(g.Caster.groups, g)
	}
	fitted := map[*scene.Mesh][]capsule.Capsule{}
	for _, c := range w.Casters {
		// Small parts, such as eyes and buckles, would add little but cost.
		least := c.Bounds().Radius() / 8
		c.capsules = make([][]capsule.Capsule, len(c.groups))
		for i, g := range c.groups {
			if mesh := g.shape.mesh; c.Shadows&scene.CapsuleShadow != 0 && g.worldBounds().Radius() >= least {
				if fitted[mesh] == nil {
					fitted[mesh] = capsule.Fit(mesh, capsulesPerMesh)
				}
				c.capsules[i] = fitted[mesh]
			}
		}
	}
}

// Bounds returns the box around the object.
func (c *Caster) Bounds() (bounds scene.Box) {
	for _, g := range c.groups {
		bounds = bounds.Union(g.worldBounds())
	}
	return bounds
}

func (g *group) worldBounds() (bounds scene.Box) {
	for _, b := range g.batches {
		bounds = bounds.Union(b.Bounds)
	}
	return bounds
}

// Capsules returns how many capsules the object has.
func (c *Caster) Capsules() (n int) {
	for _, fitted := range c.capsules {
		n += len(fitted)
	}
	return n
}

// AppendCapsules appends an object's capsules, as it is posed.
func (w *World) AppendCapsules(list []spirv.Capsule, c *Caster) []spirv.Capsule {
	for i, g := range c.groups {
		toWorld := matrixOf(w.instances[g.nodes[0]].ToWorld)
		for _, fitted := range c.capsules[i] {
			if g.joints() > 0 {
				toWorld = g.joint(fitted.Joint)
			}
			scale := (toWorld.Col(0).Len() + toWorld.Col(1).Len() + toWorld.Col(2).Len()) / 3
			posed := spirv.Capsule{A: toWorld.Mul4x1(fitted.A.Vec4(1)).Vec3(), B: toWorld.Mul4x1(fitted.B.Vec4(1)).Vec3(), Radius: fitted.Radius * scale}
			if c.SunShadow == scene.CapsuleShadow {
				posed.BlocksSun = 1
			}
			if posed.Radius > 0 {
				list = append(list, posed)
			}
		}
	}
	return list
}
