package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/settings"
)

var raySteps = [...]uint32{settings.Low: 8, settings.Medium: 16, settings.High: 28, settings.Ultra: 64}

// screenReflections returns what one reflected ray from each glossy pixel finds in the last frame.
func (f *frame) screenReflections(s surfaces, lastColor graph.Image) graph.Image {
	if !f.Settings.SSR {
		return graph.Image{}
	}
	p := f.compute("ssr", spirv.SSR, f.screenQueue())
	p.Read(f.inputs.lastExposure)
	s.sample(p)
	p.Sample(lastColor)
	return p.Create("Rays", gpu.RGBA16F, f.sceneSize)
}
