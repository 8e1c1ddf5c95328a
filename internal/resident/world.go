// Package resident keeps a scene's copy on the GPU, and brings it up to date with what changed.
package resident

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/ibl"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// World is a scene on the GPU. Its bindings stay at the same addresses when their contents
// are replaced, so a pass may keep pointers to them.
type World struct {
	Geometry
	Environment
	Deformation
	Decals Decals
	Probes Probes
	// Instances holds a spirv.Instance for each node, by its index.
	Instances *gpu.Buffer
	// DrawOrder lists node indices, so that the instances of each batch are consecutive.
	DrawOrder gpu.Binding
	Materials gpu.Binding
	// Batches go into the G-buffer, and Translucent ones are drawn over the lit image.
	Batches, Translucent []*Batch
	Casters              []*Caster
	Lights               []Light

	// Bounds holds every mesh. It only grows while meshes move.
	Bounds scene.Box
	// Disturbed holds the geometry that moved since the last frame, where it was and where it is.
	// That of Casters is not in it.
	Disturbed scene.Box
	// Changed says that anything at all differs from the last frame.
	Changed bool
	// InstanceCount is the number of nodes that have a mesh.
	InstanceCount int

	device    *gpu.Device
	textures  textures
	strengths strengths
	source    *scene.Scene
	revision  scene.Revision
	changes   []scene.NodeID
	nodes     []node
	stale     bool // Whether the batches must be made again.

	instances []spirv.Instance
	moving    []int         // The nodes that the last Sync moved.
	unsent    bitset.BitSet // The instances that differ from the GPU's.
}

// node is what is remembered of a scene's node.
type node struct {
	id    scene.NodeID
	shape shape
	group *group
	light int // Its place in Lights, plus one.

	decal, probe bool
}

// New returns an empty world.
func New(device *gpu.Device) (*World, error) {
	w := &World{device: device, Probes: Probes{pictures: map[scene.NodeID]*ibl.Light{}}}
	if err := w.textures.start(device); err != nil {
		return nil, err
	}
	if err := cmp.Or(w.uploadDFG(device), w.Probes.upload(device, nil)); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close waits for the device and frees the world. It does nothing to nil.
func (w *World) Close() {
	if w == nil {
		return
	}
	_ = w.device.WaitIdle() // A lost device is as good as an idle one here.
	w.closeBatches()
	w.Geometry.close()
	w.Decals.close()
	w.Probes.close()
	w.Environment.close()
	w.textures.close()
}

// Sync follows a scene's changes. Moving nodes and changing lights is cheap. Adding or removing
// meshes, or changing the panorama or the texture settings, waits for the device.
func (w *World) Sync(s *scene.Scene, with *settings.Settings) error {
	if s != w.source {
		w.source, w.revision, w.stale = s, 0, true
		w.nodes, w.instances, w.moving, w.Lights = nil, nil, nil, nil
		w.Decals.nodes.reset()
		w.Probes.nodes.reset()
		w.Probes.forget()
	}
	if limits := limitsOf(with); limits != w.textures.limits {
		w.textures.limits, w.stale, w.Decals.nodes.changed = limits, true, true
	}
	w.settle()
	w.changes, w.revision = s.Changes(w.changes[:0], w.revision)
	for i := len(w.changes) - 1; i >= 0; i-- { // Oldest first.
		w.update(w.changes[i])
	}
	w.Changed = w.adjust(with) || w.Changed || w.stale || len(w.changes) > 0 || s.Environment != w.Environment.source
	if w.stale {
		if err := w.rebuild(); err != nil {
			return err
		}
		w.stale = false
	}
	w.pose()
	if err := w.syncDecals(); err != nil {
		return err
	}
	if s.Environment.Panorama != w.Environment.source.Panorama {
		w.Probes.forget()
	}
	return w.Environment.sync(w.device, s.Environment, w.strengths)
}

// Drawn says that a frame has taken in all the changes so far.
func (w *World) Drawn() {
	w.Disturbed, w.Changed = scene.Box{}, false
	for _, c := range w.Casters {
		c.Disturbed = scene.Box{}
	}
}

// update takes in a node that was added, changed or removed.
func (w *World) update(id scene.NodeID) {
	if missing := id.Index() + 1 - len(w.nodes); missing > 0 {
		w.nodes = append(w.nodes, make([]node, missing)...)
	}
	n, _ := w.source.Node(id) // A removed node has neither mesh nor light.
	w.updateLight(id, n.Light)
	w.updateInstance(id, &n)
	known := &w.nodes[id.Index()]
	if known.decal || n.Decal != nil {
		w.Decals.nodes.update(id, n.Decal != nil)
	}
	if known.probe || n.Probe {
		w.Probes.nodes.update(id, n.Probe)
		delete(w.Probes.pictures, known.id)
	}
	known.id, known.decal, known.probe = id, n.Decal != nil, n.Probe
}

// nodeList is the nodes that have some property, in the order that they gained it.
type nodeList struct {
	ids     []scene.NodeID
	changed bool // Whether one came, went or changed since this was last cleared.
}

func (l *nodeList) reset() { l.ids, l.changed = nil, true }

func (l *nodeList) update(id scene.NodeID, belongs bool) {
	// A node that had this index before is gone.
	l.ids = slices.DeleteFunc(l.ids, func(other scene.NodeID) bool { return other.Index() == id.Index() && (other != id || !belongs) })
	if belongs && !slices.Contains(l.ids, id) {
		l.ids = append(l.ids, id)
	}
	l.changed = true
}
