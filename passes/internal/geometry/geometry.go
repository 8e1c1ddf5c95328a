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
	b.OnUpdate(func() { o.update(v) })
	counted := func() int { return v.Scene.CounterBytes() }
	seen := frame.Visibility{States: b.Graph.Import("States", &o.states), Counters: b.Counters("Counters", gpu.CopySource, counted, counted)}
	cull := func(suffix string, pyramid graph.Buffer) meshdraw.Lists {
		stage := meshdraw.Stage{Suffix: suffix, Software: b.HasVisibilityBuffer(), Views: &o.views, MostViews: func() int { return 1 }}
		return meshdraw.CullForCamera(b, stage, m, &seen, pyramid)
	}

	if b.HasVisibilityBuffer() {
		visibility := newVisibilityBuffer(b)
		if cull("", graph.Buffer{}).RasterizeVisibility(b, m, &visibility); b.Settings.OcclusionCulling {
			pyramid := newPyramid(b)
			reduceDepth(b, pyramidVisibilityShader{VisibilityBuffer: visibility, Pyramid: &pyramid})
			cull("-late", pyramid).RasterizeVisibility(b, m, &visibility)
		}
		return resolveVisibility(b, m, seen, visibility), seen
	}
	s, stages := newSurfaces(b, frame.SurfaceFormats.Depth), []meshdraw.Lists{cull("", graph.Buffer{})}
	if drawSurfaces(b, m, stages[0], &s, gpu.Discard, gpu.Clear); b.Settings.OcclusionCulling {
		pyramid := newPyramid(b)
		reduceDepth(b, pyramidShader{Surfaces: s, Pyramid: &pyramid})
		stages = append(stages, cull("-late", pyramid))
		drawSurfaces(b, m, stages[1], &s, gpu.Keep, gpu.Keep)
	}
	drawLobes(b, m, &s, stages...)
	return s, seen
}

func newSurfaces(b *frame.Builder, depth gpu.Format) (s frame.Surfaces) {
	names := [...]string{"SceneColor", "GBufferA", "GBufferB", "GBufferC", "GBufferD", "GBufferE", "GBufferF"}
	for i, target := range s.Targets() {
		*target = b.Image(names[i], frame.SurfaceFormats.Colors[i], b.SceneSize)
	}
	s.G, s.Depth = newLobeTarget(b), b.Image("Depth", depth, b.SceneSize)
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
