package gpuscene

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/bits-and-blooms/bitset"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/data/nodelog"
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
	// ViewTextures are by the index of the view.
	ViewTextures [spirv.MaxViews]ViewTexture
	// These are the nodes that are boxes of some kind.
	DecalNodes, Probes, FogVolumes NodeList
	// LightingRevision counts the changes that outdate every picture of the scene.
	LightingRevision int

	// Only Sync writes these.
	groups, batches, materialBuffer *gpu.Buffer
	lightmapPlaces                  *gpu.Buffer
	Bake                            gpu.Binding
	// Topology holds indices and clusters, and Rigs the joints, weights and morphs of vertices.
	// Like Positions and Attributes they belong to the assets. Those and Addresses are valid from Begin to End.
	Topology, Positions, Attributes *gpu.Buffer
	Rigs                            gpu.Binding
	Addresses                       spirv.SceneBuffers
	// A frame writes parts of these, and Sync the rest.
	Submeshes, Instances, Appearances *gpu.Buffer
	Shelter                           gpu.Binding

	// Tick counts the calls of Sync.
	Tick uint32
	// Changed says that anything at all differs from the last frame, and Replaced that all of it is new.
	Changed, Replaced bool
	// Rebased says that Origin has moved since the last frame.
	Rebased bool
	// Retextured says that some texture has other mips than in the last frame, and NewTextures that no frame has shown some that may stream.
	Retextured, NewTextures bool

	device         *gpu.Device
	assets         *Assets
	loader         loader
	limits         textureLimits
	strengths      strengths
	pending        pendingEdits                  // What the assets have taken in since the last Sync. Their lock guards this.
	borrowed       []asset                       // What unsent commands name.
	materialCopies map[*Material]*scene.Material // Copies for Prepare, which never change. The assets' lock guards this.
	ahead          atomic.Pointer[preparedTextures]
	follow         func(first, end int)
	moves          changeList[spirv.InstanceChange]
	restyles       changeList[spirv.Appearance]

	mostTriangles int             // The assets' limit, as of the last Sync.
	trees         map[*Trees]bool // Those that follow it.
	kept          []*texture      // While its meshes are loaded again.

	requests  mipRequests
	mipSerial int // That of the latest image which the requests have room for.
	// The assets' lock guards these. While it is drawing, the scene reads the images of its revision.
	textureMiB, mipRevision int
	drawing                 bool
}

// contents is all that is forgotten when the scene is replaced.
type contents struct {
	Layout
	// Origin is the point of the world that every position here, and in shaders, is measured from. It
	// stays near the camera, and is zero while that is near the world's own.
	Origin mgl64.Vec3

	Lights         []Light
	ParticleLights []Light // Those that particles carry.
	Deformation    Deformation
	Sway           Sway
	Displacement   Displacement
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
	// ShapedLights says that some light has had a size or a pattern. It stays set, so that one which blinks changes no shader.
	ShapedLights bool
	// Lobes is the same for materials that need the shaders with spirv.LobesConstant.
	Lobes bool
	// Streams says that the textures do not all fit whole, so that shaders must count what they sample.
	Streams bool
	// InstanceCount is the number of primitives that nodes have.
	InstanceCount int

	source   *scene.Scene
	revision scene.Revision
	// These three are by the index of a node. Touched has the tick of its last change.
	nodes     []node
	instances []instance
	touched   []uint32
	nodeSlots int
	unsent    bitset.BitSet    // The instances that are new to the device, or whose traits are.
	packed    []spirv.Instance // Some of those, on their way.

	animatedMaterials []*scene.Material // Those that clips changed since the last frame.
	emissionChanged   bool              // One of them is brighter or dimmer.

	// Since the last frame: the instances that changed in more than their place and pose, whether any
	// material did, and whether a model or a deformed instance has gone.
	altered                     []int
	materialsEdited, ownersGone bool

	models        map[modelKey]*model
	coarsened     bool // Some model has lacked its finest levels.
	materials     map[*scene.Material]*Material
	materialAt    map[uint32]*Material // By their places in materialTable.
	materialTable table[spirv.Material]
	submeshes     table[spirv.Submesh]

	families     map[*scene.Mesh]*family
	familySerial int
	// These may have no members, are outdated, have several models, and are about to gain or lose members.
	unused, outdated, varied, growing []*family

	bakes
	changes
	appearances
	originStep
	dynamics, changedDynamics []*dynamicInstance
	particleLights            particleLights
	patterns                  patterns
	castersByNode             map[scene.NodeID]*Caster
	freeCasters               []*Caster
	refit                     boundsRefit
	skyDomes                  skyDomes
	drawRanges                drawRanges
	// lampExposure is that which lamps with no range have been given theirs for.
	lampExposure float32
}

// New returns an empty scene that shares assets, or with nil has its own.
func New(device *gpu.Device, assets *Assets) (_ *Scene, err error) {
	if assets != nil {
		assets.Share()
	} else if assets, err = NewAssets(device); err != nil {
		return nil, err
	}
	sc := &Scene{device: device, assets: assets, materialCopies: map[*Material]*scene.Material{}}
	sc.loader, sc.follow = loader{Assets: assets, device: device}, sc.followRange
	assets.mu.Lock()
	assets.scenes = append(assets.scenes, sc)
	assets.mu.Unlock()

	if err := cmp.Or(sc.uploadDFG(device), device.Warm()); err != nil {
		sc.Close()
		return nil, err
	}
	return sc, nil
}

// Assets returns the cache of the scene's meshes and images.
func (sc *Scene) Assets() *Assets { return sc.assets }

// NodeSlots is more than the index of any instance.
func (sc *Scene) NodeSlots() int { return sc.nodeSlots }

// MeshBounds returns those of a node's mesh at rest, in its own space. They are empty if it has none, or is hidden.
func (sc *Scene) MeshBounds(id scene.NodeID) scene.Box {
	if i := id.Index(); i < len(sc.nodes) && sc.nodes[i].id == id && sc.nodes[i].model != nil && !sc.nodes[i].hidden {
		return sc.nodes[i].model.bounds
	}
	return scene.Box{}
}

// CounterBytes is the size of a spirv.Counters with a bit for each of those.
func (sc *Scene) CounterBytes() int {
	return gpu.SizeOf[spirv.Counters](1) + gpu.SizeOf[uint32]((sc.NodeSlots()+31)/32)
}

// Close waits for the device and frees the scene. It does nothing to nil.
func (sc *Scene) Close() {
	if sc == nil {
		return
	}
	_ = sc.device.WaitIdle() // A lost device is as good as an idle one here.
	sc.forget(nil)()
	sc.releaseKept()
	sc.ahead.Swap(nil).release()
	sc.Decals.held.Release()
	sc.giveBack()
	sc.releaseSky(sc.assets)
	sc.device.RetireBindings(&sc.DFG)
	sc.requests.retire(sc.device)
	for i := range sc.ViewTextures {
		sc.ViewTextures[i].retire(sc.device)
	}

	assets := sc.assets
	assets.mu.Lock()
	assets.scenes = slices.DeleteFunc(assets.scenes, func(other *Scene) bool { return other == sc })
	assets.retireGarbage(sc.device)
	assets.mu.Unlock()
	assets.Close(sc.device)
	_ = sc.device.WaitIdle()
}

// forget empties the scene, for another source. It returns the function that releases the
// old one's meshes and images, so that those which the two share can stay.
func (sc *Scene) forget(next *scene.Scene) (release func()) {
	for _, dyn := range sc.dynamics {
		sc.giveVertices(dyn)
	}
	sc.device.RetireBindings(&sc.Bake, &sc.Shelter)
	for _, b := range [...]**gpu.Buffer{&sc.groups, &sc.batches, &sc.materialBuffer, &sc.lightmapPlaces, &sc.Submeshes, &sc.Instances, &sc.Appearances} {
		sc.device.Retire(*b)
		*b = nil
	}
	sc.moves.retire(sc.device)
	sc.restyles.retire(sc.device)
	old := &Scene{contents: sc.contents, assets: sc.assets, materialCopies: sc.materialCopies}
	sc.contents = contents{
		Layout: Layout{batchesByKey: map[BatchKey]*Batch{}, batchesChanged: true}, CasterSlots: 1, source: next,
		changes: changes{followSome: sc.followChunks, restyleWaiting: sc.restyleWaitingChunks}, families: map[*scene.Mesh]*family{},
		models: map[modelKey]*model{}, materials: map[*scene.Material]*Material{}, materialAt: map[uint32]*Material{},
		castersByNode: map[scene.NodeID]*Caster{}, drawRanges: drawRanges{measure: sc.measureRanges}, originStep: originStep{shiftSome: sc.shiftRange, stageSome: sc.stageRange},
	}
	if next != nil {
		sc.opened = nodelog.Open[scene.NodeID, scene.Appearance](next)
		sc.log = sc.opened.Log()
	}
	sc.appearanceTable.set(0, defaultAppearance)
	for _, list := range sc.nodeLists() {
		list.reset()
	}
	sc.LightingRevision++
	sc.Changed, sc.Replaced = true, true
	return func() {
		for _, f := range slices.AppendSeq(old.outdated, maps.Values(old.families)) {
			old.dropFamily(f)
		}
		old.releaseBakes(sc.assets)
		old.patterns.held.Release()
	}
}

// load is for what the next frame cannot do without.
func (sc *Scene) load(wanted requests) (*References, error) {
	if err := sc.loader.flush(); err != nil { // A failure must not take the edits along.
		return nil, err
	}
	return sc.loader.load(context.Background(), wanted)
}

// acquire is load for one asset, which the caller must release.
func acquire[A asset](sc *Scene, key assetKey, name string) (none A, err error) {
	var wanted requests
	wanted.add(key, name)
	refs, err := sc.load(wanted)
	if err != nil {
		return none, err
	}
	defer refs.Release()
	return take[A](refs, key), nil
}

// Send submits what Sync has set up, as Begin would. A frame that fails must call it, since the
// next one's copies could otherwise overtake its own.
func (sc *Scene) Send() error {
	sc.stopDrawing()
	return sc.send()
}

func (sc *Scene) send() error { return cmp.Or(sc.loader.flush(), sc.device.Send()) }

// Begin gives a frame its turn on the device, until End. User is the frame's plan, whose barriers know
// nothing of any other's.
func (sc *Scene) Begin(user any) (err error) {
	assets := sc.assets
	assets.submitting.Lock()
	assets.mu.Lock()
	defer assets.mu.Unlock()
	if assets.lastUser != user || len(sc.loader.pending) > 0 {
		assets.lastUser, err = user, sc.device.Setup(sc.loader.recordPending)
	}
	for _, other := range assets.scenes {
		if other != sc {
			other.pending.grow()
		}
	}
	assets.retireGarbage(sc.device)
	sc.Topology, sc.Rigs.Buffer = assets.topology.buffer, assets.rigs.buffer
	sc.Positions, sc.Attributes = assets.positions.buffer, assets.attributes.buffer
	sc.Addresses = spirv.SceneBuffers{
		Instances: sc.Instances.Address, Submeshes: sc.Submeshes.Address, Positions: sc.Positions.Address, Attributes: sc.Attributes.Address,
		Groups: sc.groups.Address, Batches: sc.batches.Address, Indices: sc.Topology.Address, Clusters: sc.Topology.Address, Materials: sc.materialBuffer.Address,
		Appearances: sc.Appearances.Address, AppearanceCount: uint32(len(sc.appearanceTable.items)),
		Lees: sc.Shelter.Buffer.Address, Wind: sc.Sway.Wind, LastWind: sc.Sway.lastWind,
	}
	if err = cmp.Or(err, sc.device.Send()); err != nil {
		assets.submitting.Unlock()
	}
	return err
}

// UploadSubmeshes records the copies of those that were posed.
func (sc *Scene) UploadSubmeshes(c *gpu.Commands) {
	_ = sc.submeshes.send(func(offset int, data []byte) error { c.Write(sc.Submeshes, offset, data); return nil })
}

// End ends that turn. A frame that was submitted has taken in the moves and the poses.
func (sc *Scene) End(submitted bool) {
	sc.assets.submitting.Unlock()
	if !sc.Streams { // Otherwise CollectRequests has more to submit.
		sc.device.NoteFrame()
	}
	if sc.giveBack(); submitted {
		sc.endChanges()
		sc.Deformation.done()
		sc.Sway.Vertices, sc.Displacement.Vertices = 0, 0
	}
}

func (sc *Scene) giveBack() {
	for _, p := range sc.borrowed {
		sc.assets.release(p)
	}
	sc.borrowed = slices.Delete(sc.borrowed, 0, len(sc.borrowed))
}

// invalidateAll notes that every shadow may be out of date.
func (sc *Scene) invalidateAll() {
	sc.Invalidated = sc.Invalidated.Union(sc.Bounds)
	for _, c := range sc.Casters {
		c.Regrouped = true
	}
}

// Drawn says that the camera's frame has taken in all the changes so far.
func (sc *Scene) Drawn() {
	if sc.Replaced || sc.Tick%measureFrames == 0 {
		sc.reviewTriangleLimit()
	}
	sc.Invalidated, sc.Changed, sc.Replaced, sc.Rebased = scene.Box{}, false, false, false
	sc.altered, sc.materialsEdited, sc.ownersGone = sc.altered[:0], false, false
	sc.emissionChanged, sc.Retextured, sc.NewTextures = false, false, false
	sc.stopDrawing()
	sc.Jumped, sc.Vanished = scene.Box{}, scene.Box{}
	for _, c := range sc.Casters {
		c.Invalidated, c.Regrouped = scene.Box{}, false
	}
}
