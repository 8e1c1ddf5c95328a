// Package tile classifies the squares of the screen, for lighting.
package tile

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// Add sorts tiles by the shading models in them, and finds the depths and the lights that they hold.
func Add(b *frame.Builder, s frame.Surfaces, lights frame.Lights) frame.Tiles {
	t := frame.Tiles{
		Info:        b.Buffer("Tiles", gpu.SizeOf[spirv.Tile](b.TileCount())),
		Classes:     b.Zeroed("TileClasses", gpu.SizeOf[spirv.TileCount](spirv.Classes)+gpu.SizeOf[uint32](spirv.Classes*b.TileCount()), nil),
		SparseDepth: b.Image("SparseDepth", gpu.R32F, b.SceneSize.Divided(spirv.SparseStep)),
	}
	p := b.Compute("classify", b.ScreenQueue(), classifyShader{Surfaces: s, Tiles: &t}).Over(b.SceneSize.Divided(2))
	// An image's first reader changes its layout. Were that a later pass, the other queue would wait for it.
	for _, target := range [...]graph.Image{s.C, s.D, s.E, s.F, s.G, s.ObjectID} {
		p.ConsumeTexture(target)
	}
	t.Lights, t.LightsInFront = binLights(b, t, lights, "binning", "TileLights", false), binLights(b, t, lights, "binning-front", "TileLightsInFront", true)
	return t
}

// binLights marks, for each tile, the lights that reach a depth at which it has a surface, or for
// translucency those that reach anywhere in front of that. Bits never overflow as a list would,
// and they keep the lights in one order.
func binLights(b *frame.Builder, t frame.Tiles, lights frame.Lights, name, buffer string, inFront bool) graph.Buffer {
	v, size := b.View, b.SceneSize.Divided(spirv.TileSize)
	t.Lights = b.Buffer(buffer, gpu.SizeOf[uint32](b.TileCount()*lights.Capacity/32))
	p := b.Compute(name, b.ScreenQueue(), binLightsShader{InFront: inFront, Lights: lights, Tiles: &t}).Over(size)
	p.When(func() bool { return !inFront || v.Scene.HasTranslucent }).Record(func(c *graph.Context) {
		c.Dispatch3D(c.InUse(size).Dx(), size.Height, int(v.Constants.Lights-v.Constants.Suns+31)/32)
	})
	return t.Lights
}
