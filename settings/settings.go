// Package settings holds every choice that a user of the renderer can make.
//
// A program starts from a preset and changes fields. Flags, files, menus and the
// documentation go by name instead, through [All], [Settings.Get] and [Settings.Set],
// which all read one table.
package settings

//go:generate go run ../tools/settingsgen
//go:generate go test -run TestEveryValueInTheTableIsAccepted|TestDocsAreCurrent -update

// Quality is a step on the ladder from cheap to costly.
type Quality int

// The quality levels, from the cheapest.
const (
	Low Quality = iota
	Medium
	High
	Ultra
)

// Geometry is a way to rasterise triangles. All give the same picture.
type Geometry int

// The ways to rasterise.
const (
	// AutoGeometry is whichever of the others is faster on the device.
	AutoGeometry Geometry = iota
	// RasterGeometry uses the GPU's own rasteriser.
	RasterGeometry
	// ComputeGeometry uses compute shaders, and needs 64-bit atomics.
	ComputeGeometry
	// HybridGeometry is compute for the camera, and the GPU's rasteriser for shadow maps.
	HybridGeometry
)

// LUTOutput is what a LUT that takes log gives.
type LUTOutput int

// The outputs.
const (
	// AutoLUTOutput is whichever of the others the LUT's contrast suggests.
	AutoLUTOutput LUTOutput = iota
	// DisplayLUTOutput is a finished picture, so the LUT takes the tone map's place.
	DisplayLUTOutput
	// LogLUTOutput is the encoding that the LUT took, so the tone map follows it.
	LogLUTOutput
)

// Preview is a way to inspect the HDR picture, on an SDR or an HDR screen.
type Preview int

// The previews.
const (
	// NoPreview shows the picture itself.
	NoPreview Preview = iota
	// SplitPreview shows LDR left of a divider, and HDR right of it.
	SplitPreview
	// SweepPreview brings the HDR picture down into an SDR screen's range.
	SweepPreview
	// FalseColorPreview shows its luminance in nits, with a legend.
	FalseColorPreview
	// WarningsPreview marks what LDR clips, what reaches the peak, and what is out of gamut.
	WarningsPreview
	// CalibrationPreview shows patches by which to find a display's peak and paper white.
	CalibrationPreview
)
