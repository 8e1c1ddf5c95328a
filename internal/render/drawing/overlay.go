package drawing

import (
	"image"

	"github.com/keel/keel/internal/render/hud"
)

// UI is the host's lists, checked and joined into one. Its texture coordinates run from 0 to 1.
type UI struct {
	Vertices []hud.Vertex
	Indices  []uint32
	Draws    []UIDraw
}

// UIDraw is a run of a UI's indices.
type UIDraw struct {
	// Clip is no larger than the triangles.
	Clip         image.Rectangle
	Texture      *image.NRGBA
	Nearest      bool
	First, Count int
}
