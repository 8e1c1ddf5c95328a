// Package resident keeps a scene's copy on the GPU, and brings it up to date with what changed.
//
// A [Library] holds what is costly to make: meshes and images, for every renderer on a device.
// A [World] holds one renderer's instances of them. Neither waits for the device to do so.
package resident

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/ibl"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// World is a scene on the GPU. Its buffers and bindings stay at the same addresses when their
// contents are replaced, so a pass may keep pointers to them.
type World struct {
	contents
	Environment
	Decals Decals
	Probes Probes

	// Only Sync writes these.
	Jobs, BinTable, Materials gpu.Binding
	// Topology holds indices and clusters, and Rigs the joints, weights and morphs of vertices.
	// Like Positions and Attributes they are the library's, and valid from Begin to End.
	Topology, Rigs        gpu.Binding
	Positions, Attributes *gpu.Buffer
	// Upload writes these, and Instances by way of Moves.
	Parts, Instances, Moves, DeformJobs, Poses *gpu.Buffer
	// SwayJobs is written by Upload, and Shelter by Sync.
	SwayJobs *gpu.Buffer
	Shelter  gpu.Binding
	// States is for culling to remember what it saw of each job.
	States *gpu.Buffer

	// Tick counts the calls of Sync.
	Tick uint32
	// Changed says that anything at all differs from the last frame, and Replaced that all of it is new.
	Changed, Replaced bool

	device    *gpu.Device
	library   *Library
	loader    loader
	whites    [len(targetFormats)]gpu.Binding
	blanks    [2]gpu.Binding
	limits    textureLimits
	strengths strengths
	news      news                          // What the library has taken in since the last Sync. Its lock guards this.
	borrowed  []product                     // What unsent commands name.
	looks     map[*Material]*scene.Material // Copies for Prepare, which never change. The library's lock guards this.
	ahead     atomic.Pointer[retextured]
	follow    func(first, end int)
}

// contents is all that is forgotten when the scene is replaced.
type contents struct {
	Layout
	Lights      []Light
	Sparks      []Light // Those that particles carry.
	Fog         Fog
	Casters     []*Caster
	CasterSlots int
	// Bounds holds every mesh that is not hidden. While meshes move, it shrinks only if it is far too large.
	Bounds scene.Box
	// Disturbed holds the geometry that changed since the last frame, where it was and where it
	// is. The moves of Casters are not in it.
	Disturbed scene.Box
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
	unused        []*model
	outdated      []*model
	materials     map[*scene.Material]*Material
	materialTable table[spirv.Material]
	parts         table[spirv.Part]
	instances     table[spirv.Instance]

	bake
	motion
	actors, stirred []*actor
	deformation     deformation
	breeze          breeze
	sparks          sparks
	castersByNode   map[scene.NodeID]*Caster
	freeCasters     []*Caster
	survey          survey
	skyDomes        skyDomes
	// lampExposure is that which lamps with no range have been given theirs for.
	lampExposure float32
}

// New returns an empty world that shares a library, or with nil has one of its own.
func New(device *gpu.Device, library *Library) (_ *World, err error) {
	if library != nil {
		library.Share()
	} else if library, err = NewLibrary(device); err != nil {
		return nil, err
	}
	w := &World{device: device, library: library, looks: map[*Material]*scene.Material{}, Probes: Probes{pictures: map[scene.NodeID]*ibl.Light{}}}
	w.loader, w.follow = loader{Library: library, device: device}, w.followRange
	library.mu.Lock()
	library.worlds = append(library.worlds, w)
	library.mu.Unlock()

	if err := cmp.Or(w.makeWhites(), w.makeBlanks(), w.uploadDFG(device), w.Probes.upload(device, nil), device.Warm()); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Library returns the one that the world's meshes and images are in.
func (w *World) Library() *Library { return w.library }

// NodeSlots is more than the index of any instance.
func (w *World) NodeSlots() int { return len(w.instances.items) }

// Close waits for the device and frees the world. It does nothing to nil.
func (w *World) Close() {
	if w == nil {
		return
	}
	_ = w.device.WaitIdle() // A lost device is as good as an idle one here.
	w.forget(nil)()
	w.ahead.Swap(nil).release()
	w.Decals.close(w)
	w.giveBack()
	w.releaseSky(w.library)
	for i := range w.whites {
		retireImages(w.device, &w.whites[i])
	}
	retireImages(w.device, &w.blanks[0], &w.blanks[1], &w.DFG, &w.Probes.Prefiltered, &w.Probes.Irradiance)

	l := w.library
	l.mu.Lock()
	l.worlds = slices.DeleteFunc(l.worlds, func(other *World) bool { return other == w })
	l.retireGarbage(w.device)
	l.mu.Unlock()
	l.Close(w.device)
	_ = w.device.WaitIdle()
}

// forget empties the world, for another scene. It returns the function that releases the
// old one's meshes and images, so that those which the two share can stay.
func (w *World) forget(next *scene.Scene) (release func()) {
	for _, a := range w.actors {
		w.giveVertices(a)
	}
	for _, b := range [...]**gpu.Buffer{
		&w.Jobs.Buffer, &w.BinTable.Buffer, &w.Materials.Buffer, &w.Parts, &w.Instances, &w.Moves, &w.DeformJobs, &w.Poses, &w.States,
		&w.SwayJobs, &w.Shelter.Buffer,
	} {
		if *b != nil {
			w.device.Retire(*b)
		}
		*b = nil
	}
	old := &World{contents: w.contents, library: w.library, looks: w.looks}
	w.contents = contents{
		Layout: Layout{binsByKey: map[BinKey]*Bin{}, binsChanged: true}, CasterSlots: 1, source: next, motion: motion{sift: w.siftRange},
		models: map[*scene.Mesh]*model{}, materials: map[*scene.Material]*Material{}, castersByNode: map[scene.NodeID]*Caster{},
	}
	w.Decals.nodes.reset()
	w.Probes.nodes.reset()
	w.Probes.forget()
	w.Changed, w.Replaced = true, true
	return func() {
		for _, m := range slices.AppendSeq(old.outdated, maps.Values(old.models)) {
			old.dropModel(m)
		}
		old.releaseBake(w.library)
	}
}

// load is for what the next frame cannot do without.
func (w *World) load(wanted wishes) (*Hold, error) {
	if err := w.loader.flush(); err != nil { // A failure must not take the edits along.
		return nil, err
	}
	return w.loader.load(context.Background(), wanted)
}

// Send submits what Sync has set up, as Begin would. A frame that fails before Begin must call it,
// since the next one's copies could otherwise overtake its own.
func (w *World) Send() error { return cmp.Or(w.loader.flush(), w.device.Send()) }

// Begin takes the library for a frame, until End. User is the frame's plan, whose barriers know
// nothing of any other's.
func (w *World) Begin(user any) (err error) {
	l := w.library
	l.mu.Lock()
	if l.lastUser != user || len(w.loader.pending) > 0 {
		l.lastUser, err = user, w.device.Setup(w.loader.recordPending)
	}
	for _, other := range l.worlds {
		if other != w {
			other.news.grow()
		}
	}
	l.retireGarbage(w.device)
	w.Topology.Buffer, w.Rigs.Buffer = l.topology.buffers[0], l.rigs.buffers[0]
	w.Positions, w.Attributes = l.vertices.buffers[0], l.vertices.buffers[1]
	if err = cmp.Or(err, w.device.Send()); err != nil {
		l.mu.Unlock()
	}
	return err
}

// Upload records the copies of what changes from frame to frame.
func (w *World) Upload(c *gpu.Commands) {
	w.uploadMoves(c)
	c.Write(w.DeformJobs, 0, gpu.Bytes(w.deformation.jobs))
	c.Write(w.SwayJobs, 0, gpu.Bytes(w.breeze.jobs))
	c.Write(w.Poses, 0, gpu.Bytes(w.deformation.poses))
	_ = w.parts.send(func(offset int, data []byte) error { c.Write(w.Parts, offset, data); return nil })
}

// End gives the library back. A frame that was submitted has taken in the moves and the poses.
func (w *World) End(submitted bool) {
	w.library.mu.Unlock()
	w.device.NoteFrame()
	if w.giveBack(); submitted {
		w.shares = w.shares[:0]
		w.deformation.done()
	}
}

func (w *World) giveBack() {
	for _, p := range w.borrowed {
		w.library.release(p)
	}
	w.borrowed = slices.Delete(w.borrowed, 0, len(w.borrowed))
}

// disturbAll notes that every shadow may be out of date.
func (w *World) disturbAll() {
	w.Disturbed = w.Disturbed.Union(w.Bounds)
	for _, c := range w.Casters {
		c.Regrouped = true
	}
}

// Drawn says that the camera's frame has taken in all the changes so far.
func (w *World) Drawn() {
	w.Disturbed, w.Changed, w.Replaced = scene.Box{}, false, false
	w.Jumped, w.Vanished = scene.Box{}, scene.Box{}
	for _, c := range w.Casters {
		c.Disturbed, c.Regrouped = scene.Box{}, false
	}
}

func retireImages(device *gpu.Device, bindings ...*gpu.Binding) {
	for _, b := range bindings {
		if b.Image != nil {
			device.Retire(b.Image)
		}
		b.Image = nil
	}
}
