package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/settings"
)

// occlusionSamples holds the directions that a pixel searches, and its steps each way along one.
var occlusionSamples = [...][2]uint32{settings.Low: {1, 3}, settings.Medium: {2, 3}, settings.High: {2, 5}, settings.Ultra: {4, 8}}

func (f *frame) prepareOcclusion() {
	c, samples := &f.constants, occlusionSamples[f.Settings.SSAOQuality]
	c.AORadius, c.AOSlices, c.AOSteps = f.Settings.SSAORadius, samples[0], samples[1]
}

// ambientOcclusion estimates how much of the sky each pixel sees: 0 is none, 1 is all.
func (f *frame) ambientOcclusion(s surfaces, t tiles) graph.Image {
	if !f.Settings.SSAO {
		return graph.Image{}
	}
	p := f.compute("ssao", spirv.SSAO, f.screenQueue())
	p.Sample(s.depth, s.a, t.sparseDepth)
	return p.Create("AO", gpu.R8, f.sceneSize)
}
