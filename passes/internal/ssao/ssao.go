// Package ssao is screen-space ambient occlusion.
package ssao

import (
	"math"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/settings"
)

// samples holds the directions that a pixel searches, and its steps each way along one.
var samples = [...][2]uint32{settings.Low: {1, 3}, settings.Medium: {2, 3}, settings.High: {2, 5}, settings.Ultra: {4, 8}}

// Add estimates how much of the sky each pixel sees: 0 is none, 1 is all.
func Add(b *frame.Builder, s frame.Surfaces, t frame.Tiles) graph.Image {
	if !b.Settings.SSAO {
		return b.White()
	}
	live, occlusion := &b.View.Settings, b.Image("AO", gpu.R8, b.SceneSize)
	var byQuality [len(samples)]*gpu.Pipeline
	for quality, n := range samples {
		byQuality[quality] = b.Pipeline(gpu.PipelineDesc{Name: "ssao"}, ssaoShader{Slices: n[0], Steps: n[1]})
	}
	b.Compute("ssao", b.ScreenQueue(), ssaoShader{Slices: samples[0][0], Steps: samples[0][1], Surfaces: s, Tiles: t, Occlusion: &occlusion, Push: func() ssaoPush {
		longest, widest := live.SSAORadius, float32(0.15)
		if live.GI { // Rays see all but the finest detail, and so has a bake. What they miss is a matter of pixels, at any scale.
			longest, widest = math.MaxFloat32, 0.04
		}
		return ssaoPush{LongestRadius: longest, Widest: widest}
	}}).Substitute(func(*gpu.Pipeline) *gpu.Pipeline { return byQuality[live.SSAOQuality] })
	return occlusion
}
