// Package reflection gathers what surfaces reflect: from the screen, then from traced rays or probes, and then from the sky.
//
// A mirror has a ray for each pixel, and a glossy surface one for each square. Rougher surfaces take the light that
// GI has gathered. The glass or blend that counts most in each pixel gets rays too, and those behind it reflect
// only GI's volume.
package reflection

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/settings"
)

var raySteps = [...]uint32{settings.Low: 8, settings.Medium: 16, settings.High: 28, settings.Ultra: 64}

// Trace sends a ray from each glossy pixel, which looks in the last frame, and with GI goes on from there.
func (t *Tracer) Trace(b *frame.Builder, s frame.Surfaces, lastFrame graph.Image) graph.Image {
	rays := b.White()
	if b.Settings.SSR {
		rays = b.Image("Rays", gpu.RGBA16F, b.SceneSize)
		b.Compute("ssr", b.ScreenQueue(), ssrShader{Surfaces: s, LastFrame: lastFrame, Rays: &rays, Push: func() ssrPush {
			return ssrPush{raySteps[b.View.Settings.SSRQuality]}
		}})
	}
	if b.HasGI() {
		rays = t.trace(b, s, rays, nil)
	}
	return rays
}

// Resolve returns the pre-exposed radiance in each pixel's specular lobe, with its smoothed ambient occlusion in alpha.
func (t *Tracer) Resolve(b *frame.Builder, s frame.Surfaces, around frame.Environment, indirect frame.Indirect, rays, occlusion graph.Image) graph.Image {
	queue := b.ScreenQueue()
	if b.HasGI() {
		rays, queue = t.denoise(b, s, indirect, rays), graph.Async
	}
	found := frame.ScreenLight{Ambient: b.Image("Ambient", gpu.RGBA16F, b.SceneSize)}
	b.Compute("reflections", queue, reflectionsShader{
		Occluded: b.Settings.SSAO, OnScreen: b.Settings.SSR && !b.HasGI(), Traced: b.HasGI(),
		Meshes: t.Meshes, Surfaces: s, Environment: around, NoisyOcclusion: occlusion, Rays: rays, Indirect: indirect, ScreenLight: &found,
	})
	return found.Ambient
}
