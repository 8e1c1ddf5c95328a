package spirv

import "github.com/go-gl/mathgl/mgl32"

// Appearance is what a host has set on an instance. That of instance 0 is the default, and stands for all past the table's end.
type Appearance struct {
	Tint       mgl32.Vec3
	Flags      uint32
	Parameters mgl32.Vec4
	Outline    uint32 // In sRGB, as 0xAABBGGRR. It is 0 for none.
	Instance   uint32 // Only in a list of changes.
	// Override is for rays, whose trees hold another material. It is 0 for none. Otherwise it has one more than
	// the material's index, from OverrideShift on, and below that the flags of its batches.
	Override uint32
	_        uint32
}

// OverrideShift is where an Override holds its material.
const OverrideShift = 8

// The flags of an appearance. The lowest byte has its layers, and the next those in which it casts shadows.
const (
	AllLayers            = 255
	CastingShift         = 8
	AppearanceUnshadowed = 1 << 16
	DefaultAppearance    = 257 // It is on the first layer, and casts.
)

// PickedPoint is a pixel that the host has asked about, and what is there.
type PickedPoint struct {
	Origin      mgl32.Vec3 // The pixel's ray advances from here by Step, for each metre from the camera's plane.
	Best        uint32     // A score, and below it an instance.
	Step        mgl32.Vec3
	Distance    float32
	Pixel       [2]int32
	Translucent uint32 // If 1, such surfaces count.
	_           uint32
}
