package lights

import "github.com/keel/keel/scene"

// LumensPerWatt is the factor by which Blender's Standard mode multiplies lights, and not emissives.
const LumensPerWatt = 683

// BeforeStrength returns the light that the setting light-strength is to multiply. Where both the
// loader and that setting divide by LumensPerWatt, only the setting does.
func BeforeStrength(l scene.Light, strength float32) scene.Light {
	if product := strength * LumensPerWatt; l.DividedBy683 && product > 0.995 && product < 1.005 {
		l.Intensity, l.DividedBy683 = l.Intensity*LumensPerWatt, false
	}
	return l
}
