package offscreen

import "github.com/go-gl/mathgl/mgl32"

// Face is the side of a mirror's bounds that the camera sees.
type Face struct {
	Plane mgl32.Vec4 // It faces the camera.
	// A point's products with these run from -1 to 1 across it.
	Across    [2]mgl32.Vec4
	Thickness float32
	_, _, _   uint32
}
