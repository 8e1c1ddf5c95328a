package passes

import (
	"math/bits"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// rasterizeVisibility keeps the nearest triangle in each pixel.
func (f *frame) rasterizeVisibility(from culled, visibility graph.Buffer) graph.Buffer {
	f.rasterize("visibility"+stageNames[from.stage], spirv.RasterizeVisibility, from, f.sceneSize, func(p *graph.Pass) {
		visibility = p.ModifyBuffer(visibility)
	})
	return visibility
}

// rasterizeShadows keeps the nearest depth in each texel of the maps that are due.
func (f *frame) rasterizeShadows(from culled, atlas graph.Image) graph.Image {
	p := f.graph.Compute("shadows-clear", spirv.ClearShadows, f.shadowQueue())
	p.Record(func(c *graph.Context) {
		const rowsPerThread = 8
		var largest int32
		for _, v := range f.viewpoints[1:] {
			largest = max(largest, v.Size[0], v.Size[1], 2*rowsPerThread)
		}
		c.Push(gpu.BytesOf(&largest))
		c.Dispatch(int(largest), len(f.atlas.due)*int(largest)/rowsPerThread)
	})
	p.Read(f.inputs.viewpoints)
	atlas = p.Modify(atlas)
	side := 2 * f.Settings.ShadowSize
	f.rasterize("shadows", spirv.RasterizeShadows, from, graph.Size{Width: side, Height: side}, func(p *graph.Pass) { atlas = p.Modify(atlas) })
	return atlas
}

// rasterize draws a stage's small triangles in one pass, and the strips of its large ones in a
// second. Each pass is given its target by bindTarget.
func (f *frame) rasterize(name, shader string, from culled, over graph.Size, bindTarget func(*graph.Pass)) {
	// Foliage makes strips by the pixel, so the room must keep growing with the target.
	pixels := over.Width * over.Height
	room := max(min(pixels/8, 1<<20), pixels/16, 1<<14)
	if f.StripRoom != 0 {
		room = f.StripRoom
	}
	room = min(room, f.device.MaxBufferBytes()/gpu.SizeOf[spirv.Strip](1))
	strips := f.graph.Buffer("Strips"+stageNames[from.stage], gpu.SizeOf[spirv.Strip](room), graph.Transient)
	queue := graph.Main
	if from.stage == spirv.StageShadows {
		queue = f.shadowQueue()
	}
	for step, suffix := range [...]string{"", "-strips"} {
		constants := gpu.Constants{1: uint32(step), 3: flag(!f.device.FiltersAnisotropically() && from.stage != spirv.StageShadows)}
		p := f.graph.Compute(name+suffix, shader, queue, constants[:]...)
		constants[0] = flag(true)
		cutout := f.pipeline(gpu.PipelineDesc{Name: name + suffix, Compute: shader, Constants: constants})
		slot := f.materialSlot(func(l look) *gpu.Pipeline {
			return pipelineIf(l.cutout && (l.deferred || l.casts && from.stage == spirv.StageShadows), cutout)
		})
		p.Over(over)
		p.Long()
		f.bindMeshes(p)
		bindFixed(p, &f.world.Topology)
		p.Read(f.inputs.viewpoints)
		bindFixed(p, &f.world.BatchTable)
		p.Read(from.work)
		if from.counts = p.ModifyBuffer(from.counts); step == 0 {
			strips = p.WriteBuffer(strips)
		} else {
			strips = p.ModifyBuffer(strips)
		}
		bindTarget(p)
		p.Record(func(c *graph.Context) { f.dispatchQueues(c, from.stage, step == 1, room, slot, cutout) })
	}
}

// dispatchQueues starts enough threads to fill the device, or fewer for a short queue. They then
// take its items in turn, however many there are.
func (f *frame) dispatchQueues(c *graph.Context, stage int, strips bool, room, slot int, cutout *gpu.Pipeline) {
	views, queues, first := f.viewsIn(stage), f.world.RasterBins, uint32(0)
	for i := range queues {
		q := &queues[i]
		if views*q.Clusters == 0 || !q.Deferred && stage != spirv.StageShadows {
			continue
		}
		work := spirv.Rasterizing{Bin: uint32(i), BinStart: uint32(q.Start * views), FirstStrip: first, Strips: f.stripsFor(i, room) / 2, Lanes: lanesFor(q)}
		if first += 2 * work.Strips; q.Cutout != nil {
			work.Material = q.Cutout.Index
			c.Use(f.pipelineFor(slot, q.Cutout, scene.Triangles, cutout))
			c.Bind(spirv.FirstMap, q.Cutout.Textures[:]...)
			c.Disjoint()
		}
		threads := views * q.Clusters * int(work.Lanes)
		if strips {
			threads = 32 * min(2*int(work.Strips), 64*views*q.Triangles)
		}
		c.Push(gpu.BytesOf(&work))
		c.Dispatch(min(threads, f.device.Threads()), 1)
		c.Draws++
	}
}

// stripsFor returns a queue's share of the room. Solid surfaces get a third, if there are others.
// Of the rest, half is shared evenly and half by size.
func (f *frame) stripsFor(queue, room int) uint32 {
	queues := f.world.RasterBins
	switch {
	case len(queues) == 1:
		return uint32(room)
	case queue == 0:
		return uint32(room / 3)
	}
	return uint32(room/3/(len(queues)-1) + room/3*queues[queue].Clusters/(f.world.Clusters-queues[0].Clusters))
}

// lanesFor gives a queue's usual cluster a thread for each triangle.
func lanesFor(q *gpuscene.RasterBin) uint32 {
	return uint32(min(max(1<<bits.Len(uint(max(q.Triangles/q.Clusters, 1)-1)), 16), 1<<spirv.TriangleBits))
}
