// Package lighting lights the G-buffer.
//
// For a lamp with a size, diffuse light is Lambert's formula over its outline, clipped at the horizon. A highlight
// is the same formula over that outline as half vectors, stretched so that GGX's visible normals become a cosine.
// That needs no fitted table, and keeps a lobe's true shape at grazing angles. Hair, sheen and light from behind
// take 13 directions.
//
// Sheen is Conty and Kulla's, and iridescence is Belcour and Barla's, at each microfacet's own angle. Two rules go
// beyond glTF's specifications, so that a white surface reflects all the light and no more. The light that GGX
// loses between microfacets is given back, and each layer passes on only what it does not reflect toward the eye.
package lighting

import (
	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

var classNames = [spirv.Classes]string{spirv.ClassSky: "sky", spirv.ClassDefault: "default", spirv.ClassHair: "hair", spirv.ClassAny: "any"}

// Add adds all light to the scene's colour, and the fog, with a shader specialised for each class of tile.
//
// In a frame that has spirv.FeatureSkin, skinLight is the diffuse light that the eye gets from each pixel of skin,
// over its albedo. It is 0 in just those pixels that are not skin.
func Add(b *frame.Builder, s frame.Surfaces, with frame.Shading, found frame.ScreenLight, indirect frame.Indirect, bounce frame.Bounce) (_ frame.Surfaces, skinLight graph.Image) {
	simple := sumSimpleLamps(b, s, with)
	light := func(class int, to *frame.Surfaces, skinOnly bool) *graph.Pass {
		p := b.Compute("lighting-"+classNames[class], graph.Main, classShader{lightingShader{
			Class: uint32(class), Surfaces: to, Meshes: with.Meshes, Lights: with.Lights, Environment: with.Environment, Tiles: with.Tiles, Froxels: with.Fog,
			ScreenLight: found, Indirect: indirect, Bounce: bounce, SimpleLampLight: simple,
			Push: func() lightingPush { return lightingPush{bounce.Flashlights(), frame.Bit(skinOnly)} },
		}})
		p.ConsumeTexture(to.ObjectID)
		return overClass(p, with.Tiles, class)
	}
	s.Unlit = b.Image("UnlitCoverage", gpu.R8, b.SceneSize)
	for class := range classNames {
		light(class, &s, false).When(func() bool { return mayHave(b.View, class) })
	}

	// A second run of the same shader needs no further binding, registers or compiling in the first.
	skin, hasSkin := s, func() bool { return b.View.Has(spirv.FeatureSkin) }
	p := b.Graph.Transfer("skin-light-clear", graph.Main).When(hasSkin)
	black := p.ClearTo(b.Image("SkinLight", gpu.R11G11B10F, b.SceneSize))
	p.Record(func(c *graph.Context) { c.Clear(c.Image(black), 0) })
	skin.Color, skin.Unlit = black, b.Image("SkinUnlit", gpu.R8, graph.Size{Width: 1, Height: 1})
	light(spirv.ClassAny, &skin, true).Suffix("-skin").When(hasSkin)
	return s, skin.Color
}

func sumSimpleLamps(b *frame.Builder, s frame.Surfaces, with frame.Shading) graph.Image {
	v, sum := b.View, b.Image("SimpleLampLight", gpu.RGBA16F, b.SceneSize)
	p := b.Compute("lighting-simple-lamps", graph.Main, simpleLampsShader{Surfaces: s, Lights: with.Lights, Environment: with.Environment, Tiles: with.Tiles, SimpleLampLight: &sum})
	overClass(p, with.Tiles, spirv.ClassDefault).When(func() bool { return v.Constants.FirstSimple < v.Constants.Lights })
	return sum
}

func overClass(p *graph.Pass, tiles frame.Tiles, class int) *graph.Pass {
	p.Consume(gpu.Indirect, tiles.Classes)
	p.Record(func(c *graph.Context) {
		c.DispatchIndirect(c.Buffer(tiles.Classes), gpu.SizeOf[spirv.TileCount](class))
	})
	return p
}

// classShader has variants for lobes only in the class whose tiles may hold them.
type classShader struct{ lightingShader }

func (s classShader) Describe(d *gpu.PipelineDesc) frame.Traits {
	if s.Class == spirv.ClassAny {
		return s.lightingShader.Describe(d)
	}
	return s.lightingShader.Describe(d) &^ frame.Lobes
}

// mayHave reports whether any tile could be of a class. A CPU's driver compiles a shader even for an
// empty dispatch, and takes seconds over these.
func mayHave(v *frame.View, class int) bool {
	switch {
	case !v.Settings.TileClasses:
		return class == spirv.ClassAny
	case v.Custom != nil: // The host's passes may write any model.
		return true
	case class == spirv.ClassHair:
		return v.Scene.Models&(1<<gbuffer.Hair) != 0
	case class == spirv.ClassAny:
		return v.Scene.Models&^(1<<gbuffer.DefaultLit) != 0 || v.Scene.Lobes || !v.Settings.Lighting
	}
	return true
}
