package taa

import "github.com/go-gl/mathgl/mgl32"

// CellSize is the side of the squares of the scene's pixels, each of which may hold a Highlight.
const CellSize = 4

// Highlight is a bright spot so small that some frames' samples miss it.
type Highlight struct {
	Position mgl32.Vec2 // In output pixels.
	Hits     float32    // The frames that found it, up to a limit. With 0, the cell is empty.
	Missed   float32    // The frames since the last of those.

	// These three are means over its hits.
	Light mgl32.Vec3 // The pre-exposed radiance that it adds, times the area in output pixels.
	Area  float32
	Gap   float32 // The frames from one to the next.

	Distance float32    // From the camera's plane.
	Drift    mgl32.Vec2 // Its motion, less the camera's share.

	// These two are of its last hit.
	Surround mgl32.Vec3 // The brightest of the ring of samples around it.
	Peak     uint32     // Its brightest sample's x, and y in the high half.
}

// EarlierCamera is that of the frame before the last. With the last one's, it tells how the camera has changed its pace.
type EarlierCamera struct {
	ViewToClip mgl32.Mat4 // From this frame's view.
}
