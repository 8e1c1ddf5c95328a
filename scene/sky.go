package scene

import "github.com/go-gl/mathgl/mgl32"

// Sky is the Earth's atmosphere, lit by one of the scene's suns. Move that, and the backdrop, the
// ambient light and the sun's own colour follow. The zero Sky is none.
//
// A value that is out of its range is clamped, and NaN counts as zero.
//
// Clouds are one flat layer, 2 km up, and cast no shadows of their own shape. No shadow falls on the air, so aerial
// perspective starts 100 m from the eye; use [Fog] for shafts of light. The camera's own height does not change the
// sky, and nor does the setting EnvironmentRotation.
type Sky struct {
	// Sun is a node with a directional light. Its lux and colour are those above the air, and the
	// sky's radiance is in proportion to them. For night, put it below the horizon.
	Sun NodeID
	// Haze multiplies the dust and droplets of a clear day, up to 30. Zero means 1.
	Haze float32
	// Clouds is the share of the sky that they cover. From 0.5 to 1 they hide the sun by degrees.
	Clouds float32
	// CloudOffset is how far they have drifted along X and Z, in metres.
	CloudOffset mgl32.Vec2
	// Ground is the albedo of the land around the scene. Zero means a dull brown.
	Ground mgl32.Vec3
	// Altitude is that of the scene's Y = 0 above that land, up to 10,000 metres.
	Altitude float32
	// NightGlow multiplies the light of the stars and the night sky, up to 10,000. Zero means 1.
	NightGlow float32
	// NoAerialPerspective keeps the air from veiling distant surfaces, as for a scene that is not in metres.
	NoAerialPerspective bool
}
