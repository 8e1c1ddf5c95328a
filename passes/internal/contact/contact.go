// Package contact traces the sun's finest shadows on the screen.
package contact

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// Add returns how much of the sun each pixel keeps after a short trace toward it. Where rays give the
// view its shadows, it returns theirs.
func Add(b *frame.Builder, s frame.Surfaces, traced graph.Image) graph.Image {
	if !b.Settings.Shadows || !b.Settings.ContactShadows || b.TracesShadows() {
		return traced
	}
	v, lit := b.View, b.Image("ContactShadows", gpu.R8, b.SceneSize)
	asks := func(c *gpuscene.Caster) bool { return c.Shadows&scene.ContactShadow != 0 }
	b.OnUpdate(func() {
		v.Enable(spirv.FeatureContact, v.Constants.ToSun != mgl32.Vec3{} && slices.ContainsFunc(v.Scene.Casters, asks))
	})
	b.Compute("contact", b.ScreenQueue(), contactShader{Surfaces: s, Lit: &lit}).When(func() bool { return v.Has(spirv.FeatureContact) })
	return lit
}
