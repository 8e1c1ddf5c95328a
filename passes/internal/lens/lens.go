// Package lens is depth of field and motion blur.
package lens

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// blurs says how each output pixel is blurred, and the most that reaches into each tile.
type blurs struct {
	pixels graph.Image `glsl:"blurs"`
	tiles  graph.Image `glsl:"reaching"`
}

// blurring is one step from a picture to another.
type blurring struct {
	sharp        graph.Image `glsl:"sharp"`
	sharpUnlit   graph.Image `glsl:"sharpUnlit"`
	blurred      graph.Image `glsl:"blurred"`
	blurredUnlit graph.Image `glsl:"blurredUnlit"`
}

// Add blurs what is out of focus, and smears what moved while the shutter was open.
func Add(b *frame.Builder, picture frame.Resolved, s frame.Surfaces) frame.Resolved {
	lens := new(Lens)
	b.OnUpdate(func() { *lens = lensOf(b.View) })
	push, needed := func() Lens { return *lens }, func() bool { return lens.Shutter > 0 || lens.Defocus > 0 }
	tiles := b.OutputSize.Divided(spirv.TileSize)
	all, own := blurs{b.Image("Blurs", gpu.RGBA16F, b.OutputSize), b.Image("ReachingBlurs", gpu.RGBA16F, tiles)}, b.Image("TileBlurs", gpu.RGBA16F, tiles)
	b.Compute("lens", graph.Main, lensShader{Surfaces: s, Blurs: &all, TileBlurs: &own, Push: push}).Over(b.OutputSize).When(needed)
	b.Compute("lens-spread", graph.Main, lensSpreadShader{TileBlurs: own, Blurs: &all, Push: push}).When(needed)

	step := blurring{blurred: picture.Color, blurredUnlit: picture.Unlit}
	into := func(name string) *blurring {
		step = blurring{step.blurred, step.blurredUnlit, b.Image(name, gpu.RGBA16F, b.OutputSize), b.Image(name+"Unlit", gpu.R8, b.OutputSize)}
		return &step
	}
	if b.Settings.DepthOfField {
		read := func() bool { return lens.Defocus > 0 || b.Settings.MotionBlur == 0 }
		b.Compute("defocus", graph.Main, depthOfFieldShader{Blurs: all, Blurring: into("Gathered"), Push: push}).When(read)
		b.Compute("defocus-fill", graph.Main, depthOfFieldFillShader{Blurring: into("Defocused")}).When(read)
	}
	if b.Settings.MotionBlur != 0 {
		b.Compute("smear", graph.Main, motionBlurShader{Blurs: all, Resolved: picture, Blurring: into("Smeared"), Push: push})
	}
	return frame.Resolved{Color: step.blurred, Unlit: step.blurredUnlit}
}

func lensOf(v *frame.View) Lens {
	l := Lens{Jumped: v.PixelsAround(v.Scene.Jumped), WidestBlur: max(float32(v.Height)/36, 8)}
	if v.Constants.History == spirv.HistoryMoved {
		l.Shutter = v.Settings.MotionBlur
	}
	if radius, focus := v.Aperture(); radius > 0 { // The radius of a thin lens's circle at infinity, in pixels.
		l.Focus, l.Defocus = focus, radius/focus/-v.Constants.Unproject.Y()*float32(v.Height)/2
	}
	return l
}
