package reflection

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/settings"
)

// Tracer is what reflected rays meet. Without GI, it has only the meshes and the environment.
type Tracer struct {
	Meshes      frame.Meshes
	Rays        frame.Rays
	Environment frame.Environment
	Cache       *frame.RadianceCache
}

// roughestMirror is where pixels begin to share rays.
const roughestMirror = 0.12

// mirrorSide is that of the pixels of a mirror which share a ray. It is the last to grow as work is shed.
func mirrorSide(v *frame.View) int { return 1 + int(frame.Bit(v.Shed > 0.75)) }

// glossySide is the same for a glossy surface. One thread fills each square, so a large one would save nothing.
func glossySide(v *frame.View, stride int) int {
	return v.Thinned(stride, max(min(2*stride, 6), stride))
}

// OfFrontLayer adds its reflections to the front layer of translucent surfaces.
func (t *Tracer) OfFrontLayer(b *frame.Builder, s frame.Surfaces, layer frame.FrontLayer) frame.FrontLayer {
	if layer.Reflections = b.White(); b.HasGI() {
		layer.Reflections = t.trace(b, s, b.White(), &layer)
	}
	return layer
}

// trace goes on from the G-buffer's rays on the screen, or else starts from a layer.
func (t *Tracer) trace(b *frame.Builder, s frame.Surfaces, onScreen graph.Image, layer *frame.FrontLayer) graph.Image {
	name, feature := "reflected-rays", uint32(spirv.FeatureGI)
	push := &tracePush{HasScreenRays: frame.Bit(b.Settings.SSR), RoughestMirror: roughestMirror}
	if layer == nil {
		layer = &frame.FrontLayer{Surfaces: b.White()}
	} else if name, feature, push.OfFrontLayer = name+"-translucent", spirv.FeatureFrontLayer, 1; b.Settings.GIQuality < settings.High {
		push.RoughestMirror = -1 // Glass reflects too little for each pixel to need a ray.
	}
	v, stride, traced := b.View, t.Cache.Stride, b.Image(name, gpu.RGBA16F, b.SceneSize)
	b.Compute(name, b.ScreenQueue(), traceShader{
		Meshes: t.Meshes, Rays: t.Rays, Environment: t.Environment, RadianceCache: t.Cache,
		Surfaces: s, FrontLayer: *layer, OnScreen: onScreen, Traced: &traced,
	}).Disjoint().When(func() bool { return v.Has(feature) }).Record(func(c *graph.Context) {
		for glossy, side := range [...]int{mirrorSide(v), glossySide(v, stride)} {
			threads := c.InUse(b.SceneSize.Divided(side))
			push.Glossy, push.Side = uint32(glossy), int32(side)
			c.Push(gpu.BytesOf(push))
			c.Dispatch(threads.Dx(), threads.Dy())
			c.Disjoint()
		}
	})
	return traced
}

// history counts the frames that the denoiser's has, and those since anything moved.
type history struct{ drawn, age, still int }

const longestMemory = 128

func (t *Tracer) denoise(b *frame.Builder, s frame.Surfaces, indirect frame.Indirect, traced graph.Image) graph.Image {
	last, reflected := b.Graph.ImageHistory("Reflected", gpu.RGBA16F, b.SceneSize)
	lastDistances, distances := b.Graph.ImageHistory("ReflectorDistances", gpu.R16F, b.SceneSize)
	v, stride, own, lost := b.View, t.Cache.Stride, frame.PerView[history](b.View), frame.Lost(b, last)
	b.Compute("reflections-denoise", graph.Async, denoiseShader{
		Surfaces: s, Indirect: indirect, Traced: traced, LastReflected: last, LastDistances: lastDistances, Reflected: &reflected, Distances: &distances,
		Push: func() denoisePush {
			if own.age, own.still = own.age+1, min(own.still+1, longestMemory); lost() || v.Age == 0 || own.drawn != v.Counts.Frame-1 {
				own.age, own.still = 0, 0
			} else if v.Constants.History == spirv.HistoryMoved {
				own.still = 0
			}
			own.drawn = v.Counts.Frame * int(frame.Bit(v.Has(spirv.FeatureGI)))
			return denoisePush{float32(glossySide(v, stride)), float32(own.still), uint32(own.age)}
		},
	}).When(func() bool { return v.Has(spirv.FeatureGI) })
	return reflected
}
