package spirv

import "github.com/go-gl/mathgl/mgl32"

// TreeNode is the boxes of four children. Node 0 is the root, and the nodes of one
// depth lie together, after their parents.
type TreeNode struct {
	// Sides has the least and the greatest x of each, then y and z. An absent child's box is inside out.
	Sides [6]mgl32.Vec4
	// A child is 0 if there is none, the index of a node, or for a leaf the complement of
	// first<<LeafCountBits | count-1.
	Children [4]int32
}

// The limits of a tree.
const (
	LeafCountBits = 2
	MaxTreeDepth  = 30
)

// RayTriangle is one of a mesh's triangles, in the order of its tree's leaves.
type RayTriangle struct {
	A          mgl32.Vec3
	Submesh    uint32
	B          mgl32.Vec3
	FirstIndex uint32
	C          mgl32.Vec3
	Flags      uint32 // Those of its batch. Scenery also has its instance here, and BatchMirrored.
}

// RayInstanceShift is where a triangle's flags hold that instance.
const RayInstanceShift = 8

// RayInstance is a leaf of the tree of instances.
type RayInstance struct {
	FromWorld        [3]mgl32.Vec4
	Nodes, Triangles [2]uint32 // The addresses of its mesh's tree. With ray queries, Nodes is a bottom-level structure.
	Instance         uint32    // 0 for the scenery.
	Flags            uint32
	Opaque           uint32 // With ray queries, the triangles of the first geometry.
	_                uint32
}

// The flags of a RayInstance.
const (
	RaySkyDome   = 1 << 0
	RayInsideOut = 1 << 1 // Its joints mirror it, so its triangles wind the other way.
	RayGrouped   = 1 << 2 // It counts only while its instance's bit says so, as a triangle of scenery does.
	RaySingular  = 1 << 3 // Its transform has no inverse, so no ray meets it. The GPU sets this.
)

// Refit is a tree whose boxes must follow its vertices, or with no triangles the boxes of its leaves.
type Refit struct {
	Nodes, Triangles      [2]uint32
	TriangleCount, Depths uint32
	FirstNodes            [32]uint32 // Of each depth, and then the end.
}

// StructureInstance is a VkAccelerationStructureInstanceKHR.
type StructureInstance struct {
	ToWorld   [3]mgl32.Vec4
	Leaf      uint32 // Its RayInstance, and from MaskShift on its mask.
	Flags     uint32
	Structure [2]uint32
}

// The masks of a StructureInstance.
const (
	MaskShift     = 24
	MaskOfMesh    = 1
	MaskOfDome    = 2
	MaskOfNothing = 4 // No ray has it. An inactive instance would make lavapipe 26.2 lose the others.
)

// TopLevel is one of the structures in which ray queries look.
type TopLevel struct {
	Offset    mgl32.Vec4 // From the frame's origin to the one that it was built for.
	Structure [2]uint32
	_         [2]uint32
}

// LeafRange is the leaves of the tree of instances that must follow their instances.
type LeafRange struct {
	Nodes      [2]uint32 // With ray queries, a StructureInstance for each loose one.
	First, End uint32
	// The loose ones also give their boxes to their parents, which have four each.
	FirstLoose, FirstParent uint32
}

// Emitter is an emissive submesh of an instance.
type Emitter struct {
	Instance, Submesh uint32
	UpTo              float32 // The sum of the weights so far, its own included.
}

// RayScene is where rays start.
type RayScene struct {
	Top, Grouped [2]uint32 // The addresses of the tree of instances, and of a bit for each instance.
	Root         uint32    // With ray queries, Top is a list of so many TopLevels.
	Emitters     uint32
	Suns, Lights uint32 // Directional lights come first. A light's Faces is 1 if it casts shadows.
	HasSkyTable  uint32
	LampSpan     uint32  // The lamps that the root of their tree has room for.
	Rounding     float32 // How far triangles may be from their instances, for a while after the origin has moved.
	_            uint32
}

// LampNode is some lamps that lie close together. The children of node i are 4i+1 to 4i+4.
type LampNode struct {
	Low      mgl32.Vec3 // With High, the box around their positions.
	Strength float32
	High     mgl32.Vec3
	Range    float32 // The longest.
}

// LeafLamps is how many a leaf of that tree has.
const LeafLamps = 8

// The cells into which a panorama is divided, to be sampled by its brightness.
const (
	SkyColumns = 512
	SkyRows    = 256
)

// The flags of a ray. It may pass the backs or the fronts of one-sided surfaces, and meets a sky dome only if it asks to.
const (
	RayPassesBacks  = 1 << 0
	RayPassesFronts = 1 << 1
	RayMeetsDome    = 1 << 2
	RayToLamp       = 1 << 3 // It passes the fronts of a mesh around its end, so that a lamp shines out of its bulb.
	RayToLight      = 1 << 4 // Only what casts shadows stops it. Its light's IgnoredLayers are at CastingShift. Other rays have the view's.
)
