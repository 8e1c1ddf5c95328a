// Package sky draws the physical sky (Hillaire 2020), and makes it the scene's environment.
//
// Its tables are drawn again only when what they depend on changes. Clouds, stars and the sun's disc are drawn in
// each pixel that has no surface. Aerial perspective needs no table: each surface integrates the air's density up
// to the eye, and lights it by the sun and the mean of the sky.
package sky

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/prefilter"
	"github.com/keel/keel/scene"
)

const noSun = "the sky is black, since its Sun is not a node with a directional light"

// Add puts the sky in place of the environment's maps, in the frames whose scene has one. All views share it.
func Add(b *frame.Builder, around frame.Environment) frame.Environment {
	m := frame.Once(b, func() maps { return declare(b, around) })
	around.SkyView, around.Backdrop, around.SkyPrefiltered, around.SkyIrradiance = m.view, m.panorama, m.prefiltered, m.irradiance
	return around
}

// Draw gives the pixels that have no surface their colour, with the detail that the maps lack. A probe's
// picture goes without, since the sun is a light of its own.
func Draw(b *frame.Builder, s frame.Surfaces, around frame.Environment) frame.Surfaces {
	v := b.View
	b.OnUpdate(func() { v.Enable(spirv.FeatureSky, v.Scene.Sky.Present != 0 && !v.IsFork()) })
	b.Compute("sky-backdrop", graph.Main, backdropShader{Environment: around, Surfaces: &s}).When(func() bool { return v.Has(spirv.FeatureSky) })
	return s
}

type maps struct{ view, panorama, prefiltered, irradiance graph.Image }

func declare(b *frame.Builder, around frame.Environment) maps {
	table := func(name string, width, height, layers int) graph.Image {
		return b.Graph.NewImage(name, graph.ImageDesc{Format: gpu.RGBA16F, Size: graph.Size{Width: width, Height: height}, Layers: layers}, graph.Persistent)
	}
	depth, multiple := table("SkyOpticalDepth", 128, 64, 0), table("SkyMultipleScattering", 32, 32, 0)
	view, panorama := table("SkyView", 160, 128, 3), table("SkyPanorama", 512, 256, 0)

	s := new(state) // It is the plan's, so a new plan draws everything again.
	b.OnUpdate(func() { s.update(b.View.Context) })
	newAir, newView, newPanorama := func() bool { return s.newAir }, func() bool { return s.newView }, func() bool { return s.newPanorama }
	b.Compute("sky-depth", graph.Main, depthShader{Environment: around, Table: &depth}).When(newAir)
	b.Compute("sky-multiple", graph.Main, multipleShader{Environment: around, OpticalDepth: depth, Table: &multiple}).When(newAir)
	b.Compute("sky-view", graph.Main, viewShader{Environment: around, OpticalDepth: depth, MultipleScattering: multiple, Table: &view}).When(newView).Over(b.Graph.SizeOf(view))
	around.SkyView = view
	b.Compute("sky-panorama", graph.Main, panoramaShader{Environment: around, Panorama: &panorama}).When(newPanorama)
	prefiltered, irradiance := prefilter.Declare(b.Graph, "sky", panorama, newPanorama)
	return maps{view, panorama.Unless(&s.backdrop), prefiltered.Unless(&s.prefiltered), irradiance.Unless(&s.irradiance)}
}

// state decides what a frame draws again.
type state struct {
	// These are the maps of a scene that has no physical sky, and are otherwise empty.
	backdrop, prefiltered, irradiance gpu.Binding

	drawn, wanted                spirv.Sky
	frame                        int // The one that is to draw wanted.
	newAir, newView, newPanorama bool
}

func (s *state) update(c *frame.Context) {
	if s.frame != c.Counts.Frame { // A frame that has failed is tried again by the same number.
		s.drawn, s.frame = s.wanted, c.Counts.Frame
	}
	e := &c.Scene.Environment
	s.wanted, s.backdrop, s.prefiltered, s.irradiance = s.drawn, e.Backdrop, e.Prefiltered, e.Irradiance
	if e.Sky.Present != 0 {
		s.wanted, s.backdrop, s.prefiltered, s.irradiance = e.Sky, gpu.Binding{}, gpu.Binding{}, gpu.Binding{}
		s.wanted.Sunlight, s.wanted.Aerial = mgl32.Vec3{}, 0 // No table depends on these.
		if c.Source.Light(c.Source.Environment.Sky.Sun).Kind != scene.Directional {
			c.Warn(noSun)
		}
	}
	undrifted := s.wanted
	undrifted.CloudOffset, undrifted.CloudThreshold = s.drawn.CloudOffset, s.drawn.CloudThreshold
	s.newAir = s.wanted.Mie != s.drawn.Mie || s.wanted.Ground != s.drawn.Ground || s.wanted.SunRadius != s.drawn.SunRadius
	s.newView, s.newPanorama = undrifted != s.drawn, s.wanted != s.drawn
}
