package scene

import (
	"cmp"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// LayerMask has a bit for each of eight layers. Meshes are on some, and cameras and lights select some.
type LayerMask uint8

// Appearance is how the meshes at and under a node are drawn. A field that is zero follows the
// parent, so the zero Appearance changes nothing.
type Appearance struct {
	// Material takes the place of all their materials.
	Material *Material
	// Tint multiplies their base colours, as far as its alpha says, and on top of the parent's
	// tint. All four numbers are from 0 to 1.
	Tint mgl32.Vec4
	// Parameters are for custom materials, which read them as KeelPoint.nodeParameters.
	Parameters mgl32.Vec4
	// Outline is the sRGB colour of a line around all that is seen of them. It is drawn with the UI, and under it.
	Outline color.NRGBA
	// Layers are those that they are on. At the root, zero means the first alone, whose bit is 1.
	// See [Camera.Layers] and [Light.Layers].
	Layers LayerMask
	// NoShadow lets the light of suns and lamps through them. Unshadowed has that light reach them
	// whatever is in its way. Neither concerns the sky, emissive surfaces or bounced light.
	NoShadow, Unshadowed bool
}

// inheritedAppearance is a node's own, combined with those above it.
type inheritedAppearance struct {
	Appearance
	changed Revision
}

// SetAppearance replaces only a node's [Node.Appearance]. It costs what [Scene.Move] does. Another
// Material costs a renderer what another mesh would, for the meshes move to another draw.
func (s *Scene) SetAppearance(id NodeID, a Appearance) error {
	if !s.has(id) {
		return ErrNoNode
	}
	s.content(id.index).Appearance = a
	for i := id.index; i != 0; i = s.after(i, id.index) {
		s.inheritAppearance(i)
	}
	return nil
}

// AppearanceChanged reports whether a node's inherited appearance has changed since a revision. It
// is for renderers, like [Scene.OnlyMoved].
func (s *Scene) AppearanceChanged(id NodeID, since Revision) bool {
	return s.appearanceChanged > since && s.has(id) && id.Index() < len(s.appearances) && s.appearances[id.index].changed > since
}

func (s *Scene) appearanceOf(i int32) (a Appearance) {
	if int(i) < len(s.appearances) {
		return s.appearances[i].Appearance
	}
	return a
}

// inheritAppearance follows a change in a slot's own, or in its parent's.
func (s *Scene) inheritAppearance(i int32) {
	a := s.content(i).Appearance.under(s.appearanceOf(s.slots[i].parent))
	was := s.appearanceOf(i)
	if a == was {
		return
	}
	if missing := int(i) + 1 - len(s.appearances); missing > 0 {
		s.appearances = lengthened(s.appearances, missing)
	}
	if a.Material != was.Material {
		s.markReplaced(i)
	} else {
		s.touch(i)
	}
	s.appearances[i], s.appearanceChanged = inheritedAppearance{a, s.revision}, s.revision
}

// under returns what it comes to under a parent's, whose tint has an alpha of 0 or 1, as the result's has.
func (a *Appearance) under(parent Appearance) Appearance {
	if strength := vecmath.Saturate(a.Tint[3]); strength > 0 {
		if parent.Tint[3] == 0 {
			parent.Tint = mgl32.Vec4{1, 1, 1, 1}
		}
		for c := range 3 {
			parent.Tint[c] *= 1 - strength + strength*vecmath.Saturate(a.Tint[c])
		}
	}
	if a.Parameters != (mgl32.Vec4{}) {
		parent.Parameters = a.Parameters
	}
	parent.Material, parent.Outline, parent.Layers = cmp.Or(a.Material, parent.Material), cmp.Or(a.Outline, parent.Outline), cmp.Or(a.Layers, parent.Layers)
	parent.NoShadow, parent.Unshadowed = parent.NoShadow || a.NoShadow, parent.Unshadowed || a.Unshadowed
	return parent
}
