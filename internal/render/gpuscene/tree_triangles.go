package gpuscene

import (
	"cmp"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

const (
	// triangleGrain is the triangles that are worth a core.
	triangleGrain = 1 << 14
	clusterGrain  = triangleGrain / meshlet.MaxTriangles
	// denseTriangles is the least for which a tree takes clusters as subtrees, and does not sort all their triangles.
	denseTriangles = 1 << 19
)

// restTree is the shape of a tree in its rest pose.
type restTree struct {
	*bvh.Wide
	// sources has the first triangle of each subtree, and then the other triangles, as Wide was given their boxes.
	sources []treeTriangle
}

// treeTriangle is one of a tree's parts, and the place in its hierarchy where a triangle's indices begin.
type treeTriangle struct{ part, at int32 }

// rayTriangles fills a list with a triangle and those that follow it.
func (t treeTriangle) rayTriangles(parts []treePart, into []spirv.RayTriangle) {
	p := &parts[t.part]
	placed := p.toWorld != vecmath.Rows{}
	corner := func(to *mgl32.Vec3, vertex uint32) {
		if *to = p.positions[vertex]; placed {
			x, y, z := to[0], to[1], to[2]
			for axis := range to {
				row := &p.toWorld[axis]
				to[axis] = row[0]*x + row[1]*y + row[2]*z + row[3]
			}
		}
	}
	for i := range into {
		to, at := &into[i], int(t.at)+3*i
		to.Submesh, to.FirstIndex, to.Flags = p.submesh, p.FirstIndex+uint32(at), p.flags
		corner(&to.A, p.hierarchy.Indices[at])
		corner(&to.B, p.hierarchy.Indices[at+1])
		corner(&to.C, p.hierarchy.Indices[at+2])
	}
}

// treeCluster is a cluster that a tree takes, whole or as single triangles.
type treeCluster struct {
	treeTriangle
	triangles int
	whole     bool
	bounds    vecmath.AABB // If it is whole.
	first     int          // Otherwise, the place of its triangles' boxes.
}

func clustersOf(parts []treePart) (clusters []treeCluster) {
	triangles := 0
	for i, part := range parts {
		for k := range part.hierarchy.Clusters {
			if c := &part.hierarchy.Clusters[k]; c.In(part.rayLevels[part.level].error) {
				clusters = append(clusters, treeCluster{treeTriangle: treeTriangle{int32(i), c.FirstIndex}, triangles: int(c.Triangles)})
			}
		}
		triangles += part.size()
	}
	if triangles < denseTriangles {
		return clusters
	}
	parallel.For(len(clusters), clusterGrain, func(first, end int) {
		var triangles bvh.Subtree
		for i := first; i < end; i++ {
			if c := &clusters[i]; c.triangles == len(triangles) {
				c.rayTriangles(parts, triangles[:])
				c.bounds, c.whole = triangles.Bounds()
			}
		}
	})
	return clusters
}

func (t *restTree) build(parts []treePart) {
	clusters := clustersOf(parts)
	var boxes []vecmath.AABB
	for i := range clusters {
		if c := &clusters[i]; c.whole {
			t.sources, boxes = append(t.sources, c.treeTriangle), append(boxes, c.bounds)
		}
	}
	subtrees, size := len(boxes), len(boxes)
	for i := range clusters {
		if c := &clusters[i]; !c.whole {
			c.first, size = size, size+c.triangles
		}
	}
	t.sources, boxes = lengthen(t.sources, size-subtrees), lengthen(boxes, size-subtrees)
	parallel.For(len(clusters), clusterGrain, func(first, end int) {
		var triangles [meshlet.MaxTriangles]spirv.RayTriangle
		for _, c := range clusters[first:end] {
			if c.whole {
				continue
			}
			c.rayTriangles(parts, triangles[:c.triangles])
			for i := range c.triangles {
				triangles[i].Bound(&boxes[c.first+i])
				t.sources[c.first+i] = treeTriangle{c.part, c.at + 3*int32(i)}
			}
		}
	})
	t.Wide = bvh.NewWide(boxes, leafTriangles, subtrees)
}

// treePiece is the memory in which one core makes a part of a tree. So the host never holds all of a large one.
type treePiece struct {
	triangles [triangleGrain]spirv.RayTriangle
	nodes     [bvh.SubtreeDepths][clusterGrain << (2 * (bvh.SubtreeDepths - 1))]spirv.TreeNode
}

var treePieces = sync.Pool{New: func() any { return new(treePiece) }}

func (t *restTree) nodeBytes() int {
	return gpu.SizeOf[spirv.TreeNode](int(t.FirstNodes[len(t.FirstNodes)-1]))
}

func (t *restTree) triangleCount() int { return len(t.Order) + bvh.SubtreeTriangles*len(t.Subtrees) }

// send hands over the nodes, and after them the triangles, in pieces and one call at a time.
func (t *restTree) send(parts []treePart, write func(offset int, data []byte) error) error {
	var turn sync.Mutex
	err := write(0, gpu.Bytes(t.Nodes))
	writeInTurn := func(offset int, data []byte) {
		turn.Lock()
		defer turn.Unlock()
		if err == nil {
			err = write(offset, data)
		}
	}
	parallel.For(len(t.Order), triangleGrain, func(first, end int) {
		triangles := make([]spirv.RayTriangle, end-first)
		for i, source := range t.Order[first:end] {
			t.sources[source].rayTriangles(parts, triangles[i:i+1])
		}
		writeInTurn(t.nodeBytes()+gpu.SizeOf[spirv.RayTriangle](first), gpu.Bytes(triangles))
	})
	parallel.For(len(t.Subtrees), clusterGrain, func(first, end int) {
		piece := treePieces.Get().(*treePiece)
		defer treePieces.Put(piece)
		var triangles bvh.Subtree
		var nodes [bvh.SubtreeDepths][]spirv.TreeNode
		for i, source := range t.Subtrees[first:end] {
			for depth := range nodes {
				nodes[depth] = piece.nodes[depth][i<<(2*depth):]
			}
			t.sources[source].rayTriangles(parts, triangles[:])
			triangles.Build(t.Wide, first+i, nodes, piece.triangles[i*len(triangles):])
		}
		for depth, firstNode := range t.FirstNodes[len(t.FirstNodes)-1-bvh.SubtreeDepths:][:bvh.SubtreeDepths] {
			writeInTurn(gpu.SizeOf[spirv.TreeNode](int(firstNode)+first<<(2*depth)), gpu.Bytes(piece.nodes[depth][:(end-first)<<(2*depth)]))
		}
		writeInTurn(t.nodeBytes()+gpu.SizeOf[spirv.RayTriangle](len(t.Order)+first*bvh.SubtreeTriangles), gpu.Bytes(piece.triangles[:(end-first)*bvh.SubtreeTriangles]))
	})
	return err
}

// build sets up its copy to the device too.
func (t *meshTree) build(device *gpu.Device) (err error) {
	rest := cmp.Or(t.rest, new(restTree))
	if rest.Wide == nil {
		rest.build(t.parts)
	}
	t.buffer, err = device.NewBuffer(gpu.BufferDesc{
		Name: "a tree of triangles", Bytes: rest.nodeBytes() + gpu.SizeOf[spirv.RayTriangle](rest.triangleCount()),
		Usage: gpu.StorageRead | gpu.StorageWrite | gpu.CopyTarget, Shared: true, ByAddress: true,
	}, gpu.Memory{})
	if err != nil {
		return err
	}
	t.bounds, t.refit = rest.Bounds, spirv.Refit{
		Nodes: t.buffer.Address, Triangles: t.buffer.Address.Plus(uint64(rest.nodeBytes())), TriangleCount: uint32(rest.triangleCount()), Depths: uint32(len(rest.FirstNodes) - 1),
	}
	copy(t.refit.FirstNodes[:], rest.FirstNodes)
	return rest.send(t.parts, func(offset int, data []byte) error { return device.Write(t.buffer, offset, data) })
}
