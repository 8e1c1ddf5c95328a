// Package atmosphere is the physical sky of Hillaire (2020) in float64. It gives the shaders of
// passes/internal/sky their constants and the sun its colour, and it draws the sky for the bakers.
//
// Lengths are in kilometres, and light is that under a sun of 1 lux.
package atmosphere

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
)

// vec is a direction or a colour.
type vec = vecmath.Vec[float64]

const (
	planetRadius     = spirv.PlanetRadius / 1000.0
	atmosphereHeight = spirv.AtmosphereHeight / 1000.0
	cloudHeight      = spirv.CloudHeight / 1000.0
	mieAlbedo        = spirv.MieAlbedoPercent / 100.0
	mieAnisotropy    = spirv.MieAnisotropyPercent / 100.0
	// lowest keeps the eye above the ground, which also softens the horizon.
	lowest = 0.1
)

var (
	// These are for about 630, 550 and 450 nm. At the usual 680, ozone lets red through, and twilight is magenta.
	rayleigh = vec{X: 7.6e-3, Y: 13.558e-3, Z: 30.3e-3}
	ozone    = vec{X: 2e-3, Y: 1.8e-3, Z: 0.11e-3}
	// clearMie is an optical depth of 0.05 overhead, and a visibility of about 70 km.
	clearMie = vec{X: 0.036, Y: 0.042, Z: 0.05}
	// glow is about that under a full moon. The highest automatic exposure still shows it as dark.
	glow = vec{X: 4e-7, Y: 7e-7, Z: 15e-7}
)

// Sky is the state of one. Every value must be finite, and in the range that scene.Sky gives.
type Sky struct {
	ToSun, Ground           mgl32.Vec3
	Haze, Clouds, NightGlow float32
	// SunRadius is in radians.
	SunRadius float32
	// These two are in metres.
	Altitude    float32
	CloudOffset mgl32.Vec2
}

func (s *Sky) height() float64 { return lowest + float64(s.Altitude)/1000 }
func (s *Sky) mie() vec        { return clearMie.Mul(float64(s.Haze)) }
func (s *Sky) glow() vec       { return glow.Mul(float64(s.NightGlow)) }

// Sunlight returns the share of the sun's light that reaches the scene.
func (s *Sky) Sunlight() mgl32.Vec3 {
	return s.sunlightAt(s.height(), float64(s.ToSun.Y())).Mul(1 - s.overcast()).Vec3()
}

// Constants leaves out what depends on the sun's lux.
func (s *Sky) Constants() spirv.Sky {
	x, z := s.cloudOffset()
	return spirv.Sky{
		Present: 1, ToSun: s.ToSun, SunRadius: s.SunRadius, Height: float32(s.height()), Ground: s.Ground, Glow: s.glow().Vec3(),
		Rayleigh: rayleigh.Vec3(), Mie: s.mie().Vec3(), Ozone: ozone.Vec3(),
		Overcast: float32(s.overcast()), CloudThreshold: float32(s.cloudThreshold()), CloudCell: cloudCell, CloudOffset: mgl32.Vec2{float32(x), float32(z)},
	}
}

// densitiesAt returns those of air, haze and ozone, as shares of their greatest.
func densitiesAt(height float64) vec {
	metres := 1000 * max(height, 0)
	return vec{
		X: math.Exp(-metres / spirv.RayleighHeight), Y: math.Exp(-metres / spirv.MieHeight),
		Z: max(1-math.Abs(metres-spirv.OzoneHeight)/spirv.OzoneHalfWidth, 0),
	}
}

// extinction takes densities, or their sums along a ray.
func (s *Sky) extinction(densities vec) vec {
	return rayleigh.Mul(densities.X).Add(s.mie().Mul(densities.Y)).Add(ozone.Mul(densities.Z))
}

func transmittance(depth vec) vec {
	return vec{X: math.Exp(-depth.X), Y: math.Exp(-depth.Y), Z: math.Exp(-depth.Z)}
}

// sunlightAt is the share of the sun that reaches a height, given the sine of its elevation there.
func (s *Sky) sunlightAt(height, sine float64) vec {
	risen := smoothstep(-1, 1, (sine-horizonAt(height))/max(float64(s.SunRadius), 1e-9))
	if risen == 0 {
		return vec{}
	}
	return transmittance(s.extinction(columnsToSpace(height, sine))).Mul(risen)
}

func rayleighPhase(cos float64) float64 { return 3 / (16 * math.Pi) * (1 + cos*cos) }

func henyeyGreenstein(g, cos float64) float64 {
	return (1 - g*g) / (4 * math.Pi * math.Pow(1+g*g-2*g*cos, 1.5))
}

func smoothstep(from, to, x float64) float64 {
	t := min(max((x-from)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}

func grey(x float64) vec { return vec{X: x, Y: x, Z: x} }

func over(a, b vec) vec { return vec{X: a.X / b.X, Y: a.Y / b.Y, Z: a.Z / b.Z} }
