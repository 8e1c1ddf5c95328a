package ui

import (
	"github.com/go-gl/mathgl/mgl32"
)

// Vertex is a corner of a triangle of the UI.
type Vertex struct {
	X, Y, U, V float32 // In pixels of the output, and the texture's coordinates.
	Color      uint32
}

// DrawCommand is the push constants of a run of UI triangles.
type DrawCommand struct {
	Viewport, Clip [4]int32   // Left, top, right and bottom.
	ToTexels       mgl32.Vec2 // Not zero if the texture is the font's coverage.
	_              [2]int32
}

// Line is a debug line.
type Line struct {
	From  mgl32.Vec3
	Color uint32
	To    mgl32.Vec3
	Width float32 // In output pixels. It is negative if nothing hides the line.

	Origin mgl32.Vec3 // The point of the world that its ends are measured from.
	_      uint32
}
