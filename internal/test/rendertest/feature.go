package rendertest

import (
	_ "embed"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

//go:generate glslc --target-env=vulkan1.2 -O -Werror -o testdata/floats.comp.spv testdata/floats.comp
//go:embed testdata/floats.comp.spv
var floatsShader string

// Feature runs one feature of the frame on inputs that the test makes up.
type Feature struct {
	frame  *Frame
	world  *scene.Scene // It is empty.
	shot   Shot
	result graph.Image
	size   graph.Size // The result's.
}

// Inputs stand in for what earlier features make. Each frame fills them from its Shot.
type Inputs struct {
	Surfaces frame.Surfaces
	Picture  frame.Resolved
	// Lights has none.
	Lights frame.Lights
}

// Shot is what one frame shows.
type Shot struct {
	Camera scene.Camera
	// SceneWidth is the dynamic width, in pixels. Zero means the full width.
	SceneWidth int
	// Surfaces fills Inputs.Surfaces. Nil means only sky.
	Surfaces func(Ray) Hit
	// Picture gives each pixel of Inputs.Picture, pre-exposed. Nil means black.
	Picture func(x, y int) mgl32.Vec3
}

// NewFeature declares a feature for an output of some size. Declare returns the image that Draw
// reads back, or the zero Image. Transient images start as NaN, and exposure is 1.
func NewFeature(t testing.TB, s settings.Settings, width, height int, declare func(*frame.Builder, Inputs) graph.Image) *Feature {
	t.Helper()
	f := &Feature{world: new(scene.Scene)}
	config := frame.Config{Settings: s, Debug: frame.Debug{Poison: new(float32(math.NaN()))}, ViewConfig: frame.ViewConfig{Width: width, Height: height}}
	f.frame = NewFrame(t, config, func(b *frame.Builder) {
		b.Common.LastExposure = frame.List(b, "UnitExposure", 0, &[]spirv.Exposure{{Applied: 1, Wanted: 1}})
		in := declareInputs(b, &f.shot)
		result := declare(b, in)
		if result == (graph.Image{}) {
			return
		}
		f.size = in.sizeOf(b, result)
		p := b.Graph.Compute("floats", floatsShader, graph.Main)
		p.Sample(result)
		f.result = p.Write(b.Graph.Image("Floats", gpu.RGBA32F, graph.Size{Width: f.size.Width, Height: f.size.Height}, graph.Persistent))
		b.Graph.Output(f.result)
	})
	return f
}

// Draw draws the next frame, 1/60 s after the last, and returns the part of the result that is in use.
func (f *Feature) Draw(shot Shot) Image {
	f.frame.t.Helper()
	f.shot = shot
	f.frame.draw(f.world, shot.Camera, shot.SceneWidth)
	if f.result == (graph.Image{}) {
		return Image{}
	}
	texels, err := f.frame.Device.Read(f.frame.Plan.Runner.Result(f.result))
	Check(f.frame.t, err)
	fullWidth, _ := f.frame.Plan.Shape.SceneSize(0)
	m := Image{Width: f.size.WidthAt(float64(f.frame.SceneWidth) / float64(fullWidth)), Height: f.size.Height}
	m.Pix = make([]mgl32.Vec4, m.Width*m.Height)
	for y := range m.Height {
		copy(gpu.Bytes(m.Pix[y*m.Width:][:m.Width]), texels[gpu.SizeOf[mgl32.Vec4](y*f.size.Width):])
	}
	return m
}

// Image is a feature's result, as a shader would sample it.
type Image struct {
	Width, Height int
	Pix           []mgl32.Vec4 // By rows, from the top.
}

// At returns one pixel.
func (m Image) At(x, y int) mgl32.Vec4 { return m.Pix[y*m.Width:][:m.Width][x] }

// Red returns the first channel of one pixel.
func (m Image) Red(x, y int) float64 { return float64(m.At(x, y)[0]) }

// ReadBuffer declares a copy of a buffer's first items. The function returns those of the last frame.
func ReadBuffer[T any](b *frame.Builder, buffer graph.Buffer, count int) func() []T {
	v, bytes := b.View, gpu.SizeOf[T](count)
	copies := frame.PerView[bufferCopies](v)
	slots := new(frame.Readback[struct{}])
	*copies = append(*copies, slots)
	b.OnUpdate(func() { slots.Begin(v.Context, "a buffer's copy", bytes, struct{}{}) })
	b.Graph.CopyOut("read-buffer", buffer).Record(func(c *graph.Context) { c.ReadBack(slots.Of(v.Counts.Frame).Buffer, c.Buffer(buffer), bytes) })
	return func() []T {
		items := make([]T, count)
		copy(gpu.Bytes(items), slots.Of(v.Counts.Frame).Mapped)
		return items
	}
}

type bufferCopies []*frame.Readback[struct{}]

func (all *bufferCopies) Close(device *gpu.Device) {
	for _, slots := range *all {
		slots.Close(device)
	}
}

// Near reports whether got is within a tolerance of want. NaN never is.
func Near[T float32 | float64](got, want, tolerance T) bool {
	return math.Abs(float64(got-want)) <= float64(tolerance)
}
