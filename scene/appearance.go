package scene

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/nodelog"
)

// LayerMask has a bit for each of eight layers. Meshes are on some, and cameras and lights select some.
type LayerMask uint8

// Appearance is how the meshes at and under a node are drawn. A field that is zero follows the
// parent, so the zero Appearance changes nothing.
//
// Bakes, particles, fog and decals ignore it, and the path tracer draws no outlines. Instances with different tints
// still share a draw. An outline is a 400th of the picture's height wide, from 1.5 to 8 pixels, and shows through
// glass. Once a view has drawn one, it holds up to 32 bytes more for each pixel.
//
// The first use of a Material on a mesh loads its textures, which stay for 256 frames after its last use. The mesh
// needs other vertices too if that material differs from its own in being translucent, or in having a shader, a
// transformed map, a need for tangents or sway. A renderer's Preload loads all of that ahead. A skinned mesh has no
// motion vectors in the frame in which it gets other vertices.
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

// SetAppearance replaces only a node's [Node.Appearance]. It costs about what [Scene.Move] does.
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

var noAppearance Appearance

func (s *Scene) appearanceOf(i int32) *Appearance {
	if int(i) < len(s.appearances) {
		return &s.appearances[i]
	}
	return &noAppearance
}

// inheritAppearance follows a change in a slot's own, or in its parent's. It works field by field,
// since copying and comparing whole structs would take twice as long as a move does.
func (s *Scene) inheritAppearance(i int32) {
	own, parent, was := &s.content(i).Appearance, s.appearanceOf(s.slots[i].parent), s.appearanceOf(i)
	material, outline, layers, parameters := own.Material, own.Outline, own.Layers, &own.Parameters
	if material == nil {
		material = parent.Material
	}
	if outline == (color.NRGBA{}) {
		outline = parent.Outline
	}
	if layers == 0 {
		layers = parent.Layers
	}
	if *parameters == (mgl32.Vec4{}) {
		parameters = &parent.Parameters
	}
	noShadow, unshadowed := own.NoShadow || parent.NoShadow, own.Unshadowed || parent.Unshadowed
	r, g, b, a := tintUnder(&own.Tint, &parent.Tint)
	if material == was.Material && r == was.Tint[0] && g == was.Tint[1] && b == was.Tint[2] && a == was.Tint[3] && *parameters == was.Parameters &&
		outline == was.Outline && layers == was.Layers && noShadow == was.NoShadow && unshadowed == was.Unshadowed {
		return
	}
	if missing := int(i) + 1 - len(s.appearances); missing > 0 {
		s.appearances = nodelog.Lengthened(s.appearances, missing)
	}
	now := &s.appearances[i]
	now.Material, now.Parameters, now.Outline, now.Layers, now.NoShadow, now.Unshadowed = material, *parameters, outline, layers, noShadow, unshadowed
	now.Tint[0], now.Tint[1], now.Tint[2], now.Tint[3] = r, g, b, a
	s.log.Note(nodelog.Restyled, int(i))
}

// tintUnder returns what a tint comes to under an inherited one. That is zero, or has an alpha of 1, and so is the result.
func tintUnder(own, parent *mgl32.Vec4) (r, g, b, a float32) {
	strength := vecmath.Saturate(own[3])
	if strength == 0 {
		return parent[0], parent[1], parent[2], parent[3]
	}
	none := 1 - parent[3]
	channel := func(c int) float32 { return (parent[c] + none) * (1 - strength + strength*vecmath.Saturate(own[c])) }
	return channel(0), channel(1), channel(2), 1
}
