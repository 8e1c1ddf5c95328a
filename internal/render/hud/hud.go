// Package hud paints rectangles and text in the built-in font, and with those a panel of frame
// statistics. Once warm, it allocates nothing.
package hud

import (
	"image"
	"slices"
	"strings"

	"github.com/keel/keel/internal/base/vecmath"
)

// Pass is the GPU time of one pass. Passes whose names agree up to the first hyphen
// are shown as one.
type Pass struct {
	Name  string
	Async bool
	MS    float32
}

// Frame is the statistics of one finished frame. A BudgetMS of zero means that there is none.
type Frame struct {
	GPUMS, CPUMS, BudgetMS, Scale, Shed float32
	SceneWidth, SceneHeight             int
	Overloaded                          bool
	// Occluded is how many of the Instances were hidden by others.
	Instances, Occluded int
	Passes              []Pass
	// Signal and Sync say what a window is being sent, and when. They are empty without one.
	Signal, Sync string
}

// HUD remembers the latest frames. The zero value is ready to use.
type HUD struct {
	latest  Frame // Without its passes.
	history [historyFrames]point
	frames  int // Ever added.
	groups  []group
	canvas  Canvas
}

const (
	historyFrames = 144
	maxGroups     = 20
	// A pass that runs only now and then, such as a cached shadow map, keeps its row
	// for this long, so that the rows below do not jump.
	lingerFrames = historyFrames
	// Pass times are smoothed by this share each frame, so that they can be read.
	passSmoothing = 0.125
)

// A point is what the graphs keep of a frame.
type point struct {
	gpuMS, cpuMS, scale, occluded float32
	missed                        bool
}

// A group is one row of the list of passes.
type group struct {
	name     string
	async    bool    // Whether any of its passes is.
	ms       float32 // Smoothed.
	frameMS  float32 // In the latest frame.
	first    int     // The frame in which it appeared.
	lastSeen int
}

// Add records a frame, and keeps no reference to its slice of passes.
func (h *HUD) Add(f Frame) {
	f.GPUMS, f.CPUMS, f.BudgetMS, f.Scale = sane(f.GPUMS), sane(f.CPUMS), sane(f.BudgetMS), min(sane(f.Scale), 1)
	h.history[h.frames%historyFrames] = point{
		gpuMS: f.GPUMS, cpuMS: f.CPUMS, scale: f.Scale, occluded: sane(float32(f.Occluded)),
		missed: f.BudgetMS > 0 && max(f.GPUMS, f.CPUMS) > f.BudgetMS,
	}
	h.frames++
	h.addPasses(f.Passes)
	h.latest, h.latest.Passes = f, nil
}

func (h *HUD) addPasses(passes []Pass) {
	next := 0 // Where a new group goes, to keep the order of the frame.
	for _, pass := range passes {
		name, _, _ := strings.Cut(pass.Name, "-")
		i := slices.IndexFunc(h.groups, func(g group) bool { return g.name == name })
		if i < 0 {
			i = next
			h.groups = slices.Insert(h.groups, i, group{name: name, first: h.frames})
		}
		g := &h.groups[i]
		if g.lastSeen != h.frames {
			g.lastSeen, g.async = h.frames, false
		}
		g.frameMS += sane(pass.MS)
		g.async = g.async || pass.Async
		next = max(next, i+1)
	}
	for i := range h.groups {
		g := &h.groups[i]
		g.ms += (g.frameMS - g.ms) * max(passSmoothing, 1/float32(h.frames-g.first+1))
		g.frameMS = 0
	}
	h.groups = slices.DeleteFunc(h.groups, func(g group) bool { return h.frames-g.lastSeen > lingerFrames })
}

// MaxVertices is the most that [HUD.Triangles] returns.
const MaxVertices = 6 * 2400

// Triangles lays the panel out for an output of the given size. The vertices are valid until
// the next call. They lie within bounds, and cover all of it opaquely.
func (h *HUD) Triangles(width, height int) (vertices []Vertex, bounds image.Rectangle) {
	c := &h.canvas
	c.Reset(width, height)
	c.Vertices = slices.Grow(c.Vertices, MaxVertices)
	bounds = c.pixels(h.drawPanel()).Intersect(c.clip)
	return c.Vertices[:min(len(c.Vertices), MaxVertices)], bounds
}

// recent yields the frames that are remembered, each with how many have been added since.
func (h *HUD) recent(yield func(int, point) bool) {
	for n := range min(h.frames, historyFrames) {
		if !yield(n, h.history[(h.frames-1-n)%historyFrames]) {
			return
		}
	}
}

// sane turns NaN and negative times into 0, and keeps sums of the rest finite.
func sane(x float32) float32 { return vecmath.Clamp(x, 0, 1e9) }
