// Package bounce adds one bounce of light from the spot lights that ask for it.
//
// Each gets a reflective shadow map of 64×64, which a compute shader draws. Each 8×8 block of it becomes a disc of
// light at its flux-weighted centre, and a pixel sums those, so there is no noise and no history. The bounce is
// diffuse, reaches only opaque surfaces, and is blocked only by ambient occlusion. It sees base colours, and only
// the part of a cone within 70° of its axis.
package bounce

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
)

// widest is the most radians from its axis that a light's map covers.
const widest = 70 * math.Pi / 180

type state struct {
	flashlights [MaxFlashlights]Flashlight
	count       int
	views       []spirv.CullView
	mostViews   int // So far.
}

// allowedError is that of a level of detail, in texels.
const allowedError = 0.25

// Add draws a reflective shadow map for each flashlight, and returns the virtual lights that
// stand for what it shows. The maps are so small that one compute shader rasterises and
// shades them, whatever draws the rest of the geometry.
func Add(b *frame.Builder, m frame.Meshes) frame.Bounce {
	if !b.Settings.FlashlightGI || !b.ShowsColor() {
		return frame.Bounce{Lights: b.Zeros(), Flashlights: func() uint32 { return 0 }}
	}
	v, own := b.View, frame.PerView[state](b.View)
	b.OnUpdate(func() { own.update(v) })
	some := func() bool { return own.count > 0 }
	flashlights := frame.Uniform(b, "Flashlights", &own.flashlights)
	maps := b.Zeroed("BounceMaps", gpu.SizeOf[[3]uint32](MaxFlashlights*BounceSize*BounceSize), some)
	stage := meshdraw.Stage{Suffix: "-bounce", Shadows: true, Software: true, Views: &own.views, MostViews: func() int { return own.mostViews }}
	candidates := meshdraw.CullInstances(b, stage, m, b.Zeros())
	lists := candidates.CullForShadows(b, m, b.Zeros())
	p := b.Compute("bounce-map", graph.Main, bounceMapShader{Meshes: m, RasterBins: lists.Counts, BinnedClusters: lists.Wanted, Flashlights: flashlights, ReflectiveMaps: &maps})
	p.When(some).Record(func(c *graph.Context) {
		const threads, mostWorkGroups = 128, 4096
		for i, bin := range v.Scene.RasterBins {
			if bin.Deferred && bin.Clusters > 0 {
				c.Push(gpu.BytesOf(&MapDraw{uint32(i), lists.BinStart(i)}))
				c.Dispatch(threads*min(lists.MostInBin(i), mostWorkGroups), own.count)
				c.Disjoint()
			}
		}
	})

	bounce := frame.Bounce{
		Lights:      b.Buffer("VirtualLights", gpu.SizeOf[spirv.VirtualLight](MaxFlashlights*spirv.VirtualLights)),
		Flashlights: func() uint32 { return uint32(own.count) },
	}
	p = b.Compute("bounce-lights", graph.Main, bounceLightsShader{Flashlights: flashlights, ReflectiveMaps: maps, Bounce: &bounce})
	p.When(some).Record(func(c *graph.Context) { c.Dispatch(spirv.BounceBlocks, own.count) })
	return bounce
}

// update picks the most important of the flagged lights. One may light the view from outside it.
func (s *state) update(v *frame.View) {
	var room [MaxFlashlights + 1]*gpuscene.Light
	chosen := room[:0]
	needed := v.Settings.Lighting && (!v.Settings.GI || v.UsesBake()) // GI leaves baked surfaces alone.
	for i := 0; needed && i < len(v.Scene.Lights); i++ {
		if l := &v.Scene.Lights[i]; l.Bounces && v.Frustum.TouchesSphere(l.Center, l.Radius+l.Range) {
			place := len(chosen)
			for place > 0 && v.Importance(chosen[place-1]) < v.Importance(l) {
				place--
			}
			chosen = slices.Insert(chosen, place, l)[:min(len(chosen)+1, MaxFlashlights)]
		}
	}
	askew := mgl32.HomogRotate3DZ(0.55) // So that an upright edge does not cross a whole column of texels at once.
	s.count, s.mostViews, s.views = len(chosen), max(s.mostViews, len(chosen)), s.views[:0]
	for i, l := range chosen {
		slope := float32(math.Tan(min(l.OuterAngle, widest)))
		s.flashlights[i] = Flashlight{WorldToClip: askew.Mul4(l.ToClip(l.Direction, slope)), Light: l.Light}
		s.views = append(s.views, spirv.CullView{
			WorldToClip: s.flashlights[i].WorldToClip, Eye: l.Position.Vec4(1), Pixel: 2 * slope / BounceSize, PixelsOff: allowedError,
			Flags: spirv.CullShadows, Casters: spirv.InAnyMap, IgnoredLayers: l.IgnoredLayers,
		})
	}
}
