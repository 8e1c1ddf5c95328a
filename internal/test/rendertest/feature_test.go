package rendertest

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

func TestShadersSampleWhatAShotDescribes(t *testing.T) {
	shot := Shot{
		Camera: scene.Camera{Eye: mgl32.Vec3{0, 2, 0}, Target: mgl32.Vec3{0, 2, -1}, FieldOfView: 90, Near: 0.1},
		Surfaces: func(r Ray) Hit {
			hit := Planes(mgl32.Vec3{0, 1, 0})(r)
			hit.Color, hit.BaseColor = mgl32.Vec3{0.5, 3, 20}, mgl32.Vec3{1, 0, 0}
			hit.Model, hit.Mask, hit.Custom = gbuffer.Subsurface, gbuffer.HasCustom, mgl32.Vec4{0.2, 0.4, 0.6, 0.8}
			return hit
		},
		Picture: func(x, y int) mgl32.Vec3 { return mgl32.Vec3{float32(x), float32(y), 0.25} },
	}
	for name, c := range map[string]struct {
		input func(Inputs) graph.Image
		want  mgl32.Vec3
	}{
		// The last of four rows looks down at a slope of 3/4, so it meets the floor 8/3 m away.
		"depth":   {func(in Inputs) graph.Image { return in.Surfaces.Depth }, mgl32.Vec3{0.1 * 3 / 8}},
		"colour":  {func(in Inputs) graph.Image { return in.Surfaces.Color }, mgl32.Vec3{0.5, 3, 20}},
		"C":       {func(in Inputs) graph.Image { return in.Surfaces.C }, mgl32.Vec3{1, 0, 0}},
		"D":       {func(in Inputs) graph.Image { return in.Surfaces.D }, mgl32.Vec3{0.2, 0.4, 0.6}},
		"picture": {func(in Inputs) graph.Image { return in.Picture.Color }, mgl32.Vec3{1, 3, 0.25}},
	} {
		t.Run(name, func(t *testing.T) {
			got := NewFeature(t, settings.Neutral(), 4, 4, func(_ *frame.Builder, in Inputs) graph.Image { return c.input(in) }).Draw(shot).At(1, 3).Vec3()
			if !Near(got.Sub(c.want).Len(), 0, 1e-5) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}
