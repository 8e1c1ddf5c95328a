package gi

import "github.com/go-gl/mathgl/mgl32"

// The kinds of point from which rays start.
const (
	FromCells  = 0
	FromScouts = 1 // A camera that is not drawn from yet. Its rays only make cells.
	FromVolume = 2
	FromPixels = 3
)

// Where a cell learns how the light has changed: nowhere, in the only view's image of that, or in a list that each view fills.
const (
	TrendNone   = 0
	TrendOfView = 1
	TrendByCell = 2
)

// The sizes of work groups that other shaders must know of.
const (
	// UpdateGroup is the slots among which the live cells are moved to the front of their list.
	UpdateGroup = 256
	// TrendTile is the texels each way whose change is measured together.
	TrendTile = 16
	// TurnTile is the texels each way that four work groups share while rays are shed.
	TurnTile = 16
)

// Tracing is the push constants of trace.comp.
type Tracing struct {
	// A scout's ray is the product of these with its place on the screen, from -1 to 1, and then 0 and 1.
	ScoutOrigin, ScoutDirection [3]mgl32.Vec4

	Grid            [2]int32 // Of the scouts, or of the volume's columns.
	Kind            uint32
	Clock           uint32 // Unlike the cache's, it counts the rounds of settling.
	Shot            uint32 // Of the scouts.
	Samples         uint32 // Of each cell, or of each froxel.
	FirstScoutVisit uint32
	Shed            float32 // At 1, only one texel in four has a ray.
}

// CacheUpdate is the push constants of update.comp.
type CacheUpdate struct {
	Shift       mgl32.Vec3 // Takes the last frame's positions to this one's space.
	CellSamples uint32     // Those that the last trace took.
	MostCalm    float32
	Reset       uint32 // 1 empties the cache.
	Trend       uint32 // Where the last frame left one.
	Clock       uint32
}
