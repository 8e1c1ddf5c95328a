package scene

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
)

// LightKind is the shape of a light.
type LightKind uint8

// The kinds of light.
const (
	NoLight LightKind = iota
	Directional
	Point
	Spot
	Rectangle // Width by Height, along the node's X and Y. It shines from one side.
	Disc      // It has a Radius, and shines from one side.
	Sphere    // It has a Radius.
	Tube      // A Length along the node's Z, with a Radius and round ends.
)

// Light is a sun or a lamp. A directional light, a point and a spot are as in glTF. A light has no
// body: it shows in highlights, but no camera sees it, and it stops no other light.
//
// A rectangle or a disc gives π lumens for each candela, and a sphere 4π. A lamp shines out of a one-sided mesh
// whose box holds it, such as its bulb, except in the path tracer. One with no Range ends where it falls to 0.002
// lux, divided by the exposure if that is over 1. A cookie of over 2,048 texels on a side is scaled down.
type Light struct {
	Kind LightKind
	// Color tints the light. Zero means white until the node's light has been given a colour, and
	// black from then on, so that a light can fade out.
	Color mgl32.Vec3
	// Intensity is in lux for a directional light, and in candela for the others, where
	// they are brightest. So a size changes nothing that is far away.
	Intensity float32
	// DividedBy683 is set by a loader that has done so to the Intensity of a file from Blender. A
	// light-strength of 0.001464, which is meant to do the same, then leaves this light alone.
	DividedBy683 bool
	// Range is how far from its middle a lamp has faded out. Zero means where it is too faint to
	// see at the present exposure.
	Range float32
	// InnerAngle and OuterAngle are the degrees from a spot's axis at which it starts to
	// fade and is gone. A zero OuterAngle means 45. A rectangle or a disc that has an OuterAngle
	// fades in the same way, as seen from its middle.
	InnerAngle, OuterAngle float32
	// NoShadow lets the light shine through everything.
	NoShadow bool
	// Layers selects the meshes that it lights. It shines through the others. Zero means all.
	Layers LayerMask
	// Bounce makes what a spot shines on light its surroundings in turn, as for a flashlight.
	// The four most important such lights in a frame do. With the setting GI every light
	// bounces, and this counts only on baked surfaces.
	Bounce bool

	// These are the metres that its kind asks for, at least 0.1 mm. The node's scale leaves them
	// alone. A spot with a Radius is a sphere, and without one a point.
	Width, Height, Radius, Length float32
	// AngularDiameter is the degrees across a directional light, up to 30. Zero means the sun's 0.53.
	AngularDiameter float32
	// Cookie is an sRGB picture that a spot projects, with its top toward the node's +Y. Its colour
	// and alpha multiply the light. The cone, then of at most 85°, touches its four sides.
	Cookie *image.NRGBA
	// Profile shapes a spot's light in every direction, in place of its angles and its cookie.
	Profile *Profile
}

// Light returns a node's light as it shines: with its colour filled in, and with no intensity if
// that is black. It is zero if there is no such node.
func (s *Scene) Light(id NodeID) Light {
	if !s.has(id) {
		return Light{}
	}
	c := s.content(id.index)
	l := c.Light
	switch {
	case l.Kind == NoLight || l.Color != mgl32.Vec3{}:
	case c.tinted:
		l.Intensity = 0
	default:
		l.Color = mgl32.Vec3{1, 1, 1}
	}
	return l
}

// SetLight replaces only a node's light. The zero Light removes it. To change one field, start from
// the Light of [Scene.Node].
func (s *Scene) SetLight(id NodeID, l Light) error {
	if !s.has(id) {
		return ErrNoNode
	}
	c := s.content(id.index)
	if n := c.Node; n.Light != l {
		n.Light = l
		c.replace(n)
		s.markReplaced(id.index)
	}
	return nil
}

// Sun returns a node with a white directional light that shines along direction.
func Sun(direction mgl32.Vec3, lux float32) Node {
	return Node{
		Name:      "Sun",
		Transform: Camera{Target: direction}.View().Inv(),
		Light:     Light{Kind: Directional, Intensity: lux},
	}
}
