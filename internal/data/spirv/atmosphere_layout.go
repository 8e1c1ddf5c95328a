package spirv

import "github.com/go-gl/mathgl/mgl32"

// The planet and its air, in metres.
const (
	PlanetRadius     = 6360000
	AtmosphereHeight = 100000
	RayleighHeight   = 8000 // Over this, the air thins by a factor of e.
	MieHeight        = 1200 // The same for haze.
	OzoneHeight      = 25000
	OzoneHalfWidth   = 15000
	CloudHeight      = 2000 // Above the scene.
)

// How haze scatters.
const (
	MieAlbedoPercent     = 90
	MieAnisotropyPercent = 76
)

// CloudPeriod is the number of cells after which the clouds' noise repeats.
const CloudPeriod = 256

// SkyGain multiplies the sky's radiance under a sun of 1 lux, so that half floats hold its night.
const SkyGain = 4096

// Sky is the physical sky. Its lengths are in kilometres, and its coefficients those at the ground.
type Sky struct {
	ToSun          mgl32.Vec3
	Present        uint32
	Rayleigh       mgl32.Vec3
	Height         float32    // That of the scene.
	Mie            mgl32.Vec3 // Extinction.
	Overcast       float32    // The share of the sun that clouds hide.
	Ozone          mgl32.Vec3 // Absorption, where it is densest.
	CloudThreshold float32    // There is cloud where its noise exceeds this.
	Ground         mgl32.Vec3
	CloudCell      float32    // The side of a cell of that noise.
	Glow           mgl32.Vec3 // The night's radiance, for each lux.
	SunRadius      float32
	Sunlight       mgl32.Vec3 // The lux that reach the scene's air.
	Aerial         uint32
	CloudOffset    mgl32.Vec2 // In cells.
	_              [2]uint32
}
