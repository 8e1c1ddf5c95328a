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
	Channel      uint32     // That of its baked shadows, from 1.
	ChannelRange float32    // Past this, that channel may be another lamp's.
	ViewSphere   mgl32.Vec4 // The centre, in view space, and radius of all that it reaches.
	Extent       float32    // The radius of all that gives its light: in metres, or for a sun in radians.
	Caster       uint32     // 0 if it casts no shadow. Otherwise a number that stays its own from frame to frame.
	_            [2]uint32
}
