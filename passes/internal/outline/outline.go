// Package outline draws a line around the nodes that ask for one.
//
// It comes after TAA and the tone map, so that the line keeps its colour and leaves no trail. The scene's
// pixels are jittered, so it gathers their coverage over the frames by itself, at the output's size.
package outline

import (
	"image"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

const (
	tileSide = 8 // That of a work group, and the widest line.
	// rowsPerPixel is the picture's height over the line's width.
	rowsPerPixel = 400
)

// state takes memory from the first outline on.
type state struct {
	last, this *gpu.Buffer
	drawn, age int // The latest frame that had an outline, and how many before it did too.
}

// Close retires the history.
func (s *state) Close(device *gpu.Device) {
	device.Retire(s.last)
	device.Retire(s.this)
}

// Coverage is how much of each of the output's pixels shows an outlined node.
type Coverage struct {
	Pixels graph.Buffer `glsl:"OutlineCoverage"`
	Tiles  graph.Buffer `glsl:"OutlineTiles"` // Not 0 where any pixel has some.
}

func isDrawn(v *frame.View) bool { return v.Scene.Outlined > 0 }

// Gather finds it, while the layers are still fragments.
func Gather(b *frame.Builder, m frame.Meshes, s frame.Surfaces, layers frame.Layers) Coverage {
	if b.Outputs == 1<<spirv.EncodeLinear || b.Role != frame.OnScreen {
		return Coverage{}
	}
	v, own := b.View, frame.PerView[state](b.View)
	drawn := func() bool { return isDrawn(v) }
	bytes := func(size graph.Size) int {
		return gpu.SizeOf[[2]uint32](size.Width*size.Height) * int(frame.Bit(drawn()))
	}
	b.OnUpdate(func() {
		continues := own.drawn == v.Counts.Frame-1 && v.Age > 0 && !b.IsFirstFrame() && v.Settings.TAA
		if own.last, own.this, own.age = own.this, own.last, (own.age+1)*int(frame.Bit(continues)); drawn() {
			own.drawn = v.Counts.Frame
		}
		for _, buffer := range [...]**gpu.Buffer{&own.last, &own.this} {
			v.Fail(v.Device.Reserve(buffer, "the outlines' coverage", gpu.StorageRead|gpu.StorageWrite, bytes(b.OutputSize)))
		}
	})
	marks := b.Growing("OutlineMarks", 0, func() int { return bytes(b.SceneSize) })
	b.Compute("outline-mark", graph.Main, markShader{Meshes: m, Surfaces: s, Layers: layers, Marks: &marks}).Over(b.SceneSize).When(drawn)

	c := Coverage{b.Graph.Import("OutlineCoverage", &own.this), b.Growing("OutlineTiles", 0, func() int { return bytes(b.OutputSize.Divided(tileSide)) })}
	b.Compute("outline-gather", graph.Main, gatherShader{
		Marks: marks, LastCoverage: b.Graph.Import("LastOutlineCoverage", &own.last), Coverage: &c, Push: func() gatherPush { return gatherPush{uint32(own.age)} },
	}).Over(b.OutputSize).When(drawn)
	return c
}

// Add draws the lines under the rest of the overlay.
func (c Coverage) Add(b *frame.Builder, ui frame.Overlay) frame.Overlay {
	if c == (Coverage{}) {
		return ui
	}
	v, bounds := b.View, ui.Bounds
	b.Compute("outline", graph.Main, drawShader{Coverage: c, Overlay: &ui, Push: func() drawPush {
		return drawPush{frame.EdgesOf(bounds()), min(max(float32(b.OutputSize.Height)/rowsPerPixel, 1.5), tileSide)}
	}}).Over(b.OutputSize).When(func() bool { return isDrawn(v) })
	ui.Bounds = func() image.Rectangle {
		if isDrawn(v) {
			return bounds().Union(v.Area())
		}
		return bounds()
	}
	return ui
}
