package spirv

import "github.com/go-gl/mathgl/mgl32"

// The shelter's shape, as package wind has it.
const (
	ShelterSide     = 256
	ShelterHeadings = 8
)

// Wind is package wind's Field, and the Grid of its shelter.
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
