package spirv

import "github.com/go-gl/mathgl/mgl32"

// The shelter's shape, as package windfield has it.
const (
	ShelterSide     = 256
	ShelterHeadings = 8
)

// Wind is package windfield's Field, and the Grid of its shelter.
type Wind struct {
	Velocity          mgl32.Vec3
	Gusts             float32
	Aside             mgl32.Vec3
	Turn              float32
	Phase, PerX, PerZ mgl32.Vec4
	Corner            mgl32.Vec2
	CellsPerMetre     float32
	Fade              float32
	Top               float32
	Heading           uint32
	Stillest          float32
	_                 int32
}

// SwayJob is the vertices of one part of one instance, and how the wind moves them.
type SwayJob struct {
	ToWorld, FromWorld          [3]mgl32.Vec4
	Bend, Height, Flutter, Root float32
	FirstThread, Target         uint32
	Ground                      float32 // The height from which it bends.
	_                           int32
}

// How particles are sorted into tiles.
const (
	ParticleTileSize = 16
	SpriteBits       = 20 // A key is a depth, and then this many bits of a sprite's index.
	BinningGroups    = 512
)

// ParticleLook is how a run of sprites is shaded.
type ParticleLook struct {
	FirstSprite           uint32
	Glow, Hides, Softness float32
}

// Splat is a sprite on the screen, and lit.
type Splat struct {
	Head, Tail mgl32.Vec2 // In the output's pixels.
	Color      mgl32.Vec4 // Pre-exposed and premultiplied, at its middle.
	Distances  mgl32.Vec2 // Of its head and tail.
	Radius     float32    // 0 if it is not seen.
	Hardness   float32    // One over its softness.
}

// ParticleTile is where a tile's keys are.
type ParticleTile struct {
	Count, First, Filled uint32
}

// The limits of fog.
const (
	FogSlices     = 64
	MaxFogVolumes = 64
)

// FogVolume is a box of fog.
type FogVolume struct {
	WorldToBox [3]mgl32.Vec4
	Color      mgl32.Vec3
	Density    float32
	Round      uint32 // 1 for the ellipsoid in the box.
	_, _, _    uint32
}

// How a flashlight's bounce is divided.
const (
	BounceSize    = 64 // The side of its map.
	BounceBlocks  = 64
	VirtualLights = 68      // For each quadrant of the map: its own, and those of its blocks.
	BounceCutout  = 1 << 16 // Joins a bin's flags.
)

// BounceDraw is the push constants with which a bin is drawn into the maps.
type BounceDraw struct {
	FirstGroup, Groups, Material, Flags uint32
}

// VirtualLight is a disc that gives off what a patch of surface reflects.
type VirtualLight struct {
	Position mgl32.Vec3
	Spread   float32    // The square of its radius.
	Normal   mgl32.Vec3 // A mean, which is shorter where the patch is not flat.
	_        uint32
	Flux     mgl32.Vec3 // In lumens.
	_        uint32
}
