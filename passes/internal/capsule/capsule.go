// Package capsule casts soft shadows from capsules that are fitted to skeletons.
package capsule

import (
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

type state struct{ capsules []spirv.Capsule }

// Add returns how much of the sun and of the sky capsules leave each pixel.
func Add(b *frame.Builder, s frame.Surfaces, shadows frame.Shadows) graph.Image {
	if !b.Settings.Shadows || !b.Settings.CapsuleShadows {
		return b.White()
	}
	v, own, open := b.View, frame.PerView[state](b.View), b.Image("CapsuleShadows", gpu.RG8, b.SceneSize)
	raysSeeAll := b.TracesShadows() && b.HasGI()
	b.OnUpdate(func() {
		own.capsules = slices.Grow(own.capsules[:0], spirv.MaxCapsules)
		for _, c := range *shadows.Capsules {
			if !raysSeeAll || v.UsesBake() {
				own.capsules = v.Scene.AppendCapsules(own.capsules, c.Caster, c.BlocksSun)
			}
		}
		v.Enable(spirv.FeatureCapsules, len(own.capsules) > 0)
	})
	b.Compute("capsules", b.ScreenQueue(), capsulesShader{
		Surfaces: s, Capsules: frame.List(b, "Capsules", 0, &own.capsules), Open: &open,
		Push: func() capsulesPush { return capsulesPush{uint32(len(own.capsules))} },
	}).When(func() bool { return len(own.capsules) > 0 })
	return open
}
