package spirv

import "github.com/go-gl/mathgl/mgl32"

// Where shaders find baked lighting. The G-buffer pass and translucency have no binding to spare,
// so it borrows two.
const (
	// MapLightmap stands in for a map that no material in the G-buffer has.
	MapLightmap = 10
	// BakedConstant is the specialisation constant of the shaders that a scene with a bake uses.
	BakedConstant = 7
	// InstancePlaceShift is where an instance's flags hold its place in the lightmap, from 1.
	InstancePlaceShift = 8
)

// BakeTable starts the buffer of materials. Rows of four words follow: one for each place in the
// lightmap, and two for each probe, as package lightmap has them.
type BakeTable struct {
	Origin     mgl32.Vec3
	Spacing    float32
	X, Y, Z    uint32 // The number of probes each way.
	FirstProbe uint32 // Its row.
}
