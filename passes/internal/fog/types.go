package fog

import (
	"github.com/go-gl/mathgl/mgl32"
)

// MaxVolumes is the most that may be in view.
const MaxVolumes = 64

// Air is the fog that fills the world, as package scene has it.
type Air struct {
	Color                       mgl32.Vec3
	Density                     float32
	Height, Falloff, Anisotropy float32
	Volumes                     uint32 // The number in view.
	Continues                   uint32 // 1 if the last frame left a history.
	_, _, _                     uint32
}

// Volume is a box of fog.
type Volume struct {
	WorldToBox [3]mgl32.Vec4
	Color      mgl32.Vec3
	Density    float32
	Round      uint32 // 1 for the ellipsoid in the box.
	_, _, _    uint32
}
