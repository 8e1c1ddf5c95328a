package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

func (f *frame) prepareReflections() {
	c := &f.constants
	c.SSRSteps, c.ProbeCount = raySteps[f.Settings.SSRQuality], 0
	if f.Settings.Probes {
		c.ProbeCount = uint32(copy(c.Probes[:], f.world.Probes.List))
	}
}

// reflections returns the pre-exposed radiance in each pixel's specular lobe, with its
// smoothed ambient occlusion in alpha.
func (f *frame) reflections(s surfaces, occlusion, rays graph.Image) graph.Image {
	p := f.compute("reflections", spirv.Reflections, f.screenQueue(), flag(f.Settings.SSAO), flag(f.Settings.SSR))
	p.Read(f.inputs.lastExposure)
	s.sample(p)
	f.bindEnvironment(p)
	f.sampleOrWhite(p, occlusion, gpu.R8)
	f.sampleOrWhite(p, rays, gpu.RGBA16F)
	ambient := p.Create("Ambient", gpu.RGBA16F, f.sceneSize)
	bindFixed(p, &f.world.Materials)
	pipeline := f.computePipeline("reflections", spirv.Reflections, flag(f.Settings.SSAO), flag(f.Settings.SSR))
	p.Record(func(c *graph.Context) {
		c.Use(f.forBake(pipeline))
		c.Dispatch(c.InUse(f.sceneSize).Dx(), f.sceneSize.Height)
	})
	return ambient
}

// bindEnvironment binds what environment.glsl expects.
func (f *frame) bindEnvironment(p *graph.Pass) {
	bindFixed(p, &f.world.Prefiltered, &f.world.Irradiance, &f.world.Probes.Prefiltered, &f.world.Probes.Irradiance)
}
