package particle

import (
	"github.com/go-gl/mathgl/mgl32"
)

// How particles are sorted into tiles.
const (
	ParticleTileSize = 16
	SpriteBits       = 20 // A key is a depth, and then this many bits of a sprite's index.
	BinningGroups    = 512
)

// Look is how a run of sprites is shaded.
type Look struct {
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

// TileBin is where a tile's keys are.
type TileBin struct {
	Count, First, Filled uint32
}
