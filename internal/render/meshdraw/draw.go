package meshdraw

import (
	"cmp"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
)

// RasterizeVisibility keeps the nearest triangle in each pixel.
func (l Lists) RasterizeVisibility(b *frame.Builder, m frame.Meshes, seen frame.Visibility, visibility *graph.Buffer) {
	l.rasterize(b, b.SceneSize, func(strips, cutout bool) frame.Shader {
		return RasterizeVisibilityShader{Cutout: cutout, DrawsStrips: strips, Meshes: m, Candidates: l.Candidates, Lists: &l, Visibility: seen, VisibilityBuffer: visibility}
	}, visibilityTilesShader{})
}

// RasterizeShadows keeps the nearest depth in each texel. It expects to fill about the given size.
func (l Lists) RasterizeShadows(b *frame.Builder, m frame.Meshes, atlas *graph.Image, over graph.Size) {
	l.rasterize(b, over, func(strips, cutout bool) frame.Shader {
		return RasterizeShadowsShader{Cutout: cutout, DrawsStrips: strips, Meshes: m, Candidates: l.Candidates, Lists: &l, Atlas: atlas}
	}, shadowTilesShader{})
}

// rasterize draws small triangles in one pass, and in a second the strips of larger ones and the tiles of the largest.
// The shader for tiles has no binding that the others lack.
func (l *Lists) rasterize(b *frame.Builder, over graph.Size, shader func(strips, cutout bool) frame.Shader, tiles frame.Shader) {
	// Foliage makes strips by the pixel, so the room must keep growing with the target.
	pixels := over.Width * over.Height
	room := min(cmp.Or(b.Debug.StripRoom, max(min(pixels/8, 1<<20), pixels/16, 1<<14)), b.Device.MaxBufferBytes()/gpu.SizeOf[spirv.Strip](1))
	l.Strips = b.Buffer("Strips"+l.Suffix, gpu.SizeOf[spirv.Strip](room))
	l.Large = b.Buffer("LargeTriangles"+l.Suffix, gpu.SizeOf[[2]uint32](spirv.MostLarge)+gpu.SizeOf[spirv.Strip](spirv.MostLarge))
	tiled := b.Pipeline(gpu.PipelineDesc{Name: l.Name() + "-tiles"}, tiles)
	name := l.Name()
	for step := range 2 {
		cutout := b.Pipeline(gpu.PipelineDesc{Name: name}, shader(step == 1, true))
		b.EvaluatesMaterials(func(k frame.MaterialKey) *gpu.Pipeline {
			return If(k.Cutout() && (k.Deferred() || k.Casts() && l.Shadows), cutout)
		})
		p := b.Compute(name, l.Queue, shader(step == 1, false)).Over(over).When(l.HasViews)
		p.Long()
		p.Record(func(c *graph.Context) {
			if l.dispatchBins(c, b, step == 1, room, cutout); step == 1 {
				l.dispatchTiles(c, room, tiled)
			}
		})
	}
}

// dispatchBins starts enough threads to fill the device, or fewer for a short bin. They then
// take its items in turn, however many there are.
func (l *Lists) dispatchBins(c *graph.Context, b *frame.Builder, strips bool, room int, cutout *gpu.Pipeline) {
	views, first := len(*l.Views), uint32(0)
	for i := range l.scene.RasterBins {
		bin := &l.scene.RasterBins[i]
		if views*bin.Clusters == 0 || !bin.Deferred && !l.Shadows {
			continue
		}
		work := spirv.Rasterizing{Bin: uint32(i), BinStart: l.BinStart(i), FirstStrip: first, Strips: l.stripsFor(i, room) / 2, Lanes: lanesFor(bin), Large: largeFor(room)}
		if first += 2 * work.Strips; bin.Cutout != nil {
			c.Use(b.Variant(cutout, bin.Cutout))
			c.Disjoint()
		}
		threads := min(l.MostInBin(i)*int(work.Lanes), 4*b.Device.Threads()) // With fewer, the last round leaves much of it idle.
		if strips {
			threads = min(32*min(2*int(work.Strips), 64*views*bin.Triangles), b.Device.Threads())
		}
		c.Push(gpu.BytesOf(&work))
		c.Dispatch(threads, 1)
		c.Draws++
	}
}

func largeFor(room int) uint32 { return uint32(min(room, spirv.MostLarge)) }

// dispatchTiles gives each tile of each view a work group. Only the first bin has solid triangles.
func (l *Lists) dispatchTiles(c *graph.Context, room int, tiled *gpu.Pipeline) {
	if len(l.scene.RasterBins) == 0 || l.scene.RasterBins[0].Clusters == 0 {
		return
	}
	var across, down int
	for i := range *l.Views {
		size := (*l.Views)[i].Size
		across, down = max(across, (int(size[0])-1)/spirv.RasterTileWidth+1), max(down, (int(size[1])-1)/spirv.RasterTileHeight+1)
	}
	c.Use(tiled)
	c.Disjoint()
	c.Push(gpu.BytesOf(&spirv.Rasterizing{Large: largeFor(room)}))
	c.Dispatch3D(across*tiled.Group[0], down, len(*l.Views))
}

// BinStart returns where a raster bin begins in Wanted.
func (l *Lists) BinStart(bin int) uint32 {
	return l.rooms.bins[bin].First * uint32(len(*l.Views)*spirv.ChunkClusters)
}

// MostInBin returns how many clusters a raster bin may have.
func (l *Lists) MostInBin(bin int) int {
	return len(*l.Views) * min(l.scene.RasterBins[bin].Clusters, int(l.rooms.bins[bin].Chunks)*spirv.ChunkClusters)
}

// stripsFor returns a bin's share of the room. Solid surfaces get a third, if there are others.
// Of the rest, half is shared evenly and half by size.
func (l *Lists) stripsFor(bin, room int) uint32 {
	bins := l.scene.RasterBins
	switch {
	case len(bins) == 1:
		return uint32(room)
	case bin == 0:
		return uint32(room / 3)
	}
	return uint32(room/3/(len(bins)-1) + room/3*bins[bin].Clusters/(l.scene.Clusters-bins[0].Clusters))
}

// lanesFor gives a bin's usual cluster a thread for each triangle.
func lanesFor(bin *gpuscene.RasterBin) uint32 {
	return uint32(min(max(1<<bits.Len(uint(max(bin.Triangles/bin.Clusters, 1)-1)), 16), 1<<spirv.TriangleBits))
}

// Consume declares that a raster pass draws the lists.
func (l *Lists) Consume(p *graph.Pass) {
	p.Long()
	p.Consume(gpu.Indirect, l.Counts, l.Draws)
}

// Draw draws what is left of a batch from one of the views, with the pipeline in use.
func (l *Lists) Draw(c *graph.Context, view int, b *gpuscene.Batch, bothSides bool) {
	s := l.scene
	c.Faces(!bothSides, b.Is(spirv.BatchMirrored))
	c.UseIndices(s.Topology, b.ShortIndices)
	room := l.rooms.byBatch[b.Index]
	first, most := (view*l.rooms.chunks+int(room.First))*spirv.ChunkClusters, min(int(room.Chunks)*spirv.ChunkClusters, b.Clusters, gpu.MostDraws)
	c.DrawIndirect(c.Buffer(l.Draws), first, most, c.Buffer(l.Counts), gpu.SizeOf[uint32]((view*s.BatchSlots+b.Index)*l.batchWords()))
	c.Draws++
}

// Push prepares for a batch's draws or its dispatch, with the pipeline in use.
func Push(c *graph.Context, b *gpuscene.Batch, worldToClip *mgl32.Mat4) {
	c.Push(gpu.BytesOf(&spirv.Draw{WorldToClip: *worldToClip, Batch: uint32(b.Index), Flags: b.Flags}))
}

// If is for the choice of [frame.Builder.EvaluatesMaterials].
func If(needed bool, p *gpu.Pipeline) *gpu.Pipeline {
	if needed {
		return p
	}
	return nil
}
