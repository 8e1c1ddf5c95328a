package translucency

// MostLayers is how many a pixel can have. RunLength is the most triangles, lines or points in a Run.
const (
	MostLayers = 32
	RunLength  = 32
)

// The times that translucent surfaces are rasterised. The first is enough if no pixel has more than its even share of the pool.
const (
	StepCount  = 0 // Each pixel counts its fragments, and stores as many as that share.
	StepSelect = 1 // A pixel that has no room for them all finds the depth of the nearest that it must leave out.
	StepStore  = 2
	Steps      = 3
)

// Run is some consecutive triangles, lines or points of one instance.
type Run struct {
	Group, FirstIndex, Count uint32
	Hidden                   int32 // 1 if clockwise triangles are not drawn, -1 if the others are not, or 0.
}

// CollectDraw is the push constants of the hardware's draws.
type CollectDraw struct {
	Step, Corners uint32
}

// Totals is what the pixels together ask of the pool, and get.
type Totals struct {
	EvenShare uint32 // The CPU gives it.
	// Uneven is 1 if some pixel has more, and Overflows if some pixel has more than it can be given.
	Uneven, Overflows, Allotted uint32
	// SpansWith counts the spans of pixels that take turns in the pool, by their longest list less one. The last has the longer too.
	SpansWith [MostLayers]uint32
}
