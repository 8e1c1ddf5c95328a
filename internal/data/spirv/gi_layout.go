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

// Shot is a camera that the radiance cache serves.
type Shot struct {
	// The length of a point's product with this is the size of the cells there.
	CellSize [3]mgl32.Vec4
	Clip     mgl32.Vec4 // As in Frame.
	// Owner is the view whose cells it uses. A cell may reach through a wall, and is lit on the side that is
	// seen. So a mirror shares those of the view that it serves, but views that may be in other rooms cannot.
	Owner         uint32
	IgnoredLayers uint32
	_, _          uint32
}

// Cache is the constants of the radiance cache, as one view has them.
type Cache struct {
	Shots [9]Shot // One for each of MaxViews, and one for the camera that a cut will go to.

	Buckets  uint32
	Stride   int32  // The pixels from one texel of the gather to the next.
	Clock    uint32 // Counts frames for noise, with or without TAA.
	ShotMask uint32 // The bits of a Normal that hold the shot of its ray.

	Shot uint32 // The view's.
	// Where the view's visits of each kind start.
	FirstVolumeVisit, FirstGatherVisit, FirstReflectedVisit uint32
}

// Visit is a point at which a ray met a surface.
type Visit struct {
	Position mgl32.Vec3
	Normal   uint32 // Octahedral, above the shot of the ray.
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
