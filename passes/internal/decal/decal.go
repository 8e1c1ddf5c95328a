// Package decal projects marks onto surfaces.
package decal

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

type state struct{ inView []spirv.Decal }

var (
	unitBox = scene.Box{Min: mgl32.Vec3{-0.5, -0.5, -0.5}, Max: mgl32.Vec3{0.5, 0.5, 0.5}}
	tooMany = fmt.Sprintf("over %d decals are in view, so the oldest are not drawn", spirv.MaxDecals)
)

// Add paints colour, normals and roughness into the G-buffer.
func Add(b *frame.Builder, s frame.Surfaces) frame.Surfaces {
	if !b.Settings.Decals {
		return s
	}
	v, own := b.View, frame.PerView[state](b.View)
	b.OnUpdate(func() { own.update(v) })
	b.Compute("decals", graph.Main, decalsShader{
		Surfaces: &s, Decals: frame.List(b, "Decals", 0, &own.inView),
		Push: func() decalsPush { return decalsPush{uint32(len(own.inView))} },
	}).When(func() bool { return len(own.inView) > 0 })
	return s
}

func (s *state) update(v *frame.View) {
	s.inView = slices.Grow(s.inView[:0], spirv.MaxDecals)
	for _, d := range slices.Backward(v.Scene.Decals.List) { // The oldest give way.
		if v.Frustum.Touches(unitBox.Transformed(d.ToWorld)) {
			if len(s.inView) == spirv.MaxDecals {
				v.Warn(tooMany)
				break
			}
			d.Pixels = v.PixelsOf(d.ToWorld)
			s.inView = append(s.inView, d.Decal)
		}
	}
	slices.Reverse(s.inView)
}
