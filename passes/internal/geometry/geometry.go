// Package geometry fills the G-buffer, and culls what other things hide.
package geometry

import (
	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/gpu"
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
	candidates := meshdraw.CullInstances(b, meshdraw.Stage{Software: b.RasterizesInCompute(), Views: &o.views, MostViews: func() int { return 1 }}, m, b.Zeros())
	seen, visible := candidates.NewVisibility(b), newVisibility(b)

	early := candidates.CullForCamera(b, m, &seen, &history, meshdraw.Occluders{})
	if visible.rasterize(b, m, seen, early, true); b.Settings.OcclusionCulling {
		late := candidates.CullForCamera(b, m, &seen, &history, visible.occluders(b))
		visible.rasterize(b, m, seen, late, false)
	}
	return visible.resolve(b, m, seen), seen
}

func newSurfaces(b *frame.Builder) (s frame.Surfaces) {
	names := [...]string{"SceneColor", "GBufferA", "GBufferB", "GBufferC", "GBufferD", "GBufferE", "GBufferF"}
	for i, target := range s.Targets() {
		*target = b.Image(names[i], frame.SurfaceFormats[i], b.SceneSize)
	}
	s.G, s.ObjectID, s.Depth = newLobeTarget(b), newIDTarget(b), b.Image("Depth", gpu.R32F, b.SceneSize)
	return s
}

// surfaceKinds are the sets of materials that have a shader of their own.
var surfaceKinds = [...]struct {
	onlyModel gbuffer.ShadingModel // Zero for all the rest.
	plain     bool
}{{gbuffer.DefaultLit, true}, {gbuffer.DefaultLit, false}, {gbuffer.Hair, false}, {0, false}}

func kindOf(model gbuffer.ShadingModel, plain bool) int {
	for kind, k := range surfaceKinds {
		if k.onlyModel == model && (plain || !k.plain) {
			return kind
		}
	}
	return len(surfaceKinds) - 1
}
