package frame

import (
	"reflect"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/settings"
)

// Builder declares the passes of one view.
type Builder struct {
	// Settings has only those that a change of needs a new plan. The rest are zero.
	Settings settings.Settings
	ViewConfig
	Debug                 Debug
	SceneSize, OutputSize graph.Size
	// Whole is the size of the frame's outputs, and WholeScene that of the scene of a view that fills them.
	Whole, WholeScene graph.Size
	// All has the builder of each view, by its index. Only their settings, sizes and roles are for the others.
	All    []*Builder
	Common Common
	Graph  *graph.Graph
	Device *gpu.Device
	// View is for the functions that run in each frame. Until then, only addresses in it may be used.
	View *View

	plan    *Plan
	uploads *uploads
	tag     graph.Tag
}

// Weather tags the passes that the weather's budget covers.
const Weather graph.Tag = 1

// Tagged returns a builder that tags its passes.
func (b *Builder) Tagged(tag graph.Tag) *Builder {
	tagged := *b
	tagged.tag = tag
	return &tagged
}

// OnUpdate has a function do the CPU's share of each frame. They run in the order of their
// declaration, before any pass is recorded.
func (b *Builder) OnUpdate(update func()) { b.plan.updates = append(b.plan.updates, update) }

// Once declares what all views share, with the first that asks. It is known by its type.
func Once[T any](b *Builder, declare func() T) T {
	kind := reflect.TypeFor[T]()
	if b.plan.shared[kind] == nil {
		prefix, paused := b.Graph.Prefix, b.Graph.Paused
		b.Graph.Prefix, b.Graph.Paused = "", nil
		b.plan.shared[kind] = declare()
		b.Graph.Prefix, b.Graph.Paused = prefix, paused
	}
	return b.plan.shared[kind].(T)
}

// Texture returns the image that a view InTexture draws. Shaders that read materials depend on its latest version.
func (b *Builder) Texture() *graph.Image { return &b.plan.views[b.View.Index].texture }

// Image declares a transient one.
func (b *Builder) Image(name string, format gpu.Format, size graph.Size) graph.Image {
	return b.Graph.Image(name, format, size, graph.Transient)
}

// Buffer declares a transient one.
func (b *Builder) Buffer(name string, bytes int) graph.Buffer {
	return b.Graph.Buffer(name, bytes, graph.Transient)
}

// White is the fallback for the image of an effect that is off.
func (b *Builder) White() graph.Image { return graph.Texture(&b.View.white) }

// WhiteVolume is White for a 3D image.
func (b *Builder) WhiteVolume() graph.Image { return graph.Texture(&b.View.whiteVolume) }

// Zeros is the fallback for a buffer that is not read.
func (b *Builder) Zeros() graph.Buffer { return graph.Table(&b.View.zeros) }

// Lost returns a function that reports whether, in this frame, a history or a persistent image holds
// nothing. One outlives a new plan that declares it again, with the same name, size and format.
func Lost[H graph.Image | graph.Buffer](b *Builder, previous H) func() bool {
	return func() bool { return graph.Lost(b.plan.Runner, previous) }
}

// RestartIfLost resets the view's history, as after a cut, in a frame that finds a history empty.
func RestartIfLost[H graph.Image | graph.Buffer](b *Builder, previous H) {
	v := &b.plan.views[b.View.Index]
	v.lost = append(v.lost, Lost(b, previous))
}

// IsFirstFrame reports whether the plan has drawn none yet.
func (b *Builder) IsFirstFrame() bool { return b.plan.drawn == 0 }

// Output makes an image the frame's result in one of package spirv's encodings.
func (b *Builder) Output(encoding int, m graph.Image) {
	b.Graph.Output(m)
	b.plan.outputs[encoding] = m
}

// TileCount is the number of the scene's tiles at full width.
func (b *Builder) TileCount() int {
	size := b.SceneSize.Divided(spirv.TileSize)
	return size.Width * size.Height
}

// RasterizesInCompute reports whether compute shaders rasterise what the camera sees.
func (b *Builder) RasterizesInCompute() bool { return b.Settings.Geometry != settings.RasterGeometry }

// HasGI reports whether the view is lit by live global illumination.
func (b *Builder) HasGI() bool {
	return b.Settings.GI && !b.Reference && (b.ShowsColor() || b.Shown == spirv.ViewReflections)
}

// TracesShadows reports whether rays give the view its shadows, with the help of the maps.
func (b *Builder) TracesShadows() bool { return b.tracesShadowsWith(&b.Settings) }

func (c *ViewConfig) tracesShadowsWith(s *settings.Settings) bool {
	return s.Shadows && s.TracedShadows && !c.Reference && c.ShowsColor()
}

// ShadowQueue is where shadow maps are drawn. In compute they start at once, and fill the gaps
// between the short passes of the camera's geometry.
func (b *Builder) ShadowQueue() gpu.Queue {
	if b.Settings.Geometry == settings.ComputeGeometry {
		return graph.Async
	}
	return graph.Main
}

// ScreenQueue is where the G-buffer is read while shadow maps are drawn.
func (b *Builder) ScreenQueue() gpu.Queue { return b.ShadowQueue().Other() }
