package meshdraw

// How the clusters that may be drawn, the candidates, are shared among work groups.
const (
	// Coarsenings is how many errors a batch may be drawn with. Each allows twice the last, and the last any.
	Coarsenings = 8
	// SpanBlocks is how many blocks share a sum of their chunks.
	SpanBlocks = 64
)

// CasterHistoryBits is the logarithm of the size of the table of clusters that were hidden from the sun.
const CasterHistoryBits = 21

// Chunk is the candidates of one work group, which all come from one block of cluster groups.
type Chunk struct {
	View, Block uint32
	Index       uint32 // Among the block's.
	Coarsening  uint32
}

// Room is a batch's share of one view's lists, in chunks.
type Room struct {
	First, Chunks uint32
	BinFirst      uint32 // That of the first batch in its raster bin.
}

// Culling is the push constants of culling.
type Culling struct {
	OccluderWidth, OccluderHeight int32 // The pixels of the cascades' pyramid.
	Views, Blocks, Batches        uint32
	Chunks                        uint32 // The room of one view.
	BatchWords                    uint32 // The counts of one batch in one view.
	Measures                      uint32 // If 1, it only finds what each coarsening would take.
}

// The hardware draws a shadow map from near to far, since a hidden texel costs it far less than one that it writes.
const (
	DepthBuckets = 64 // One for each thread of a chunk.
	BucketShift  = 24
)

// MergedDraw is some triangles of a run of cluster groups.
type MergedDraw struct {
	Groups     uint32 // The first, and above spirv.GroupBits their number.
	FirstIndex uint32
	Indices    uint32 // Their number, and above BucketShift their depth bucket.
}
