// Package fluid draws the scene's fluids.
//
// One pass finds the kinds that each tile sees. The next runs a shader with only those kinds in it, sums the
// particles near each pixel into a surface, and writes that into the G-buffer. A mix's shader is compiled in the
// background, and until then the one for all kinds draws the same pixels. Steam and trails are mixed into the
// surface behind, or dithered where that cannot take them.
package fluid

import (
	"cmp"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

const everyKind = spirv.FluidPermutations - 1

// Add draws fluids into the G-buffer, with a shader for just the kinds in each tile. It also returns
// each tile's permutation of those.
func Add(b *frame.Builder, s frame.Surfaces) (_ frame.Surfaces, permutations graph.Buffer) {
	if !b.Settings.Fluids {
		return s, b.Zeros()
	}
	v, own := b.View, frame.PerView[planes](b.View)
	b.OnUpdate(func() { own.update(v) })
	seen := func() bool { return len(own.inView) > 0 }
	planes := frame.List(b, "FluidPlanes", 0, &own.inView)
	cells, particles := own.upload(b)
	permutations = b.Buffer("FluidPermutations", gpu.SizeOf[uint32](b.TileCount()))
	counts := b.Zeroed("PermutationCounts", gpu.SizeOf[spirv.TileCount](spirv.FluidPermutations), seen)
	lists := b.Buffer("PermutationLists", gpu.SizeOf[uint32](spirv.FluidPermutations*b.TileCount()))

	b.Compute("fluids-classify", graph.Main, fluidsClassifyShader{
		Surfaces: s, Planes: planes, Cells: cells, FluidPermutations: &permutations, PermutationCounts: &counts, PermutationLists: &lists,
		Push: func() fluidsClassifyPush { return fluidsClassifyPush{uint32(len(own.inView))} },
	}).Over(b.SceneSize).When(seen)

	own.paint(b, fluidsShader{Permutation: everyKind, Surfaces: &s, Planes: planes, Cells: cells, Particles: particles, PermutationCounts: counts, PermutationLists: lists}, seen)
	return s, permutations
}

// mayShow reports whether a tile can have a permutation in this frame.
func (s *planes) mayShow(v *frame.View, permutation uint32) bool {
	if !v.Settings.TileClasses {
		return permutation == everyKind
	}
	return permutation != 0 && permutation&^uint32(s.kinds) == 0
}

// paint has a variant for each permutation. Until one is ready, the shader for every kind draws the same pixels.
func (s *planes) paint(b *frame.Builder, shader fluidsShader, seen func() bool) {
	v, standard := b.View, b.Pipeline(gpu.PipelineDesc{Name: "fluids"}, shader)
	variants := frame.Variants[uint32]{Start: func(device *gpu.Device, permutation uint32) frame.Variant {
		return frame.Variant{standard: device.StartPipeline(Pipeline(permutation))}
	}}
	b.OnUpdate(func() {
		for permutation := uint32(0); seen() && permutation < everyKind; permutation++ {
			if s.mayShow(v, permutation) {
				ready, _, err := variants.Want(v.Context, permutation)
				v.Counts.AwaitingShaders += int(frame.Bit(!ready))
				v.Fail(err)
			}
		}
	})
	p := b.Compute("fluids", graph.Main, shader).When(seen)
	p.Consume(gpu.Indirect, shader.PermutationCounts)
	p.Record(func(c *graph.Context) {
		for permutation := range uint32(spirv.FluidPermutations) {
			if s.mayShow(v, permutation) {
				c.Use(cmp.Or(variants.Pipeline(permutation, standard), standard))
				c.Push(gpu.BytesOf(&fluidsPush{uint32(len(s.inView)), permutation}))
				c.DispatchIndirect(c.Buffer(shader.PermutationCounts), gpu.SizeOf[spirv.TileCount](int(permutation)))
				c.Disjoint()
			}
		}
	})
}

// Pipeline describes the one that paints the tiles of a permutation.
func Pipeline(permutation uint32) gpu.PipelineDesc {
	desc := gpu.PipelineDesc{Name: "fluids"}
	fluidsShader{Permutation: permutation}.Describe(&desc)
	return desc
}
