// Package offscreen takes the pictures of views to other views: through a texture, or as a mirror's reflection.
package offscreen

import (
	"fmt"
	"math/bits"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// mirror is a view that has been declared, and that the next which is no mirror will show.
type mirror struct {
	view                *frame.View
	picture, depth      graph.Image
	constants, exposure graph.Buffer
}

func waitingMirrors(b *frame.Builder) *[]mirror {
	return frame.Once(b, func() *[]mirror { return new([]mirror) })
}

// Keep ends a view that is not on the screen.
func Keep(b *frame.Builder, picture frame.Resolved, s frame.Surfaces, exposure graph.Buffer) {
	if b.Role == frame.InTexture {
		fillTexture(b, picture, exposure)
		return
	}
	m, waiting := mirror{b.View, b.Image("Mirrored", gpu.RGBA16F, b.OutputSize), s.Depth, b.Common.Frame, exposure}, waitingMirrors(b)
	b.Compute("mirror-keep", graph.Main, keepShader{Resolved: picture, ThisExposure: exposure, Kept: &m.picture})
	*waiting = append(*waiting, m)
}

func fillTexture(b *frame.Builder, picture frame.Resolved, exposure graph.Buffer) {
	v, texture := b.View, b.Texture()
	b.OnUpdate(func() {
		if history := v.Constants.History; !v.Off && (history == spirv.HistoryNone || history == spirv.HistoryMoved) {
			for _, other := range v.Views {
				if other != v {
					other.Unsettle()
				}
			}
		}
	})
	*texture = texture.Level(0)
	b.Compute("texture", graph.Main, keepShader{InNits: true, Resolved: picture, ThisExposure: exposure, Kept: texture})
	for level := 1; level < bits.Len(uint(max(b.Width, b.Height))); level++ {
		larger := texture.Level(level - 1)
		*texture = texture.Level(level)
		b.Compute("texture-mip", graph.Main, halveShader{Larger: larger, Smaller: texture}).Suffix(fmt.Sprint("-", level))
	}
}

// ShowMirrors puts the pictures of the mirrors that serve a view in place of its own reflections.
func ShowMirrors(b *frame.Builder, s frame.Surfaces, found *frame.ScreenLight, front *frame.FrontLayer) {
	if b.Role == frame.InMirror {
		return
	}
	waiting := waitingMirrors(b)
	for _, m := range *waiting {
		face := frame.PerView[Face](m.view)
		shader := reflectShader{
			Surfaces: s, FrontLayer: *front, Reflections: &found.Ambient, Push: func() Face { return *face },
			MirrorBlock: m.constants, MirrorExposure: m.exposure, Picture: m.picture, MirrorDepth: m.depth,
		}
		b.Compute("mirror", graph.Main, shader).When(func() bool { return !m.view.Off })
		if shader.OfFrontLayer, shader.Reflections = true, &front.Reflections; b.HasGI() {
			b.Compute("mirror-translucent", graph.Main, shader).When(func() bool { return !m.view.Off && b.View.Has(spirv.FeatureFrontLayer) })
		}
	}
	*waiting = nil
}
