package spirv

import (
	"github.com/go-gl/mathgl/mgl32"
)

// The shelter's shape, as package windfield has it.
const (
	ShelterSide     = 256
	ShelterHeadings = 8
)

// Wind is package windfield's Field, and the Grid of its shelter.
type Wind struct {
	Velocity          mgl32.Vec3
	Gusts             float32
	Aside             mgl32.Vec3
	Turn              float32
	Phase, PerX, PerZ mgl32.Vec4
	Corner            mgl32.Vec2
	CellsPerMetre     float32
	Fade              float32
	Top               float32
	Heading           uint32
	Stillest          float32
	_                 int32
	Shake             mgl32.Vec2 // Two phases of swaying, in cycles.
	_                 [2]int32
	Origin            mgl32.Vec3 // The point of the world that positions, Corner and Top are measured from.
	_                 int32
}

// Sway is a scene.Sway. Its Height is above zero, unless all of it is zero.
type Sway struct{ Bend, Height, Flutter, Root float32 }

// SwayConstant is the specialisation constant of the shaders for a scene in which instances sway that have no vertices of their own.
const SwayConstant = 3

// SceneBuffers has the addresses through which shaders read the scene, and the wind.
type SceneBuffers struct {
	Instances, Submeshes  [2]uint32
	Positions, Attributes [2]uint32
	Groups, Batches       [2]uint32
	Indices, Clusters     [2]uint32 // One buffer holds both.
	Materials, Lees       [2]uint32
	Appearances           [2]uint32
	AppearanceCount, _    uint32
	Wind, LastWind        Wind
}

// Instance places a mesh. Its transforms are the rows of a 3×4 matrix.
type Instance struct {
	ToWorld         [3]mgl32.Vec4
	PreviousToWorld [3]mgl32.Vec4 // It counts only in the frame whose tick is Moved.
	Moved           uint32
	Flags           uint32
	Caster          uint32 // The object with shadows of its own that it is a part of, or 0.
	Coarseness      float32
}

// The flags of an instance.
const (
	InstanceHidden        = 1 << 0
	InstanceContactShadow = 1 << 1
	InstanceSkyDome       = 1 << 2 // It casts no shadow.
)

// InstanceChange is an instance's new transform, or with ChangeOfTraits its other fields.
type InstanceChange struct {
	ToWorld       [3]mgl32.Vec4
	Instance      uint32
	Flags, Caster uint32
	Coarseness    float32
}

// ChangeOfTraits is a flag in an InstanceChange's Instance.
const ChangeOfTraits = 1 << 24

// Rebased is where an instance is, as measured from a new origin.
type Rebased struct {
	Translation mgl32.Vec3
	Moved       uint32 // As the instance is to have it.
}

// VertexLayout says where a submesh's vertices are, and how they are packed. shaders/vertices.glsl unpacks them.
type VertexLayout struct {
	Positions, Attributes uint32 // Their first words.
	// So many positions come first, in three floats each. The others are points of a grid, in two words.
	Exact  uint32
	Format uint32
	Origin mgl32.Vec3 // Of that grid.
	Step   float32
}

// The parts of a VertexLayout's Format. A vertex's attributes are a normal, a pair of texture
// coordinates, and then those that it has of the others, in this order.
const (
	VertexWordsMask     = 15 // The words that they take.
	VertexFloatUV       = 1 << 4
	VertexTangent       = 1 << 5
	VertexSecondUV      = 1 << 6
	VertexFloatSecondUV = 1 << 7
	VertexColor         = 1 << 8 // Four 16-bit fractions.
	VertexShortIndices  = 1 << 9 // Indices take 16 bits, and their places count those.
	VertexBitsShiftX    = 16     // To the bits that a point of the grid has for x.
	VertexBitsShiftY    = 24
)

// StepsPerUV is those in a unit of a texture coordinate that takes 16 bits. It runs from -0.5 to 1.5.
const StepsPerUV = 1 << 15

// DeformedWords is those of the attributes of a deformed vertex, which has them all, with floats.
const DeformedWords = 8

// ErrorBound is how far some simplified triangles may be off, in the units of the vertices, and a box around them.
type ErrorBound struct {
	Center mgl32.Vec3
	Error  float32
	Extent mgl32.Vec3
	_      uint32
}

// Cluster is a run of triangles that lie close together. Package meshlet explains it.
type Cluster struct {
	Center      mgl32.Vec3
	FirstIndex  uint32
	Extent      mgl32.Vec3 // Half of its box.
	Triangles   uint32
	Cone        mgl32.Vec4 // An axis, and the least cosine from it to any of its faces.
	Own, Parent ErrorBound
}

// How geometry is divided. A triangle's ID is its cluster's place among the ListedClusters, and its own in that.
const (
	TriangleBits  = 7
	GroupBits     = 22
	BlockGroups   = 64   // The cluster groups of one work group, which are all in one batch.
	ChunkClusters = 64   // The clusters of one work group, which are all from one block.
	ChunkRow      = 1024 // The work groups in a row of a dispatch over chunks.
	HistoryBits   = 23   // The logarithm of the size of the table of clusters that were seen.
)

// Submesh is a primitive. One that is deformed belongs to one instance.
type Submesh struct {
	Center     mgl32.Vec3
	_          uint32
	Extent     mgl32.Vec3
	ToPrevious uint32 // How far on in the positions a deformed vertex's last place is.

	Posed               uint32 // The tick of the frame in which those count.
	Material            uint32
	FirstIndex, Indices uint32 // Of the finest level.

	FirstCluster, Clusters uint32 // Of all levels.
	Roots, _               uint32 // Its first clusters, which have no parents.

	Sway Sway // How the wind moves its vertices as they are drawn.

	Vertices VertexLayout
}

// ClusterGroup is all the clusters of one submesh of one instance.
type ClusterGroup struct {
	Instance uint32 // 0 marks a gap.
	Submesh  uint32
	Batch, _ uint32
}

// What the camera's culling did with a cluster group.
const (
	StateDrawn    = 1 // The early stage drew some of it.
	StateOccluded = 2 // None of it was drawn, since it was hidden.
)

// ListedCluster is one that the camera's culling has looked at.
type ListedCluster struct {
	Group   uint32 // Its flags are above GroupBits.
	Cluster uint32
}

// The flags of a ListedCluster.
const (
	ListedExists = 1 << 22
	ListedInView = 1 << 23 // It also has the right level of detail.
	ListedDrawn  = 1 << 24
)

// Batch is the cluster groups that are drawn with one pipeline and one winding.
type Batch struct {
	FirstGroup, Groups uint32
	Flags              uint32
	Bin                uint32 // The RasterBin that its clusters join.
}

// The flags of a batch.
const (
	BatchDeferred    = 1 << 0 // It is drawn into the G-buffer.
	BatchCasts       = 1 << 1
	BatchDoubleSided = 1 << 2
	BatchMirrored    = 1 << 3
	BatchUnlit       = 1 << 4 // Its materials are, or it has no normals.
	BatchCutout      = 1 << 5 // Its surfaces have holes.
)

// CullView is where geometry is culled and drawn from: the camera, which comes first, or a shadow map.
type CullView struct {
	WorldToClip   mgl32.Mat4
	Sides         [4]mgl32.Vec4 // Planes in its clip space, outside which nothing is needed. A camera has only the first, which is its clip plane.
	Eye           mgl32.Vec4    // A point, or with w = 0 the direction toward an orthographic view.
	Origin, Size  [2]int32      // Its pixels.
	Pixel         float32       // The width of one, at a distance of 1.
	PixelsOff     float32       // The error that may show.
	Tangents      mgl32.Vec2    // Of half the angles of view. With zeros, the error is that in the middle.
	IgnoredLayers uint32
	SlopeBias     float32
	Flags         uint32
	Casters       uint32 // Which objects with shadows of their own it shows.
}

// The flags of a CullView.
const (
	CullSun          = 1 << 0 // It has no near plane.
	CullOccludes     = 1 << 1
	CullResetHistory = 1 << 2 // What was seen in the last frame says nothing of this one.
	CullNothing      = 1 << 3
	CullTwoSided     = 1 << 4 // It sees both sides of everything.
	CullShadows      = 1 << 5 // It shows only what casts them.
)

// Where an object's shadow from the sun is drawn, besides the index of an inset map.
const (
	InCascades = 0
	InNoMap    = 1
	InAnyMap   = 2 // For a CullView that shows every object.
)

// The levels of the depth pyramid. A texel of level n covers 2ⁿ pixels each way.
const (
	PyramidBase = 2
	PyramidTile = 6 // The last that one work group makes alone.
	PyramidTop  = 9
)

// SparseStep is how many pixels apart the samples of the sparse depth are.
const SparseStep = 4

// RasterBin counts the work of the compute rasteriser.
type RasterBin struct {
	Clusters      uint32
	Parts, Wholes uint32 // The strips that are a part of a triangle, and those that are all of one.
	Large         uint32 // The triangles that are drawn tile by tile.
}

// How the compute rasteriser draws large solid triangles.
const (
	MostLarge        = 1 << 14 // Any more are cut into strips.
	RasterTileWidth  = 64
	RasterTileHeight = 32
)

// Strip is some rows of a triangle that is too large for one thread.
type Strip struct {
	A, B, C        [2]int32 // In 256ths of a pixel.
	ZA, ZB, ZC     float32
	ID, FirstIndex uint32
	Rows           uint32 // Bit fields: its view, its first row, and the logarithms of its rows and of the threads for each.
}

// Rasterizing is the push constants of the compute rasteriser.
type Rasterizing struct {
	Bin, BinStart      uint32
	FirstStrip, Strips uint32 // The bin has room for so many strips of each kind.
	Lanes              uint32 // The threads that share a cluster.
	Large              uint32 // The room for large triangles.
}

// Counters is what a frame tells the CPU. A bit for each instance that was seen follows it.
type Counters struct {
	Occluded, Triangles uint32
	Coarsened           uint32 // If 1, the lists had no room for the detail that was asked for.
}

// AnyBatch is the index of none.
const AnyBatch = 1 << 30

// Draw is the push constants of a draw.
type Draw struct {
	WorldToClip mgl32.Mat4
	Batch       uint32
	Flags       uint32 // Those of the batch.
	_           [2]uint32
}

// DeformJob is one primitive to be morphed and skinned. Its places count words, or
// vectors of the pose.
type DeformJob struct {
	Source                VertexLayout
	Positions, Attributes uint32 // Where they go. The last positions follow the new ones.
	FirstThread, Vertices uint32
	Influences, Sets      uint32 // For each vertex and set: four 16-bit joints, and four weights.
	Offsets, Morphs       uint32 // For each morph and vertex: a position, a normal and a tangent.
	MorphsSurface         uint32 // If 1, two pairs of texture coordinates and a colour follow each tangent.
	Pose, Joints          uint32 // Three rows for each joint, then a weight for each morph.
	// If Cached, Influences has the place of each vertex's track, counted from there.
	Cached  uint32
	Seconds float32
	_, _, _ uint32
}

// SwayJob is the vertices of one submesh of one instance, and how the wind moves them.
type SwayJob struct {
	ToWorld, FromWorld [3]mgl32.Vec4
	Sway               Sway
	Target             VertexLayout
	FirstThread        uint32
	Ground             float32 // The height from which it bends.
	_                  [2]int32
}

// DisplaceJob is the vertices of one submesh of one instance, for a custom material to move.
type DisplaceJob struct {
	FromWorld                      [3]mgl32.Vec4
	FirstThread, Instance, Submesh uint32
	// In the rigs' words, each vertex has how its texture coordinates change over Spacing, along its tangent and its bitangent.
	Slopes  uint32
	Spacing float32 // From one vertex to the next, in their own units.
	Reach   float32 // In metres.
	_       [2]int32
}

// BatchTiles is the dispatch over the tiles in which a batch is seen, and their place in the list.
type BatchTiles struct {
	GroupsX, GroupsY, GroupsZ, Tiles, First uint32
}
