// Package localexposure exposes each region of the picture for itself, by a bilateral grid of its
// log luminance (Chen, Paris and Durand, 2007).
package localexposure

import (
	"math"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

const (
	cellsAcross       = 24  // On the picture's longer side.
	slices            = 16  // Of luminance, each a stop wide.
	adaptationSeconds = 0.3 // The grid's time constant.
)

// Add returns the picture with less contrast between its regions. Exposure is the frame's own.
func Add(b *frame.Builder, picture frame.Resolved, exposure graph.Buffer) frame.Resolved {
	if b.Settings.LocalExposure == 0 {
		return picture
	}
	v, cells := b.View, b.OutputSize.Divided(max(b.Width, b.Height, cellsAcross)/cellsAcross)
	last, grid := b.Graph.NewImageHistory("LuminanceGrid", graph.ImageDesc{Format: gpu.RGBA16F, Size: cells, Depth: slices})
	lost := frame.Lost(b, last)
	b.Compute("local-exposure-grid", graph.Main, gridShader{Resolved: picture, ThisExposure: exposure, LastGrid: last, Grid: &grid, Push: func() gridPush {
		if lost() || v.Age == 0 {
			return gridPush{Blend: 1}
		}
		return gridPush{Blend: float32(1 - math.Exp(-max(v.Elapsed.Seconds(), 0)/adaptationSeconds))}
	}})
	adapted := b.Image("Adapted", gpu.RGBA16F, b.OutputSize)
	b.Compute("local-exposure", graph.Main, applyShader{Resolved: picture, ThisExposure: exposure, Grid: grid, Adapted: &adapted, Push: func() applyPush {
		return applyPush{Strength: v.Settings.LocalExposure}
	}})
	picture.Color = adapted
	return picture
}
