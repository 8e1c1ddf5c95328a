// Package frame is what the features of a frame have in common: the [Builder] on which each declares
// its passes, the handles that they pass to one another, and the [View] that they draw.
//
// A feature has two times. It is declared once for each plan, perhaps on another goroutine while
// frames are drawn, and then reads only its Builder. Its updates and its passes' records run in
// each frame, and read its View.
package frame

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/hostpass"
	"github.com/keel/keel/settings"
)

// MaxViews is the most cameras that one frame may have.
const MaxViews = 8

// Config is what stays the same from frame to frame.
type Config struct {
	Settings settings.Settings
	Debug    Debug
	ViewConfig
	// Others are further views of the scene, up to the first that has no size.
	Others [MaxViews - 1]ViewConfig
}

// ViewConfig is what a view makes.
type ViewConfig struct {
	Width, Height int
	// Outputs has a bit for each of package spirv's encodings that is wanted.
	Outputs uint8
	// Shown is one of package spirv's View constants.
	Shown uint32
	// Reference has the path tracer draw it.
	Reference bool
	// Bakes, with Reference, has it trace the paths of a bake instead.
	Bakes bool
	// Custom is the host's own passes, or nil.
	Custom *hostpass.Set
}

// Debug holds the switches that only tests set.
type Debug struct {
	// Poison is passed on to [graph.Graph].
	Poison *float32
	// Unculled draws every cluster.
	Unculled bool
	// StripRoom, if not zero, is how many strips the compute rasteriser may list.
	// KeyRoom is the same for the lists of particles in tiles.
	StripRoom, KeyRoom int
	// TreeRoom, if not zero, is the bytes that the trees of meshes may take.
	TreeRoom int
	// ClusterRoom, if not zero, is how many clusters a batch may list besides its coarsest.
	ClusterRoom int
}

// Shape keeps what a plan is declared from. Configs of one shape need only one.
func (c Config) Shape() Config {
	c.Settings, c.Debug.Unculled, c.Debug.KeyRoom = Shape(c.Settings), false, 0
	return c
}

func (c *Config) viewCount() int {
	n := 1
	for n < MaxViews && c.Others[n-1].Width != 0 {
		n++
	}
	return n
}

func (c *Config) view(i int) ViewConfig {
	if i == 0 {
		return c.ViewConfig
	}
	return c.Others[i-1]
}

// SceneSize returns the size of the first view's scene at full width.
func (c *Config) SceneSize() (width, height int) {
	size := c.sceneSize(&c.Settings)
	return size.Width, size.Height
}

func (c *ViewConfig) sceneSize(s *settings.Settings) graph.Size {
	scaled := func(pixels int) int { return max(int(float64(pixels)*float64(s.Supersample/s.Upscale)+0.5), 1) }
	return graph.Size{Width: scaled(c.Width), Height: scaled(c.Height), DynamicWidth: true}
}

// ShowsColor reports whether the view is of the lit image, and not of something that went into it.
func (c *ViewConfig) ShowsColor() bool {
	return c.Shown == spirv.ViewFinal || c.Shown == spirv.ViewNits
}
