package bounce

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
)

// The limits of bounced light.
const (
	MaxFlashlights = 4
	BounceSize     = 64 // The side of a map.
)

// Flashlight is a spot light that bounces, and the view of its reflective shadow map.
type Flashlight struct {
	WorldToClip mgl32.Mat4
	Light       spirv.Light
}

// MapDraw is the push constants with which a raster bin is drawn into the maps.
type MapDraw struct {
	Bin, BinStart uint32
}
