package scene

import "github.com/go-gl/mathgl/mgl32"

// Fog fills the world, and scatters the light that crosses it. The zero Fog is clear air.
type Fog struct {
	// Density is the extinction coefficient, in 1/m: d metres let exp(-Density × d) of the light through.
	Density float32
	// Height is the Y up to which it has that density. Above, it thins by a factor of e in each
	// Falloff metres. A zero Falloff means the same density everywhere.
	Height, Falloff float32
	// Color is the share of the light that it stops which is scattered, and not absorbed. Zero means white.
	Color mgl32.Vec3
	// Anisotropy is Henyey and Greenstein's g, from -0.95 to 0.95, for every [FogVolume] too.
	// Zero scatters evenly, and more makes a halo around lights.
	Anisotropy float32
}

// FogVolume is fog in a node's box, which runs from -0.5 to 0.5 on each axis. It adds to the scene's.
type FogVolume struct {
	// Density and Color are as in [Fog]. A zero Density means that there is no volume.
	Density float32
	Color   mgl32.Vec3
	// Round makes it the ellipsoid in the box, thinning from Density at its centre to nothing at its surface.
	Round bool
}
