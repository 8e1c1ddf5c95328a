package passes

import (
	"math"

	"github.com/keel/keel/internal/drawing"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/spirv"
)

const (
	// adaptationSeconds is the time constant of automatic exposure.
	adaptationSeconds = 0.5
	// settlingFrames is how many frames after a cut take the measured exposure at once. The
	// first may have been stored too bright or too dark to measure well.
	settlingFrames = 3
)

func (f *frame) prepareExposure(in drawing.Input) {
	c, s := &f.constants, &f.Settings
	if !s.AutoExposure {
		c.PreExposure, c.ExposureGain = float32(math.Exp2(float64(s.Exposure))), 0
		return
	}
	c.PreExposure, c.ExposureGain, c.ExposureBlend = 0, float32(math.Exp2(float64(s.ExposureCompensation))), 1
	if f.drawn == 0 || !f.showsColor() {
		c.PreExposure = 1
	}
	if f.eye.age >= settlingFrames {
		c.ExposureBlend = float32(1 - math.Exp(-max(in.Elapsed.Seconds(), 0)/adaptationSeconds))
	}
}

// metering decides the exposure at which this frame is shown, and the next is stored.
func (f *frame) metering(color graph.Image) graph.Buffer {
	p := f.compute("metering", spirv.Metering, graph.Main)
	p.Over(graph.Size{Width: 1, Height: 1})
	p.Read(f.inputs.lastExposure)
	p.Sample(color)
	return p.WriteBuffer(f.inputs.exposure)
}
