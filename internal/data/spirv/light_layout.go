package spirv

import (
	"github.com/go-gl/mathgl/mgl32"
)

// The limits of a frame.
const (
	MaxLights   = 4096 + 32 // Past it, the least important are dropped.
	MaxDecals   = 1024
	MaxCapsules = 256
	FogSlices   = 64
)

// ShadowView is one map in the shadow atlas.
type ShadowView struct {
	WorldToClip mgl32.Mat4
	Window      mgl32.Vec4 // The part that was drawn: left, top, right and bottom.
	Origin      mgl32.Vec2 // In texels of the atlas, like that.
	Size        float32
	Texel       float32 // A texel's width in the world, at a distance of 1.
	Reach       float32 // For a cascade: the distance in front of the camera up to which it serves.
	Margin      float32 // How many texels past those that the view reads were drawn too.
	_           [2]uint32
}

// UnmappedCells is the side of the grid over a map, which has a bit wherever it lacks a caster. A row is a word.
const UnmappedCells = 32

// ShadowSlices is the depth of each part of the volume of shadows.
const ShadowSlices = 32

// RatioScale multiplies traced shadows as they are stored, so that a half float holds a dim lamp's share.
const RatioScale = 1024

// CascadeBlendPercent is the part of a cascade's reach over which it dissolves into the next.
const CascadeBlendPercent = 10

// Capsule is a segment with a radius.
type Capsule struct {
	A         mgl32.Vec3
	Radius    float32
	B         mgl32.Vec3
	BlocksSun float32 // 1 if it stands in for its object in the sun's shadows, or 0.
}

// How a flashlight's bounce is divided.
const (
	BounceBlocks  = 64
	VirtualLights = 68 // For each quadrant of the map: its own, and those of its blocks.
)

// VirtualLight is a disc that gives off what a patch of surface reflects.
type VirtualLight struct {
	Position mgl32.Vec3
	Spread   float32    // The square of its radius.
	Normal   mgl32.Vec3 // A mean, which is shorter where the patch is not flat.
	Range    float32
	Flux     mgl32.Vec3 // In lumens.
	_        uint32
}

// MaxProbes is the most that light a view at once.
const MaxProbes = 64

// Probe is a box with its own picture of the surroundings.
type Probe struct {
	WorldToBox              [3]mgl32.Vec4 // The box runs from -0.5 to 0.5.
	Center                  mgl32.Vec3
	Weight                  float32
	Fade                    mgl32.Vec3 // How fast its weight falls outside the box, along each of its axes.
	LastLevel               float32    // That of Prefiltered.
	Prefiltered, Irradiance uint32     // Its cubes, among the textures.
	_                       [2]uint32
}

// Environment says how the maps of the sky and of the probes are read.
type Environment struct {
	Tint       mgl32.Vec3 // Multiplies the sky's texels.
	ProbeCount uint32
	Turn       mgl32.Vec2 // The cosine and sine of the sky's rotation about +Y.
	_          [2]uint32
	SunTint    mgl32.Vec3 // Multiplies the backdrop's alpha.
	_          uint32
	Sky        Sky
	Probes     [MaxProbes]Probe // Smallest first.
}
