package translucency

// MostLayers is how many a pixel can have. RunLength is the most triangles, lines or points in a Run.
const (
	MostLayers = 32
	RunLength  = 32
)

// The three times that translucent surfaces are rasterised.
const (
	StepCount  = 0 // Each pixel counts its fragments.
	StepSelect = 1 // A pixel that has no room for them all finds the depth of the nearest that it must leave out.
	StepStore  = 2
	Steps      = 3
)

// Run is some consecutive triangles, lines or points of one instance.
type Run struct {
	Group, FirstIndex, Count uint32
	Hidden                   int32 // 1 if clockwise triangles are not drawn, -1 if the others are not, or 0.
}

// Collecting is the push constants of the hardware's draws.
type Collecting struct {
	Step, Corners uint32
}

// Totals is what the pixels together ask of the pool, and get.
type Totals struct {
	Allotted, Overflows uint32
	PixelsWith          [MostLayers]uint32 // By their count of fragments less one. The last has all with more too.
}
