// Package skin is subsurface scattering in screen space.
//
// Diffuse light is convolved with Burley's profile, whose d is a third of the mean free path. Samples lie in the
// tangent plane, and are weighed by their true distance, so light crosses no gap in depth. Light that would reach
// another material stays where it is, which keeps the sum. Skin's tiles are lit a second time to find their diffuse
// light. On blended skin, and with no samples, each channel wraps past the terminator instead.
package skin

import (
	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// Add spreads the diffuse light of lit skin. Light is that over the albedo, and 0 where there is no skin.
func Add(b *frame.Builder, s frame.Surfaces, light, dfg graph.Image) frame.Surfaces {
	if b.Settings.SkinSamples == 0 {
		return s
	}
	v := b.View
	b.OnUpdate(func() {
		v.Enable(spirv.FeatureSkin, v.Settings.Subsurface && v.Settings.Lighting && v.Scene.Models&(1<<gbuffer.Subsurface) != 0)
	})
	b.Compute("skin", graph.Main, diffuseShader{Surfaces: &s, SkinLight: light, Environment: frame.Environment{DFG: dfg}, Push: func() diffusePush {
		return diffusePush{Samples: uint32(v.Settings.SkinSamples)}
	}}).When(func() bool { return v.Has(spirv.FeatureSkin) })
	return s
}
