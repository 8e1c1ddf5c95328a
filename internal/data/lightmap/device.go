package lightmap

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"
)

// Point is a place on a surface, a little above it. In the air, its two normals are the same.
type Point struct {
	Position mgl32.Vec3
	// Normal is for shading, and Face is that of the triangle.
	Normal, Face mgl32.Vec3
}

// PathSets is how many sets of paths a point has. Their differences tell its noise.
const PathSets = 4

// PathSet is the means of a set.
type PathSet struct {
	Light mgl32.Vec3
	// Backs and Linings are the shares of first rays that met the back of a one-sided face, and of a double-sided one.
	Backs float32
	// Lean is how the light's luminance changes as the normal tilts.
	Lean    mgl32.Vec3
	Linings float32
}

// Gatherer traces whole paths through one scene, on a device.
type Gatherer interface {
	// Gather traces so many paths in each set of each point, and tells progress the share that is done.
	// The result is valid until the next call. It takes at most MostPoints.
	Gather(ctx context.Context, points []Point, paths int, seed uint32, progress func(float64)) ([][PathSets]PathSet, error)
	Close() error
}

// MostPoints keeps a dispatch short on a small GPU.
const MostPoints = 1 << 17

// Device hides the way to a Gatherer from the users of the packages that pass it on.
type Device struct {
	open func(world, settings any) (Gatherer, error)
}

// NewDevice takes a function of a *scene.Scene and a *settings.Settings, which this package cannot name.
func NewDevice(open func(world, settings any) (Gatherer, error)) *Device { return &Device{open} }

// Open returns nil for nil, and for the zero Device.
func (d *Device) Open(world, settings any) (Gatherer, error) {
	if d == nil || d.open == nil {
		return nil, nil
	}
	return d.open(world, settings)
}
