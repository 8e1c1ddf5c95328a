package passes

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/spirv"
)

// reflections returns the pre-exposed radiance in each pixel's specular lobe, with its
// smoothed ambient occlusion in alpha.
func (f *frame) reflections(s surfaces, occlusion graph.Image) graph.Image {
	p := f.compute("reflections", spirv.Reflections, graph.Async, flag(f.Settings.SSAO))
	p.Read(f.inputs.lastExposure)
	p.Sample(s.depth, s.a, s.b)
	f.sampleOrWhite(p, occlusion)
	p.Bind(&f.world.Prefiltered)
	return p.Create("Ambient", gpu.RGBA16F, f.sceneSize)
}
