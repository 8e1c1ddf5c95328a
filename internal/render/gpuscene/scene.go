// Package gpuscene keeps a scene's copy on the GPU, and brings it up to date with what changed.
//
// A [Library] holds what is costly to make: meshes and images, for every renderer on a device.
// A [World] holds one renderer's instances of them. Neither waits for the device to do so.
package gpuscene

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// Scene is a scene on the GPU. Its buffers and bindings stay at the same addresses when their
// contents are replaced, so a pass may keep pointers to them.
type Scene struct {
	contents
	Environment
	Decals Decals
	// These are the nodes that are boxes of some kind.
	DecalNodes, Probes, FogVolumes NodeList
	// LightingRevision counts the changes that outdate every picture of the scene.
	LightingRevision int

	// Only Sync writes these.
	groups, batches, materialBuffer *gpu.Buffer
	Bake                            gpu.Binding
	// Topology holds indices and clusters, and Rigs the joints, weights and morphs of vertices.
	// Like Positions and Attributes they belong to the assets. Those and Addresses are valid from Begin to End.
	Topology, Positions, Attributes *gpu.Buffer
	Rigs                            gpu.Binding
	Addresses                       spirv.SceneBuffers
	// A frame writes parts of these, and Sync the rest.
	Submeshes, Instances *gpu.Buffer
	Shelter              gpu.Binding

	// Tick counts the calls of Sync.
	Tick uint32
	// Changed says that anything at all differs from the last frame, and Replaced that all of it is new.
	Changed, Replaced bool

	device         *gpu.Device
	assets         *Assets
	loader         loader
	limits         textureLimits
	strengths      strengths
	pending        pendingEdits                  // What the library has taken in since the last Sync. Its lock guards this.
	borrowed       []asset                       // What unsent commands name.
	materialCopies map[*Material]*scene.Material // Copies for Prepare, which never change. The library's lock guards this.
	ahead          atomic.Pointer[retextured]
	follow         func(first, end int)
}

// contents is all that is forgotten when the scene is replaced.
type contents struct {
	Layout
	Lights         []Light
	ParticleLights []Light // Those that particles carry.
	Deformation    Deformation
	Sway           Sway
	Casters        []*Caster
	CasterSlots    int
	// Bounds holds every mesh that is not hidden. While meshes move, it shrinks only if it is far too large.
	Bounds scene.Box
	// Invalidated holds the geometry that changed since the last frame, where it was and where it
	// is. The moves of Casters are not in it.
	Invalidated scene.Box
	// Jumped holds the instances that were teleported since the last frame, in both their places.
	// Vanished holds those that were removed or hidden.
	Jumped, Vanished scene.Box
	// InstanceCount is the number of primitives that nodes have.
	InstanceCount int

	source   *scene.Scene
	revision scene.Revision
	changes  []scene.NodeID
	nodes    []node
	touched  []uint32 // For each node, the tick of its last change.

	models        map[*scene.Mesh]*model
	modelSerial   int
	unused        []*model
	outdated      []*model
	materials     map[*scene.Material]*Material
	materialAt    map[uint32]*Material // By their places in materialTable.
	materialTable table[spirv.Material]
	submeshes     table[spirv.Submesh]
	instances     table[spirv.Instance]

	bake
	motion
	dynamics, changedDynamics []*dynamicInstance
	particleLights            particleLights
	castersByNode             map[scene.NodeID]*Caster
	freeCasters               []*Caster
	refit                     boundsRefit
	skyDomes                  skyDomes
	// lampExposure is that which lamps with no range have been given theirs for.
	lampExposure float32
}

// New returns an empty world that shares a library, or with nil has one of its own.
func New(device *gpu.Device, library *Assets) (_ *Scene, err error) {
	if library != nil {
		library.Share()
	} else if library, err = NewAssets(device); err != nil {
		return nil, err
	}
	w := &Scene{device: device, assets: library, materialCopies: map[*Material]*scene.Material{}}
	w.loader, w.follow = loader{Assets: library, device: device}, w.followRange
	library.mu.Lock()
	library.scenes = append(library.scenes, w)
	library.mu.Unlock()

	if err := cmp.Or(w.uploadDFG(device), device.Warm()); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Assets returns the one that the world's meshes and images are in.
func (w *Scene) Assets() *Assets { return w.assets }

// NodeSlots is more than the index of any instance.
func (w *Scene) NodeSlots() int { return len(w.instances.items) }

// CounterBytes is the size of a spirv.Counters with a bit for each of those.
func (w *Scene) CounterBytes() int {
	return gpu.SizeOf[spirv.Counters](1) + gpu.SizeOf[uint32]((w.NodeSlots()+31)/32)
}

// Close waits for the device and frees the world. It does nothing to nil.
func (w *Scene) Close() {
	if w == nil {
		return
	}
	_ = w.device.WaitIdle() // A lost device is as good as an idle one here.
	w.forget(nil)()
	w.ahead.Swap(nil).release()
	w.Decals.held.Release()
	w.giveBack()
	w.releaseSky(w.assets)
	w.device.RetireBindings(&w.DFG)

	l := w.assets
	l.mu.Lock()
	l.scenes = slices.DeleteFunc(l.scenes, func(other *Scene) bool { return other == w })
	l.retireGarbage(w.device)
	l.mu.Unlock()
	l.Close(w.device)
	_ = w.device.WaitIdle()
}

// forget empties the world, for another scene. It returns the function that releases the
// old one's meshes and images, so that those which the two share can stay.
func (w *Scene) forget(next *scene.Scene) (release func()) {
	for _, a := range w.dynamics {
		w.giveVertices(a)
	}
	w.device.RetireBindings(&w.Bake, &w.Shelter)
	for _, b := range [...]**gpu.Buffer{&w.groups, &w.batches, &w.materialBuffer, &w.Submeshes, &w.Instances} {
		w.device.Retire(*b)
		*b = nil
	}
	old := &Scene{contents: w.contents, assets: w.assets, materialCopies: w.materialCopies}
	w.contents = contents{
		Layout: Layout{batchesByKey: map[BatchKey]*Batch{}, batchesChanged: true}, CasterSlots: 1, source: next, motion: motion{classify: w.classifyRange},
		models: map[*scene.Mesh]*model{}, materials: map[*scene.Material]*Material{}, materialAt: map[uint32]*Material{},
		castersByNode: map[scene.NodeID]*Caster{},
	}
	for _, list := range w.nodeLists() {
		list.reset()
	}
	w.LightingRevision++
	w.Changed, w.Replaced = true, true
	return func() {
		for _, m := range slices.AppendSeq(old.outdated, maps.Values(old.models)) {
			old.dropModel(m)
		}
		old.releaseBake(w.assets)
	}
}

// load is for what the next frame cannot do without.
func (w *Scene) load(wanted requests) (*References, error) {
	if err := w.loader.flush(); err != nil { // A failure must not take the edits along.
		return nil, err
	}
	return w.loader.load(context.Background(), wanted)
}

// Send submits what Sync has set up, as Begin would. A frame that fails before Begin must call it,
// since the next one's copies could otherwise overtake its own.
func (w *Scene) Send() error { return cmp.Or(w.loader.flush(), w.device.Send()) }

// Begin takes the library for a frame, until End. User is the frame's plan, whose barriers know
// nothing of any other's.
func (w *Scene) Begin(user any) (err error) {
	l := w.assets
	l.mu.Lock()
	if l.lastUser != user || len(w.loader.pending) > 0 {
		l.lastUser, err = user, w.device.Setup(w.loader.recordPending)
	}
	for _, other := range l.scenes {
		if other != w {
			other.pending.grow()
		}
	}
	l.retireGarbage(w.device)
	w.Topology, w.Rigs.Buffer = l.topology.buffers[0], l.rigs.buffers[0]
	w.Positions, w.Attributes = l.vertices.buffers[0], l.vertices.buffers[1]
	w.Addresses = spirv.SceneBuffers{
		Instances: w.Instances.Address, Submeshes: w.Submeshes.Address, Positions: w.Positions.Address, Attributes: w.Attributes.Address,
		Groups: w.groups.Address, Batches: w.batches.Address, Indices: w.Topology.Address, Clusters: w.Topology.Address, Materials: w.materialBuffer.Address,
	}
	if err = cmp.Or(err, w.device.Send()); err != nil {
		l.mu.Unlock()
	}
	return err
}

// UploadSubmeshes records the copies of those that were posed.
func (w *Scene) UploadSubmeshes(c *gpu.Commands) {
	_ = w.submeshes.send(func(offset int, data []byte) error { c.Write(w.Submeshes, offset, data); return nil })
}

// End gives the library back. A frame that was submitted has taken in the moves and the poses.
func (w *Scene) End(submitted bool) {
	w.assets.mu.Unlock()
	w.device.NoteFrame()
	if w.giveBack(); submitted {
		w.results = w.results[:0]
		w.Deformation.done()
		w.Sway.Vertices = 0
	}
}

func (w *Scene) giveBack() {
	for _, p := range w.borrowed {
		w.assets.release(p)
	}
	w.borrowed = slices.Delete(w.borrowed, 0, len(w.borrowed))
}

// invalidateAll notes that every shadow may be out of date.
func (w *Scene) invalidateAll() {
	w.Invalidated = w.Invalidated.Union(w.Bounds)
	for _, c := range w.Casters {
		c.Regrouped = true
	}
}

// Drawn says that the camera's frame has taken in all the changes so far.
func (w *Scene) Drawn() {
	w.Invalidated, w.Changed, w.Replaced = scene.Box{}, false, false
	w.Jumped, w.Vanished, w.relocations = scene.Box{}, scene.Box{}, w.relocations[:0]
	for _, c := range w.Casters {
		c.Invalidated, c.Regrouped = scene.Box{}, false
	}
}
