package gpuscene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// appearances is by instance. A scene in which none has one keeps only the default.
type appearances struct {
	// Outlined and Unshadowed count such instances.
	Outlined, Unshadowed int

	appearanceTable table[spirv.Appearance]
}

var defaultAppearance = spirv.Appearance{Tint: mgl32.Vec3{1, 1, 1}, Flags: spirv.DefaultAppearance}

func packAppearance(packed *spirv.Appearance, a *scene.Appearance) {
	layers, untinted := uint32(a.Layers)|flagIf(a.Layers == 0, 1), 1-a.Tint[3]
	packed.Tint[0], packed.Tint[1], packed.Tint[2] = a.Tint[0]+untinted, a.Tint[1]+untinted, a.Tint[2]+untinted
	packed.Flags = layers | flagIf(!a.NoShadow, layers<<spirv.CastingShift) | flagIf(a.Unshadowed, spirv.AppearanceUnshadowed)
	c := &a.Outline
	packed.Parameters, packed.Outline = a.Parameters, flagIf(c.A != 0, uint32(c.R)|uint32(c.G)<<8|uint32(c.B)<<16|uint32(c.A)<<24)
}

// IgnoredLayers returns those that a camera's or a light's mask leaves out.
func IgnoredLayers(selected scene.LayerMask) uint32 {
	return flagIf(selected != 0, uint32(^selected))
}

func (sc *Scene) appearanceOf(i int) *spirv.Appearance {
	if i < len(sc.appearanceTable.items) {
		return &sc.appearanceTable.items[i]
	}
	return &defaultAppearance
}

func (sc *Scene) castsShadows(i int) bool {
	return sc.appearanceOf(i).Flags>>spirv.CastingShift&spirv.AllLayers != 0
}

// followAppearance takes in that of a node with a mesh, on any core. It reports false if that needs more than the node's own data.
func (sc *Scene) followAppearance(s *workerResult, id scene.NodeID) bool {
	i, inherited := id.Index(), sc.source.Inherited(id)
	var now spirv.Appearance
	packAppearance(&now, &inherited.Appearance)
	if dyn := sc.nodes[i].dynamic; i >= len(sc.appearanceTable.items) || dyn != nil && dyn.caster != nil && sc.changesShadows(i, &now) {
		return false
	}
	sc.setAppearance(s, i, &now)
	return true
}

// changesShadows reports whether another appearance may give an instance another shadow.
func (sc *Scene) changesShadows(i int, now *spirv.Appearance) bool {
	was, m := sc.appearanceOf(i), sc.nodes[i].model
	return (now.Flags^was.Flags)>>spirv.CastingShift&spirv.AllLayers != 0 ||
		now.Parameters != was.Parameters && m != nil && slices.ContainsFunc(m.submeshes, func(p submesh) bool { return p.material.Shader != nil })
}

func (sc *Scene) setAppearance(s *workerResult, i int, now *spirv.Appearance) {
	if was := sc.appearanceOf(i); now.Tint == was.Tint && now.Flags == was.Flags && now.Parameters == was.Parameters && now.Outline == was.Outline {
		return
	}
	if sc.changesShadows(i, now) {
		if box := sc.boxOf(i); !box.Empty() {
			s.was.Add((*vecmath.AABB)(&box))
		}
	}
	for t := &sc.appearanceTable; i >= len(t.items); {
		t.set(len(t.items), defaultAppearance)
	}
	was := &sc.appearanceTable.items[i]
	s.outlined += int(flagIf(now.Outline != 0, 1)) - int(flagIf(was.Outline != 0, 1))
	s.unshadowed += int(now.Flags/spirv.AppearanceUnshadowed&1) - int(was.Flags/spirv.AppearanceUnshadowed&1)
	*was = *now
	s.changed[restyles].add(i)
}
