// Package lighting lights the G-buffer.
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
func Add(b *frame.Builder, s frame.Surfaces, with frame.Shading, found frame.ScreenLight, indirect frame.Indirect, bounce frame.Bounce) frame.Surfaces {
	s.Unlit = b.Image("UnlitCoverage", gpu.R8, b.SceneSize)
	for class, name := range classNames {
		p := b.Compute("lighting-"+name, graph.Main, lightingShader{
			Class: uint32(class), Surfaces: &s, Meshes: with.Meshes, Lights: with.Lights, Environment: with.Environment, Tiles: with.Tiles, Froxels: with.Fog,
			ScreenLight: found, Indirect: indirect, Bounce: bounce, Push: func() lightingPush { return lightingPush{bounce.Flashlights()} },
		})
		p.Consume(gpu.Indirect, with.Tiles.Classes)
		p.When(func() bool { return mayHave(b.View, class) }).Record(func(c *graph.Context) {
			c.DispatchIndirect(c.Buffer(with.Tiles.Classes), gpu.SizeOf[spirv.TileCount](class))
		})
	}
	return s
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
		return v.Scene.Models&^(1<<gbuffer.DefaultLit) != 0 || !v.Settings.Lighting
	}
	return true
}
