package passes

import (
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/hostpass"
	"github.com/keel/keel/passes/internal/bake"
	"github.com/keel/keel/passes/internal/bloom"
	"github.com/keel/keel/passes/internal/bounce"
	"github.com/keel/keel/passes/internal/capsule"
	"github.com/keel/keel/passes/internal/contact"
	"github.com/keel/keel/passes/internal/counters"
	"github.com/keel/keel/passes/internal/decal"
	"github.com/keel/keel/passes/internal/deform"
	"github.com/keel/keel/passes/internal/display"
	"github.com/keel/keel/passes/internal/exposure"
	"github.com/keel/keel/passes/internal/fluid"
	"github.com/keel/keel/passes/internal/fog"
	"github.com/keel/keel/passes/internal/geometry"
	"github.com/keel/keel/passes/internal/gi"
	"github.com/keel/keel/passes/internal/host"
	"github.com/keel/keel/passes/internal/lens"
	"github.com/keel/keel/passes/internal/light"
	"github.com/keel/keel/passes/internal/lighting"
	"github.com/keel/keel/passes/internal/localexposure"
	"github.com/keel/keel/passes/internal/offscreen"
	"github.com/keel/keel/passes/internal/outline"
	"github.com/keel/keel/passes/internal/particle"
	"github.com/keel/keel/passes/internal/pathtrace"
	"github.com/keel/keel/passes/internal/probe"
	"github.com/keel/keel/passes/internal/ray"
	"github.com/keel/keel/passes/internal/reflection"
	"github.com/keel/keel/passes/internal/shadow"
	"github.com/keel/keel/passes/internal/shadowray"
	"github.com/keel/keel/passes/internal/skin"
	"github.com/keel/keel/passes/internal/sky"
	"github.com/keel/keel/passes/internal/ssao"
	"github.com/keel/keel/passes/internal/taa"
	"github.com/keel/keel/passes/internal/tile"
	"github.com/keel/keel/passes/internal/translucency"
	"github.com/keel/keel/passes/internal/ui"
)

// declare lays out the frame of one view, top to bottom.
func declare(b *frame.Builder) {
	switch {
	case b.Bakes:
		declareBake(b)
	case b.Reference:
		declareReference(b)
	default:
		declareLive(b)
	}
}

func declareLive(b *frame.Builder) {
	meter := exposure.Begin(b)
	history := taa.Begin(b)
	hosts := host.Begin(b)
	meshes := deform.Add(b)
	rays := ray.Add(b, meshes)

	surfaces, seen := geometry.Add(b, meshes)
	surfaces = decal.Add(b, surfaces)
	surfaces, fluids := fluid.Add(b, surfaces)
	counters.Add(b, seen)
	hosts.Add(hostpass.AfterGBuffer, &surfaces, &surfaces.Color)

	shadows := shadow.Add(b, meshes)
	bounced := bounce.Add(b, meshes)
	lights := light.Add(b, shadows)
	distant := sky.Add(b, probe.Add(b))

	// These run beside the shadow maps.
	tiles := tile.Add(b, surfaces, lights)
	indirectRays := gi.Trace(b, meshes, rays, surfaces, distant)
	reflections := reflection.Tracer{Meshes: meshes, Rays: rays, Environment: distant, Cache: indirectRays.Cache}
	shadowRays := shadowray.Tracer{Meshes: meshes, Rays: rays, Surfaces: surfaces, Lights: lights, Tiles: tiles}
	sunShadows := shadowRays.OfSuns(b)
	occlusion := ssao.Add(b, surfaces, tiles)
	reflected := reflections.Trace(b, surfaces, history.Last)
	fragments, front := translucency.Collect(b, surfaces, meshes)
	lampShadows, lights := shadowRays.OfLamps(b)
	counters.Pick(b, meshes, seen, surfaces, fragments.Layers())
	outlined := outline.Gather(b, meshes, surfaces, fragments.Layers())
	front = reflections.OfFrontLayer(b, surfaces, shadowRays.OfFrontLayer(b, front))
	indirect, around := indirectRays.Resolve(surfaces, distant, occlusion)
	found := frame.ScreenLight{
		Ambient:        reflections.Resolve(b, surfaces, around, indirect, reflected, occlusion),
		SunShadows:     contact.Add(b, surfaces, sunShadows),
		LampShadows:    lampShadows,
		CapsuleShadows: capsule.Add(b, surfaces, shadows),
	}
	offscreen.ShowMirrors(b, surfaces, &found, &front)

	shading := frame.Shading{Meshes: meshes, Lights: lights, Environment: around, Tiles: tiles, Fog: fog.Add(b, surfaces, lights, around)}
	surfaces = sky.Draw(b, surfaces, distant)
	surfaces, skinLight := lighting.Add(b, surfaces, shading, found, indirect, bounced)
	surfaces = skin.Add(b, surfaces, skinLight, around.DFG)
	hosts.Add(hostpass.AfterLighting, &surfaces, &surfaces.Color)
	fragments = fragments.Trace(b, meshes, rays, distant, indirectRays.Cache)
	surfaces, layers := fragments.Add(b, surfaces, shading, front)
	hosts.Add(hostpass.AfterTranslucency, &surfaces, &surfaces.Color)

	picture := history.Resolve(b, surfaces, layers)
	picture, eraseParticles := particle.Add(b, picture, surfaces, layers, shading)
	hosts.Add(hostpass.AfterTAA, &surfaces, &picture.Color)
	exposed := meter.Measure(b, picture, surfaces)
	if b.Role != frame.OnScreen {
		offscreen.Keep(b, picture, surfaces, exposed)
		eraseParticles()
		return
	}
	picture = lens.Add(b, picture, surfaces)
	hosts.Add(hostpass.AfterLens, &surfaces, &picture.Color)
	picture = localexposure.Add(b, picture, exposed)
	glow := bloom.Add(b, picture)

	overlay := outlined.Add(b, ui.Add(b, surfaces))
	parts := display.Intermediates{Surfaces: surfaces, Tiles: tiles, ScreenLight: found, FluidPermutations: fluids, Outlines: geometry.Outlines(b, meshes, seen)}
	display.Add(b, display.Picture{Resolved: picture, Glow: glow, Exposure: exposed}, parts, overlay)
	eraseParticles()
}

// declareReference lays out a view that the path tracer draws.
func declareReference(b *frame.Builder) {
	meter := exposure.Begin(b)
	meshes := deform.Add(b)
	picture, surfaces := pathtrace.Add(b, meshes, ray.Add(b, meshes), sky.Add(b, probe.Add(b)))
	exposed := meter.Measure(b, picture, surfaces)
	if b.Role != frame.OnScreen {
		offscreen.Keep(b, picture, surfaces, exposed)
		return
	}
	picture = localexposure.Add(b, picture, exposed)
	display.Add(b, display.Picture{Resolved: picture, Glow: bloom.Add(b, picture), Exposure: exposed}, display.Intermediates{}, ui.Add(b, surfaces))
}

func declareBake(b *frame.Builder) {
	meshes := deform.Add(b)
	bake.Add(b, meshes, ray.Add(b, meshes), probe.Add(b))
}
