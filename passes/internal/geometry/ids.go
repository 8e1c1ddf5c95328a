package geometry

import (
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/hostpass"
)

// idTarget is ObjectID. Like GBufferG it has a pass of its own, which only the frames that read it run.
type idTarget struct {
	frame.OptionalImage
	drawn bool // In this frame.
	kept  bool // For the rest of the scene's life, so that an outline which comes and goes allocates once.
}

func newIDTarget(b *frame.Builder) graph.Image {
	v, own, hostReads := b.View, frame.PerView[idTarget](b.View), b.Custom.Binds(hostpass.ObjectID)
	m := own.Declare(b, "ObjectID", graph.ImageDesc{Format: gpu.RG32F, Size: b.SceneSize, Levels: 1}, func() bool {
		selective := v.Scene.Unshadowed > 0 || slices.ContainsFunc(v.Scene.Lights, func(l gpuscene.Light) bool { return l.IgnoredLayers != 0 })
		v.Enable(spirv.FeatureSelectiveLights, selective)
		own.drawn = hostReads || selective || v.Scene.Outlined > 0
		own.kept = own.drawn || own.kept && !v.NewScene
		return own.kept
	})
	b.OnUpdate(func() {
		if v.Has(spirv.FeatureSelectiveLights) {
			v.Constants.ObjectID = own.TextureIndex(v)
		}
	})
	return m
}

func resolveIDs(b *frame.Builder, m frame.Meshes, triangles graph.Image, s *frame.Surfaces) {
	own := frame.PerView[idTarget](b.View)
	b.Compute("object-id", graph.Main, idsShader{Meshes: m, Triangles: triangles, Surfaces: s}).When(func() bool { return own.drawn })
}
