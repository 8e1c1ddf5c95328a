package meshdraw

import (
	"fmt"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/gpuscene"
)

const (
	// spareClusters is shared among a stage's views, and in each among the batches that could use it.
	spareClusters = 1 << 21
	// maxChunks is as many as triangles' IDs can number.
	maxChunks = 1 << (32 - spirv.TriangleBits) / spirv.ChunkClusters
)

// rooms divides each view's lists among the batches. It follows what a view can show, and not all that
// exists: a batch whose candidates do not fit is drawn coarser.
type rooms struct {
	byBatch []Room
	bins    []Room
	chunks  int  // In all.
	tight   bool // Some batch may not fit.
}

func blocksOf(groups int) int { return (groups + spirv.BlockGroups - 1) / spirv.BlockGroups }

// chunksFor is the most that some of a batch's clusters can make. Each block's last may be nearly empty.
func chunksFor(b *gpuscene.Batch, clusters int) int {
	blocks := blocksOf(int(b.Groups))
	return min((clusters+blocks*(spirv.ChunkClusters-1))/spirv.ChunkClusters, blocks*b.MostClusters)
}

// usual allows for the distant instances' first levels, and for the few that are near enough to need all.
func usual(b *gpuscene.Batch) int { return b.Roots + 4*b.MostClusters }

func (r *rooms) divide(s *gpuscene.Scene, views, pressure, mostChunks, debugClusters int) error {
	large := 0
	for _, b := range s.Batches {
		if b.Clusters > b.Roots+usual(b) {
			large++
		}
	}
	spare := spareClusters / max(views, 2) / max(large, 1)
	r.byBatch, r.bins = zeros(r.byBatch, s.BatchSlots), zeros(r.bins, len(s.RasterBins))
	for halvings := range 32 {
		r.chunks, r.tight = 0, false
		clear(r.bins)
		for _, b := range s.Batches {
			extra := (usual(b) + spare) >> (pressure*(pressure+1)/2 + halvings) // Memory pressure leaves a half, and then an eighth.
			if debugClusters != 0 {
				extra = min(extra, debugClusters)
			}
			room := Room{First: uint32(r.chunks), Chunks: uint32(chunksFor(b, min(b.Roots+extra, b.Clusters)))}
			r.chunks, r.tight = r.chunks+int(room.Chunks), r.tight || b.Roots+extra < b.Clusters
			if bin := &r.bins[b.Bin]; b.Casts() {
				if bin.Chunks == 0 {
					bin.First = room.First
				}
				bin.Chunks, room.BinFirst = uint32(r.chunks)-bin.First, bin.First
			}
			r.byBatch[b.Index] = room
		}
		if r.chunks <= mostChunks {
			return nil
		}
	}
	err := fmt.Errorf("the scene's instances have %d clusters of up to %d triangles even at their coarsest, and there is room to list %d",
		r.chunks*spirv.ChunkClusters, 1<<spirv.TriangleBits, mostChunks*spirv.ChunkClusters)
	r.chunks = 0
	return err
}

func zeros(s []Room, count int) []Room {
	s = slices.Grow(s[:0], count)[:count]
	clear(s)
	return s
}

// chunkBytes is what a chunk takes in the largest of a stage's lists.
func chunkBytes(software bool) int {
	if software {
		return gpu.SizeOf[[2]uint32](spirv.ChunkClusters)
	}
	return spirv.ChunkClusters * gpu.DrawBytes
}

// BytesPerView is the least that one view adds to the largest of a stage's lists.
func BytesPerView(s *gpuscene.Scene, software bool) int {
	chunks := 0
	for _, b := range s.Batches {
		chunks += chunksFor(b, b.Roots)
	}
	return max(chunks*chunkBytes(software), gpu.SizeOf[uint32](s.GroupSlots))
}
