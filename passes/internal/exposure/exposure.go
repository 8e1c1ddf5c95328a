// Package exposure measures how bright the picture is, and follows that as an eye would.
package exposure

import (
	"cmp"
	"math"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

const (
	// adaptationSeconds is the time constant of automatic exposure.
	adaptationSeconds = 0.5
	// settlingFrames is how many frames after a cut take the measured exposure at once. The
	// first may have been stored too bright or too dark to measure well.
	settlingFrames = 3
)

// metered is what the CPU has learnt of a view's automatic exposure, which is a few frames old.
type metered struct {
	frame.Readback[struct{}]
	scene    *scene.Scene
	since    int     // The frame in which the view last began anew.
	exposure float32 // Zero if none is known.
}

// Meter is a view's exposure in this frame.
type Meter struct{ next graph.Buffer }

// Begin gives every later shader the exposure at which it stores colours.
func Begin(b *frame.Builder) (m Meter) {
	b.Common.LastExposure, m.next = b.Graph.BufferHistory("Exposure", gpu.SizeOf[spirv.Exposure](1))
	v, own, lost := b.View, frame.PerView[metered](b.View), frame.Lost(b, b.Common.LastExposure)
	first := frame.PerView[metered](b.All[0].View)
	b.OnUpdate(func() {
		switch {
		case !v.Settings.AutoExposure:
			v.Constants.PreExposure = stops(v.Settings.Exposure)
		case lost() || b.IsFirstFrame() && v.Age == 0 || !b.ShowsColor():
			v.Constants.PreExposure = 1
		case v.Off:
		case v.Resumes: // Its history holds anything, and the first view's is the best guess.
			v.Constants.PreExposure = cmp.Or(first.exposure, 1)
		case v.Counts.Frame > own.since:
			own.Begin(v.Context, "the exposure's copy", gpu.SizeOf[spirv.Exposure](1), struct{}{})
		}
	})
	if b.ShowsColor() {
		b.Download(b.Common.LastExposure, func(c *graph.Context, from *gpu.Buffer) {
			if slot := own.Of(v.Counts.Frame); slot != nil && slot.Buffer != nil {
				c.ReadBack(slot.Buffer, from, gpu.SizeOf[spirv.Exposure](1))
			}
		})
	}
	return m
}

func stops(n float32) float32 { return float32(math.Exp2(float64(n))) }

// Measure returns the exposure at which this frame is shown, and the next is stored.
func (m Meter) Measure(b *frame.Builder, picture frame.Resolved, s frame.Surfaces) graph.Buffer {
	v := b.View
	b.Compute("metering", graph.Main, meteringShader{Resolved: picture, Surfaces: s, Result: &m.next, Push: func() meteringPush {
		push := meteringPush{Gain: stops(v.Settings.ExposureCompensation) * float32(frame.Bit(v.Settings.AutoExposure)), Blend: 1, UniformBackdrop: v.Scene.UniformLuminance}
		if v.Age >= settlingFrames && !b.Reference { // The path tracer's first frames are too noisy to go by.
			push.Blend = float32(1 - math.Exp(-max(v.Elapsed.Seconds(), 0)/adaptationSeconds))
		}
		return push
	}}).Over(graph.Size{Width: 1, Height: 1})
	return m.next
}

// Expected returns what light will be multiplied by in a view's coming frame. It errs on the high
// side: a lamp that is cut off cannot raise the exposure that would show it. With no time budget,
// a shot does not depend on the one before.
func Expected(v *frame.View, in *frame.Input) float32 {
	own := frame.PerView[metered](v)
	if own.scene != in.Source || in.Cameras[v.Index].Camera.Cut && v.Settings.BudgetMS == 0 {
		own.scene, own.since, own.exposure = in.Source, v.NextFrame(), 0
	}
	switch {
	case !v.Settings.AutoExposure:
		return stops(v.Settings.Exposure)
	case !v.ShowsColor():
		return 1
	}
	return cmp.Or(own.exposure, spirv.MaxAutoExposure)
}

// Collect learns from a frame that is over. It returns the view's exposure, or zero if none is known.
func Collect(v *frame.View, number int) float32 {
	own := frame.PerView[metered](v)
	if slot := own.Of(number); slot != nil && slot.Buffer != nil && number > own.since {
		var e spirv.Exposure
		copy(gpu.BytesOf(&e), slot.Mapped)
		own.exposure = e.Wanted * float32(1-e.Black)
	}
	if !v.Settings.AutoExposure {
		return stops(v.Settings.Exposure)
	}
	return own.exposure
}
