package spirv

import (
	"github.com/go-gl/mathgl/mgl32"
)

// Light is a sun or a lamp.
type Light struct {
	Position     mgl32.Vec3
	Range        float32
	Color        mgl32.Vec3 // In lux or candela.
	Shadow       int32      // Its first ShadowView.
	Direction    mgl32.Vec3
	Faces        uint32     // The number of its shadow views, which may be 0.
	Cone         mgl32.Vec2 // Scale and offset from the cosine off its axis to its strength.
	Channel      uint32     // That of its baked shadows, from 1. See also ChannelTagShift.
	ChannelRange float32    // Past this, that channel may be another lamp's.
	ViewSphere   mgl32.Vec4 // The centre, in view space, and radius of all that it reaches.
	Extent       float32    // The radius of all that gives its light: in metres, or for a sun in radians.
	Caster       uint32     // 0 if it casts no shadow. Otherwise a number that stays its own from frame to frame.
	Shape        uint32
	Pattern      uint32 // The texture of its cookie, or with no cone of its profile. It is 0 for none.
	// Across is half of a rectangle's width or of a tube's length. For the rest it is along their own X: a
	// unit vector, or for a cookie one over the tangent of the cone.
	Across  mgl32.Vec3
	Breadth float32 // Half of a rectangle's height, or a radius.

	IgnoredLayers uint32 // It neither lights a mesh that is on no others, nor is stopped by one.
	InverseRange2 float32
	_             [2]uint32
}

// The shapes of a light. The flat ones come last.
const (
	ShapePoint     = 0
	ShapeSphere    = 1
	ShapeTube      = 2
	ShapeRectangle = 3
	ShapeDisc      = 4
)

// ShapedConstant is the specialisation constant of the shaders for a scene in which some light has a shape or a pattern.
const ShapedConstant = 9

// The size of a profile's texture. Its rows are half a degree apart, from the axis to its opposite, and its
// columns 2.5°. So the angles at which luminaires are measured are among them.
const (
	ProfileColumns = 144
	ProfileRows    = 361
)
