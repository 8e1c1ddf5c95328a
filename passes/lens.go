package passes

import (
	"cmp"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/scene"
)

const sensorHeight = 0.024 // In metres, as in a full-frame camera.

func (f *frame) prepareLens(camera *scene.Camera) {
	c := &f.constants
	c.Shutter, c.Defocus, c.WidestBlur = 0, 0, max(float32(f.Height)/36, 8)
	if c.History == spirv.HistoryMoved {
		c.Shutter = f.Settings.MotionBlur
	}
	if f.Settings.DepthOfField && camera.FStop > 0 && camera.OrthoHeight == 0 {
		focalLength := sensorHeight / 2 / -c.Unproject.Y()
		c.Focus = max(cmp.Or(camera.FocusDistance, camera.Target.Sub(camera.Eye).Len()), 2*focalLength)
		onSensor := focalLength * focalLength / (camera.FStop * (c.Focus - focalLength)) // A thin lens's circle at infinity.
		c.Defocus = onSensor / sensorHeight * float32(f.Height) / 2
	}
}

// blurs says how each output pixel is blurred, and the most that reaches into each tile.
type blurs struct {
	pixels, tiles graph.Image
}

// lens works out what depth of field and motion blur both need.
func (f *frame) lens(s surfaces) (b blurs) {
	needed := func() bool { return f.constants.Shutter > 0 || f.constants.Defocus > 0 }
	tiles := f.outputSize.Divided(spirv.TileSize)

	p := f.compute("lens", spirv.Lens, graph.Main)
	onlyIf(p, f.outputSize, needed)
	p.Sample(s.depth, s.a, s.b, s.f)
	b.pixels = p.Create("Blurs", gpu.RGBA16F, f.outputSize)
	own := p.Create("TileBlurs", gpu.RGBA16F, tiles)

	p = f.compute("lens-spread", spirv.LensSpread, graph.Main)
	onlyIf(p, tiles, needed)
	p.Sample(own)
	b.tiles = p.Create("ReachingBlurs", gpu.RGBA16F, tiles)
	return b
}

// depthOfField blurs what is out of focus.
func (f *frame) depthOfField(from colorImage, b blurs) colorImage {
	if !f.Settings.DepthOfField {
		return from
	}
	return f.blur("defocus-fill", spirv.DepthOfFieldFill, "Defocused", f.blur("defocus", spirv.DepthOfField, "Gathered", from, b), b)
}

// motionBlur smears what moved while the shutter was open.
func (f *frame) motionBlur(from colorImage, b blurs) colorImage {
	if f.Settings.MotionBlur == 0 {
		return from
	}
	return f.blur("smear", spirv.MotionBlur, "Smeared", from, b)
}

// blur declares a pass whose shader includes blur.glsl.
func (f *frame) blur(name, shader, result string, from colorImage, b blurs) (to colorImage) {
	p := f.compute(name, shader, graph.Main)
	p.Sample(from.color, b.pixels, b.tiles)
	to.color = p.Create(result, gpu.RGBA16F, f.outputSize)
	p.Sample(from.unlit)
	to.unlit = p.Create(result+"Unlit", gpu.R8, f.outputSize)
	return to
}
