package lights

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/atmosphere"
	"github.com/keel/keel/scene"
)

// Sky is a scene's physical sky, with every value in its range.
type Sky struct {
	atmosphere.Sky
	// Lux is its sun's, above the air. It is black if that does not shine.
	Lux mgl32.Vec3
}

var dullBrown = mgl32.Vec3{0.17, 0.14, 0.11}

// HasSky reports whether an environment shows a physical sky.
func HasSky(e *scene.Environment) bool { return e.Panorama == nil && e.Sky != scene.Sky{} }

// SkyOf takes a scene that has one.
func SkyOf(world *scene.Scene) Sky {
	source := &world.Environment.Sky
	s := Sky{Sky: atmosphere.Sky{
		ToSun: mgl32.Vec3{0, 1, 0}, SunRadius: SunRadius, Haze: vecmath.ClampOrZero(orOne(source.Haze), 0, 30), Clouds: vecmath.Saturate(source.Clouds),
		NightGlow: vecmath.ClampOrZero(orOne(source.NightGlow), 0, 10000), Altitude: vecmath.ClampOrZero(source.Altitude, 0, 10000),
		CloudOffset: mgl32.Vec2{vecmath.ClampOrZero(source.CloudOffset[0], -1e12, 1e12), vecmath.ClampOrZero(source.CloudOffset[1], -1e12, 1e12)},
	}}
	for c, albedo := range cmp.Or(source.Ground, dullBrown) {
		s.Ground[c] = vecmath.Saturate(albedo)
	}
	if sun := world.Light(source.Sun); sun.Kind == scene.Directional && !world.Inherited(source.Sun).Hidden {
		if placed, sound := Place(sun, world.World(source.Sun)); sound && vecmath.Finite(placed.Strength()) {
			s.ToSun, s.SunRadius = placed.Direction.Mul(-1), vecmath.ClampOrZero(placed.Extent, 1e-5, 0.5)
			for c, lux := range placed.Color {
				s.Lux[c] = max(lux, 0)
			}
		}
	}
	return s
}

// ThroughAir returns a node's light as it reaches the scene. That differs only for the sky's sun.
func ThroughAir(world *scene.Scene, id scene.NodeID, light scene.Light) scene.Light {
	if e := &world.Environment; id != e.Sky.Sun || !HasSky(e) || light.Kind != scene.Directional {
		return light
	}
	sky := SkyOf(world)
	light.Color = cmp.Or(light.Color, mgl32.Vec3{1, 1, 1})
	for c, share := range sky.Sunlight() {
		light.Color[c] *= share
	}
	if light.Color == (mgl32.Vec3{}) { // That would mean white.
		light.Intensity = 0
	}
	return light
}

func orOne(x float32) float32 {
	if x == 0 || x != x {
		return 1
	}
	return x
}
