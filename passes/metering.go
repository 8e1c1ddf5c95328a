package passes

import (
	"math"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/scene"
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
	c.UniformBackdrop = f.world.UniformLuminance
	if f.drawn == 0 || !f.showsColor() {
		c.PreExposure = 1
	}
	if f.eye.age >= settlingFrames {
		c.ExposureBlend = float32(1 - math.Exp(-max(in.Elapsed.Seconds(), 0)/adaptationSeconds))
	}
}

// metered is the last exposure that the CPU has learnt of, which is a few frames old.
type metered struct {
	scene    *scene.Scene
	exposure float32
}

// expectedExposure errs on the high side: a lamp that is cut off cannot raise the exposure that would show it.
func (r *renderer) expectedExposure(of *scene.Scene) float32 {
	switch s := &r.frame.Settings; {
	case !s.AutoExposure:
		return float32(math.Exp2(float64(s.Exposure)))
	case r.metered.scene == of:
		return r.metered.exposure
	case r.frame.showsColor():
		return spirv.MaxAutoExposure
	}
	return 1
}

func (m *metered) learn(of *scene.Scene, e spirv.Exposure) {
	if e.Black != 0 {
		*m = metered{}
	} else if e.Wanted > 0 {
		*m = metered{of, e.Wanted}
	}
}

// metering decides the exposure at which this frame is shown, and the next is stored.
func (f *frame) metering(from colorImage, s surfaces) graph.Buffer {
	p := f.compute("metering", spirv.Metering, graph.Main)
	p.Over(graph.Size{Width: 1, Height: 1})
	p.Read(f.inputs.lastExposure)
	p.Sample(from.color, from.unlit, s.depth, s.c)
	return p.WriteBuffer(f.inputs.exposure)
}
