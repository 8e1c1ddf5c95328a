package scene

import "github.com/keel/keel/internal/data/photometry"

// Profile is how bright a luminaire is in each direction. It never changes, and lights may share
// one. Package asset/ies reads one from a file.
type Profile photometry.Table

// NewProfile tabulates a luminaire's candela. Vertical is the degrees from the light's axis, up to
// 180. Horizontal is those around it, up to 360: 0 is the node's +X, and 90 its +Y.
func NewProfile(candela func(vertical, horizontal float32) float32) *Profile {
	return (*Profile)(photometry.New(candela))
}

// Peak returns the candela in the brightest direction. As a light's Intensity, it makes the light
// as bright as the luminaire.
func (p *Profile) Peak() float32 { return (*photometry.Table)(p).Peak() }
