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
	Nodes, Triangles [2]uint32 // The addresses of its mesh's tree.
	Instance         uint32    // 0 for the scenery.
	Flags            uint32
	_                [2]uint32
}

// The flags of a RayInstance.
const (
	RaySkyDome   = 1 << 0
	RayInsideOut = 1 << 1 // Its joints mirror it, so its triangles wind the other way.
)

// Refit is a deformed instance whose tree must follow its vertices.
type Refit struct {
	RayInstance, Triangles uint32
	Depths                 uint32
	FirstNodes             [31]uint32 // Of each depth, and then the end.
}

// Emitter is an emissive submesh of an instance.
type Emitter struct {
	Instance, Submesh uint32
	UpTo              float32 // The sum of the weights so far, its own included.
}

// RayScene is where rays start.
type RayScene struct {
	Top      [2]uint32 // The address of the tree of instances.
	Emitters uint32
	_        uint32
}
