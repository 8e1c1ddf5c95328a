package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// binTilesOffset is where a bin's spirv.BinTiles is, in a buffer that starts with one word.
func (f *frame) binTilesOffset(bin int) int {
	return gpu.SizeOf[uint32](1) + gpu.SizeOf[spirv.BatchTiles](bin)
}

// resolveVisibility writes the G-buffer from the triangle in each pixel. With no way to index
// textures, each bin has a dispatch of its own, over the tiles in which it is seen.
func (f *frame) resolveVisibility(visibility graph.Buffer) surfaces {
	s := f.newSurfaces(gpu.R32F)
	byTiles, list := f.sortTiles(visibility, &s.depth)

	var pipelines [len(surfaceKinds)]*gpu.Pipeline
	constants := gpu.Constants{3: flag(!f.device.FiltersAnisotropically())}
	p := f.graph.Compute("gbuffer", spirv.GBuffer, graph.Main, constants[:]...)
	for kind, k := range surfaceKinds {
		constants[2], constants[spirv.PlainConstant] = uint32(k.onlyModel), flag(k.plain)
		pipelines[kind] = f.pipeline(gpu.PipelineDesc{Name: "gbuffer", Compute: spirv.GBuffer, Constants: constants})
	}
	slot := f.materialSlot(func(l look) *gpu.Pipeline { return pipelineIf(l.deferred, pipelines[kindOf(l.model, false)]) })
	f.bindMeshes(p)
	bindFixed(p, &f.world.Topology)
	p.Read(f.inputs.states, visibility, byTiles, list)
	p.Long()
	p.Consume(gpu.Indirect, byTiles)
	for _, target := range s.targets() {
		*target = p.Write(*target)
	}
	p.Record(func(c *graph.Context) {
		for _, b := range f.world.Batches {
			if b.Is(spirv.BatchDeferred) {
				c.Use(f.pipelineFor(slot, b.Material, b.Topology, pipelines[kindOf(b.Material.Model, b.Material.Plain)]))
				bindBin(c.Commands, b, &f.constants.WorldToClip)
				c.DispatchIndirect(c.Buffer(byTiles), f.binTilesOffset(b.Index))
				c.Disjoint()
				c.Draws++
			}
		}
	})
	return s
}

// sortTiles lists each bin's tiles, and writes depth on its way.
func (f *frame) sortTiles(visibility graph.Buffer, depth *graph.Image) (byTiles, list graph.Buffer) {
	const pixels = spirv.TileSize * spirv.TileSize // Each could be in another bin.
	byTiles, list = f.inputs.byTiles, f.graph.Buffer("BinTileList", gpu.SizeOf[uint32](pixels*f.tileCount()), graph.Transient)
	finds := f.graph.Buffer("TileBins", gpu.SizeOf[[2]uint32]((pixels+1)*f.tileCount()), graph.Transient)
	for step, name := range [...]string{"sort-tiles", "sort-tiles-ranges", "sort-tiles-list"} {
		p := f.compute(name, spirv.SortTiles, graph.Main, uint32(step))
		p.Read(visibility)
		f.bindClusters(p)
		if byTiles = p.ModifyBuffer(byTiles); step == 0 {
			p.Over(f.sceneSize)
			finds, list, *depth = p.WriteBuffer(finds), p.WriteBuffer(list), p.Write(*depth)
			continue
		}
		finds, list, *depth = p.ModifyBuffer(finds), p.ModifyBuffer(list), p.Modify(*depth)
		p.Record(func(c *graph.Context) {
			items := [...]int{1: f.world.BatchSlots, 2: f.tileCount()}[step]
			c.Push(gpu.BytesOf(&[1]uint32{uint32(f.world.BatchSlots)}))
			c.Dispatch((items+pixels-1)/pixels*spirv.TileSize, spirv.TileSize)
		})
	}
	return byTiles, list
}
