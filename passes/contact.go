package passes

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

func (f *frame) hasContactShadows() bool {
	asks := func(c *gpuscene.Caster) bool { return c.Shadows&scene.ContactShadow != 0 }
	return f.Settings.ContactShadows && f.constants.ToSun != mgl32.Vec3{} && slices.ContainsFunc(f.world.Casters, asks)
}

// contactShadows returns how much of the sun each pixel keeps after a short trace toward it.
func (f *frame) contactShadows(s surfaces) graph.Image {
	if !f.Settings.Shadows || !f.Settings.ContactShadows {
		return graph.Image{}
	}
	p := f.compute("contact", spirv.Contact, f.screenQueue())
	onlyIf(p, f.sceneSize, f.hasContactShadows)
	s.sample(p)
	return p.Create("ContactShadows", gpu.R8, f.sceneSize)
}
