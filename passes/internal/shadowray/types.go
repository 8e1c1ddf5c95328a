package shadowray

// Tracing is the push constants of the shaders that trace.
type Tracing struct {
	Clock uint32 // Counts frames for noise, with or without TAA.
	// A pixel that so many lamps reach has a ray for each. With more, it has so many Rays.
	ExactLamps, Rays uint32
	SunRay           uint32 // The flags of a ray toward a sun.
	Flags            uint32
	Lift             float32 // In pixels: how far the triangles that were drawn may be from those that are traced.
	Ceiling          float32 // The height of the scene's top.
	Memory           float32 // The frames that a mean may remember, or 0 if there is no history.
	Span             float32 // The scene's diameter.
	Swayed           float32 // With MapsAlone: about how far things are drawn from where rays meet them.
	Shed             float32 // The share of the tiles in which 2×2 pixels of one surface take turns.
}

// The flags of Tracing.
const (
	TreesIncomplete = 1 << 0
	SomeOneSided    = 1 << 1 // A lamp's map may lack a surface that stops rays.
	SceneChanges    = 1 << 2
	OfFrontLayer    = 1 << 3 // The receivers are the nearest translucent surfaces, and not the G-buffer's.
	MapsAlone       = 1 << 4 // Some things sway that rays meet at rest, so rays serve only where there is no map.
	SwayingShares   = 1 << 5 // Where those have no map, 2×2 pixels of them share a ray toward each sun.
)

// RayPixel is one that needs a ray toward a sun.
type RayPixel struct {
	Pixel uint32 // Its column, and in the high half its row.
	Rest  uint32 // The verdict of the cascades, and above two bits the pixels that share its ray.
}

// SeenWords holds the bits of the lamps that were seen in a tile.
const SeenWords = 32

// LongestMemory is the most frames that a ratio's history can count.
const LongestMemory = 63
