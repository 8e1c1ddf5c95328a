// Package geometry fills the G-buffer, and culls what other things hide.
package geometry

import (
	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/meshdraw"
)

// Add fills the G-buffer, in two stages. The first draws what was seen in the last frame, and the
// second whatever else that does not hide.
func Add(b *frame.Builder, m frame.Meshes) (frame.Surfaces, frame.Visibility) {
	v, o := b.View, frame.PerView[occlusion](b.View)
	history := newHistory(b)
	lost := frame.Lost(b, history.Last)
	b.OnUpdate(func() { o.update(v, lost()) })
	candidates := meshdraw.CullInstances(b, meshdraw.Stage{Software: b.HasVisibilityBuffer(), Views: &o.views, MostViews: func() int { return 1 }}, m, b.Zeros())
	seen := candidates.NewVisibility(b)
	cull := func(pyramid graph.Buffer) meshdraw.Lists {
		return candidates.CullForCamera(b, m, &seen, &history, pyramid)
	}

	if b.HasVisibilityBuffer() {
		visibility := newVisibilityBuffer(b)
		early := cull(graph.Buffer{})
		if early.RasterizeVisibility(b, m, seen, &visibility); b.Settings.OcclusionCulling {
			pyramid := newPyramid(b)
			reduceDepth(b, pyramidVisibilityShader{VisibilityBuffer: visibility, Pyramid: &pyramid})
			late := cull(pyramid)
			late.RasterizeVisibility(b, m, seen, &visibility)
		}
		return resolveVisibility(b, m, seen, visibility), seen
	}
	s, stages := newSurfaces(b, frame.SurfaceFormats.Depth), []meshdraw.Lists{cull(graph.Buffer{})}
	if drawSurfaces(b, m, stages[0], &s, gpu.Discard, gpu.Clear); b.Settings.OcclusionCulling {
		pyramid := newPyramid(b)
		reduceDepth(b, pyramidShader{Surfaces: s, Pyramid: &pyramid})
		stages = append(stages, cull(pyramid))
		drawSurfaces(b, m, stages[1], &s, gpu.Keep, gpu.Keep)
	}
	drawLobes(b, m, &s, stages...)
	drawIDs(b, m, &s, stages...)
	return s, seen
}

func newSurfaces(b *frame.Builder, depth gpu.Format) (s frame.Surfaces) {
	names := [...]string{"SceneColor", "GBufferA", "GBufferB", "GBufferC", "GBufferD", "GBufferE", "GBufferF"}
	for i, target := range s.Targets() {
		*target = b.Image(names[i], frame.SurfaceFormats.Colors[i], b.SceneSize)
	}
	s.G, s.ObjectID, s.Depth = newLobeTarget(b), newIDTarget(b), b.Image("Depth", depth, b.SceneSize)
	return s
}

// surfaceKinds are the sets of materials that have a shader of their own.
var surfaceKinds = [...]struct {
	onlyModel gbuffer.ShadingModel // Zero for all the rest.
	plain     bool
	untouched uint8 // The targets that a still surface leaves alone.
}{
	{gbuffer.DefaultLit, true, frame.TargetD | frame.TargetE | frame.TargetF},
	{gbuffer.DefaultLit, false, frame.TargetD | frame.TargetE | frame.TargetF},
	{gbuffer.Hair, false, 0},
	{0, false, frame.TargetE | frame.TargetF},
}

func kindOf(model gbuffer.ShadingModel, plain bool) int {
	for kind, k := range surfaceKinds {
		if k.onlyModel == model && (plain || !k.plain) {
			return kind
		}
	}
	return len(surfaceKinds) - 1
}
