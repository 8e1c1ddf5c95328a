package lightmap

import "github.com/go-gl/mathgl/mgl32"

// Sources is what shone when a scene was baked. A source's weight times the sum of its red, green
// and blue is its share of the baked light, on average over the lightmap and the probes.
type Sources struct {
	// Sky includes the environment's strength and rotation. A black one has a weight too.
	Sky       Sky
	SkyWeight float32
	// HoldsPanoramaSun says that the baked light has the direct light of a panorama's sun, and not only its bounces.
	HoldsPanoramaSun bool
	// EmissiveShare is that of all surfaces that give light.
	EmissiveShare float32
	// LightStrength multiplied the colour of each of Lights.
	LightStrength float32
	Lights        []Light
}

// Light is a stationary light, as it was baked.
type Light struct {
	Name string
	// Node is its scene.NodeID, or nil if the scene lacked it when the bake was applied.
	Node any
	// Color is in lux or candela.
	Color  mgl32.Vec3
	Weight float32

	Kind       uint32 // As lights.Form gives it.
	ToWorld    mgl32.Mat4
	OuterAngle float32
	// Channel, from 1, holds its shadows as far as Range.
	Channel uint32
	Range   float32
}

// Moved reports whether two transforms differ by more than another processor's rounding.
func Moved(a, b mgl32.Mat4) bool {
	for i := range 4 {
		if a.Col(i).Sub(b.Col(i)).Len() > 1e-4*a.Col(i).Len() {
			return true
		}
	}
	return false
}
