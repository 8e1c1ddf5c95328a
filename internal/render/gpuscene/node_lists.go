package gpuscene

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// NodeList is the nodes that have some property, in the order that they gained it.
type NodeList struct {
	IDs []scene.NodeID
	// Revision grows whenever one comes, goes or changes.
	Revision int
}

func (sc *Scene) nodeLists() [3]*NodeList {
	return [...]*NodeList{&sc.DecalNodes, &sc.Probes, &sc.FogVolumes}
}

func (l *NodeList) reset() { l.IDs, l.Revision = nil, l.Revision+1 }

func (l *NodeList) update(id scene.NodeID, belongs bool) {
	// A node that had this index before is gone.
	l.IDs = slices.DeleteFunc(l.IDs, func(other scene.NodeID) bool { return other.Index() == id.Index() && (other != id || !belongs) })
	if l.Revision++; belongs && !slices.Contains(l.IDs, id) {
		l.IDs = append(l.IDs, id)
	}
}

// Shown yields the nodes that are not hidden and whose boxes have a volume, each with its transform.
func (l *NodeList) Shown(sc *Scene) iter.Seq2[scene.Node, mgl32.Mat4] {
	return func(yield func(scene.Node, mgl32.Mat4) bool) {
		for _, id := range l.IDs {
			n, _ := sc.source.Node(id)
			if box := sc.World(id); mgl32.Abs(box.Det()) > 0 && !sc.source.Inherited(id).Hidden && !yield(n, box) {
				return
			}
		}
	}
}

// ChangedSince reports whether a node has changed after the frame of some tick.
func (sc *Scene) ChangedSince(id scene.NodeID, tick uint32) bool {
	return sc.touched[id.Index()] > tick
}
