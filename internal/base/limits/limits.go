// Package limits holds the sizes past which input is refused. The table in docs/reference/formats.md
// states them, and a test keeps the two alike.
package limits

import "fmt"

// The bytes of a file.
const (
	FileBytes   = 4 << 30   // All that glTF's 32-bit offsets can address.
	TableBytes  = 512 << 20 // Of text that a program writes: .cube, CSV and reports.
	CacheBytes  = 1 << 30   // Of a geometry cache, inflated.
	TOMLBytes   = 16 << 20
	ShaderBytes = 4 << 20 // Of GLSL, with all that it includes.
)

// TOMLDepth is how far lists, tables and dotted keys may nest.
const TOMLDepth = 64

// Pictures.
const (
	ImageSide          = 16384
	ModelImageBytes    = 8 << 30  // Of all of a model's images, decoded.
	DeferredImageBytes = 64 << 30 // The same, of those that are decoded only as they are drawn.
	PanoramaPixels     = 1 << 28  // Twice a 16k panorama.
	PanoramaSide       = 1 << 17
	OutputSide         = 16384
	VideoSide          = 8192 // Of one that is played.
)

// The contents of a model or a stage.
const (
	Vertices  = 1 << 27 // Of one primitive: they fill the largest storage buffer.
	Nodes     = 1 << 22 // As many as the renderer can number.
	NodeDepth = 1 << 16
	Lights    = 1 << 16
)

// Honest models grow when decoded: quantised vertices widen, flat normals unshare them, and
// sparse morph targets fill with zeros. A model may take FreeBytes, and Growth times its files' bytes.
const (
	FreeBytes = 256 << 20
	Growth    = 128
	// DracoDensity is the bytes that one of Draco's counts as: it can hold a triangle in less than one.
	DracoDensity = 8
)

// The entries along each axis of a colour table.
const (
	CurveSize = 65536
	CubeSize  = 160 // 47 MiB, well within the smallest storage buffer that Vulkan allows.
)

// An IES profile, and its angles each way.
const (
	ProfileBytes  = 16 << 20
	ProfileAngles = 4096
)

// SoundSamples bounds a line of dialog, at the rate that it is cooked to.
const SoundSamples = 1 << 27

// Bytes words one of the limits that are in bytes.
func Bytes(n int64) string {
	if n >= 1<<30 {
		return fmt.Sprint(n>>30, " GiB")
	}
	return fmt.Sprint(n>>20, " MiB")
}
