// Package taa is temporal anti-aliasing, which also hides changes of scale.
//
// It averages jittered samples at the output's size. While nothing changes, it neither doubts nor clamps its
// history, so a still picture converges to a supersampled one. Otherwise the history must predict each frame's
// samples. It is dropped as far as those differ from it in one direction, beyond their usual noise there, and where
// a surface with another speed is uncovered.
//
// It averages light itself, so that highlights keep their energy. In motion, the samples often miss a lamp or a
// glint that is smaller than a pixel, so highlights.glsl follows such a spot as a point.
package taa

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// History is the resolved image of the last frame, which TAA and reflections read, and of this one.
type History struct{ Last, next graph.Image }

// Begin declares the history, before anything reads it.
func Begin(b *frame.Builder) (h History) {
	if !b.Settings.TAA && !b.Settings.SSR {
		return History{next: b.Image("Resolved", gpu.RGBA16F, b.OutputSize)}
	}
	h.Last, h.next = b.Graph.ImageHistory("Resolved", gpu.RGBA16F, b.OutputSize)
	frame.RestartIfLost(b, h.Last)
	return h
}

// Resolve brings the scene to the output's size, through TAA if that is on.
func (h History) Resolve(b *frame.Builder, s frame.Surfaces, layers frame.Layers) frame.Resolved {
	to := frame.Resolved{Color: h.next, Unlit: b.Image("ResolvedUnlit", gpu.R8, b.OutputSize)}
	if !b.Settings.TAA {
		b.Compute("resample", graph.Main, resampleShader{Surfaces: s, Resolved: &to})
		return to
	}
	v := b.View
	lastUnlit, unlit := b.Graph.ImageHistory("UnlitHistory", gpu.R16F, b.OutputSize)
	frame.RestartIfLost(b, lastUnlit)
	lastStatistics, statistics := b.Graph.ImageHistory("TAAStatistics", gpu.R11G11B10F, b.OutputSize)
	frame.RestartIfLost(b, lastStatistics)
	cameras := frame.PerView[cameraHistory](v)
	b.OnUpdate(func() { cameras.advance(v) })
	discontinuous := func() [4]int32 { return v.PixelsAround(v.Scene.Jumped.Union(v.Scene.Vanished)) }

	supersampled := b.SceneSize.Width > b.OutputSize.Width || b.SceneSize.Height > b.OutputSize.Height
	still := func() bool { return v.Constants.History == spirv.HistoryStill }
	b.Compute("taa-still", graph.Main, stillShader{
		Surfaces: s, History: h.Last, LastUnlit: lastUnlit, UnlitHistory: &unlit, Resolved: &to, LastStatistics: lastStatistics, Statistics: &statistics,
		Supersampled: supersampled,
	}).When(still)

	cells := b.SceneSize.Divided(CellSize)
	lastHighlights, highlights := b.Graph.BufferHistory("Highlights", gpu.SizeOf[Highlight](cells.Width*cells.Height))
	lost := frame.Lost(b, lastHighlights)
	b.Compute("taa-highlights", graph.Main, trackShader{Surfaces: s, Layers: layers, History: h.Last, LastHighlights: lastHighlights, Highlights: &highlights, Push: func() trackPush {
		return trackPush{Discontinuous: discontinuous(), Columns: uint32(cells.Width), Continues: frame.Bit(!lost() && v.Constants.History != spirv.HistoryNone)}
	}}).Over(cells)
	b.Compute("taa", graph.Main, taaShader{
		Surfaces: s, Layers: layers, History: h.Last, LastUnlit: lastUnlit, UnlitHistory: &unlit, Resolved: &to, Highlights: highlights,
		LastStatistics: lastStatistics, Statistics: &statistics,
		Supersampled: supersampled,
		Push: func() taaPush {
			return taaPush{Earlier: cameras.earlier, Discontinuous: discontinuous(), Columns: uint32(cells.Width)}
		},
	}).When(func() bool { return !still() })
	return to
}

// cameraHistory keeps the last frame's WorldToPreviousClip.
type cameraHistory struct {
	worldToClip mgl32.Mat4
	earlier     EarlierCamera
}

func (h *cameraHistory) advance(v *frame.View) {
	toLastOrigin := mgl32.Translate3D(v.Shift.Mul(-1).Elem())
	h.earlier.ViewToClip = h.worldToClip.Mul4(toLastOrigin).Mul4(v.Constants.ViewToWorld)
	h.worldToClip = v.Constants.WorldToPreviousClip
}
