// Package reflection gathers what surfaces reflect: from the screen, then from probes and the sky.
package reflection

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/settings"
)

var raySteps = [...]uint32{settings.Low: 8, settings.Medium: 16, settings.High: 28, settings.Ultra: 64}

// Add returns the pre-exposed radiance in each pixel's specular lobe, with its smoothed ambient
// occlusion in alpha. One ray from each glossy pixel looks for it in the last frame.
func Add(b *frame.Builder, m frame.Meshes, s frame.Surfaces, around frame.Environment, occlusion, lastFrame graph.Image) graph.Image {
	rays := b.White()
	if b.Settings.SSR {
		rays = b.Image("Rays", gpu.RGBA16F, b.SceneSize)
		b.Compute("ssr", b.ScreenQueue(), ssrShader{Surfaces: s, LastFrame: lastFrame, Rays: &rays, Push: func() ssrPush {
			return ssrPush{raySteps[b.View.Settings.SSRQuality]}
		}})
	}
	found := frame.ScreenLight{Ambient: b.Image("Ambient", gpu.RGBA16F, b.SceneSize)}
	b.Compute("reflections", b.ScreenQueue(), reflectionsShader{
		Occluded: b.Settings.SSAO, Traced: b.Settings.SSR, Meshes: m, Surfaces: s, Environment: around, NoisyOcclusion: occlusion, Rays: rays, ScreenLight: &found,
	})
	return found.Ambient
}
