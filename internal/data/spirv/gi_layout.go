package spirv

import "github.com/go-gl/mathgl/mgl32"

// The shape of the radiance cache. A key has a checksum of its cell above the frames that it has left to
// live. A request has the life that it offers above the index of its Visit.
const (
	BucketKeys = 8
	LifeMask   = 255
	VisitBits  = 24
	// FullLife is what a ray from a surface in view offers. One from a cell offers that cell's, less LifePerBounce.
	FullLife      = 72
	LifePerBounce = 8
)

// Cache is the constants of the radiance cache.
type Cache struct {
	// The length of a point's product with one of these is the size of the cells there: for this shot, and for the next.
	CellSize [2][3]mgl32.Vec4

	Buckets uint32
	Stride  int32  // The pixels from one texel of the gather to the next.
	Clock   uint32 // Counts frames for noise, with or without TAA.
	_       uint32

	// Where the visits of each kind of ray start. Those of the cells come first.
	FirstScoutVisit, FirstVolumeVisit, FirstGatherVisit uint32
	_                                                   uint32
}

// Visit is a point at which a ray met a surface.
type Visit struct {
	Position mgl32.Vec3
	Normal   uint32 // Octahedral. Its lowest bit is 1 if the ray was of the next shot.
	Checksum uint32
	_        [3]uint32
}

// CacheCell is the light on the surfaces in a cube that face one way.
type CacheCell struct {
	// Light is the mean radiance that they see, in cd/m². It leaves out what comes straight from suns and lamps.
	Light mgl32.Vec3
	// Calm counts the updates since it was new or the light changed. It is 0 until it has any light.
	Calm float32
	// These are those of the visit from which it is sampled.
	Position mgl32.Vec3
	Normal   uint32
}

// Each kind of reflection has a visit for each tile of so many texels of the gather each way.
const (
	ReflectionKinds     = 4
	ReflectionVisitTile = 4
)

// VolumeSlices is the depth of the volume of indirect light.
const VolumeSlices = 20
