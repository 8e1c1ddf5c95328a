// Package frame is what the features of a frame have in common: the [Builder] on which each declares
// its passes, the handles that they pass to one another, and the [View] that they draw.
//
// A feature has two times. It is declared once for each plan, perhaps on another goroutine while
// frames are drawn, and then reads only its Builder. Its updates and its passes' records run in
// each frame, and read its View.
package frame

import (
	"image"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/hostpass"
	"github.com/keel/keel/settings"
)

// MaxViews is the most cameras that one frame may have.
const MaxViews = spirv.MaxViews

// Config is what stays the same from frame to frame.
type Config struct {
	Settings settings.Settings
	Debug    Debug
	// ViewConfig is that of a view which fills the outputs.
	ViewConfig
	Viewports
}

// Viewports are a frame's views. The zero value has one, which fills the outputs.
type Viewports struct {
	// Others is how many follow the first, which is always on the screen.
	Others int
	Each   [MaxViews]Viewport
}

// Viewport is what sets one view apart. With no size, it has that of the outputs.
type Viewport struct {
	Size image.Point
	Role Role
}

// Role says where a view's picture goes.
type Role uint8

// The roles. A mirror serves the nearest view before it that is not one.
const (
	OnScreen Role = iota
	InTexture
	InMirror
)

// ViewConfig is what a view makes.
type ViewConfig struct {
	Width, Height int
	Role          Role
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
	// OtherRayPath is passed on to [gpu.Options], so it counts only when a device is opened.
	OtherRayPath bool
	// ClusterRoom, if not zero, is how many clusters a batch may list besides its coarsest.
	ClusterRoom int
}

// Shape keeps what a plan is declared from. Configs of one shape need only one.
func (c Config) Shape() Config {
	c.Settings, c.Debug.Unculled, c.Debug.KeyRoom = Shape(c.Settings), false, 0
	return c
}

func (c *Config) view(i int) ViewConfig {
	view, own := c.ViewConfig, c.Each[i]
	if own.Size != (image.Point{}) {
		view.Width, view.Height = own.Size.X, own.Size.Y
	}
	if view.Role = own.Role; view.Role != OnScreen {
		view.Custom = nil
	}
	return view
}

// drawingOrder has the textures before the screen, and each mirror just before the view that it serves.
func (c *Config) drawingOrder() (order []int) {
	for _, role := range [...]Role{InTexture, OnScreen} {
		for i, view := range c.Each[:c.Others+1] {
			if view.Role != role {
				continue
			}
			for mirror := i + 1; mirror <= c.Others && c.Each[mirror].Role == InMirror; mirror++ {
				order = append(order, mirror)
			}
			order = append(order, i)
		}
	}
	return order
}

// SceneSize returns the size of a view's scene at full width.
func (c *Config) SceneSize(view int) (width, height int) {
	config := c.view(view)
	size := config.sceneSize(&c.Settings)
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
