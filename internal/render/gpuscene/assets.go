package gpuscene

import (
	"context"
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// Assets holds the meshes and images that the scenes on one device share. Its methods may be
// called from any goroutine, each with a handle of its own on the device.
type Assets struct {
	// mu guards the fields. No frame is recorded under it, and no slow call into the driver is made.
	mu sync.Mutex
	// submitting is taken before mu. A frame holds it from its first command until it is submitted, and a loader
	// while it sends a piece. So the pools' buffers stay, and no loader's barrier falls inside a frame.
	submitting sync.Mutex
	// applying is held while a frame takes in the edits, so that no other draws a part of them.
	applying sync.Mutex

	byKey map[assetKey]asset // Nil once closed.
	alive map[asset]bool     // Those too that an edit has outdated.
	// These list the assets that an edit of an image or a mesh concerns.
	textures   map[*image.NRGBA][]*texture
	primitives map[*scene.Mesh][]*primitive
	// A unit of topology is one cluster, or as many indices as fit in its place. The others count words.
	positions, attributes, topology, rigs pool

	meshBudget meshBudget
	streaming  streaming
	// comingTrees is about the bytes that trees are being built for. Textures leave room for them.
	comingTrees atomic.Int64
	decoding    *semaphore.Weighted // Counts the bytes of images that loaders have decoded.

	users    int
	scenes   []*Scene
	edits    edits
	garbage  []interface{ Close() } // For the next frame to retire.
	lastUser any                    // What drew the last frame.
}

// An assetKey is a comparable value that says how to make something from a scene's data.
type assetKey interface {
	build(l *loader, name string) (asset, error)
	// work is about the number of bytes that it sends.
	work() int
}

// An asset is what a key built. It lives for as long as it has references.
type asset interface {
	counted() *refCount
	// free is called with the assets locked.
	free(*Assets)
}

// refCount is a part of every asset.
type refCount struct {
	key        assetKey
	references int
}

func (a *refCount) counted() *refCount { return a }

// NewAssets returns an empty cache, which must be closed.
func NewAssets(device *gpu.Device) (*Assets, error) {
	const storage = gpu.StorageRead
	a := &Assets{
		byKey: map[assetKey]asset{}, alive: map[asset]bool{},
		textures: map[*image.NRGBA][]*texture{}, primitives: map[*scene.Mesh][]*primitive{}, users: 1, decoding: semaphore.NewWeighted(decodingBytes),
		positions:  pool{name: "the scene's positions", least: 1 << 16, usage: storage | gpu.StorageWrite, stride: wordBytes},
		attributes: pool{name: "the scene's vertices", least: 1 << 17, usage: storage | gpu.StorageWrite, stride: wordBytes},
		topology:   pool{name: "the scene's triangles", least: 1 << 13, usage: storage | gpu.Indices, stride: clusterBytes},
		rigs:       pool{name: "the scene's skins and morphs", least: 1 << 14, usage: storage, stride: wordBytes},
	}
	a.streaming.ctx, a.streaming.cancel = context.WithCancel(context.Background())
	for _, p := range a.pools() {
		if err := a.resize(device, p, 0, p.least); err != nil {
			a.Close(device)
			return nil, err
		}
	}
	return a, nil
}

func (a *Assets) pools() [4]*pool {
	return [...]*pool{&a.positions, &a.attributes, &a.topology, &a.rigs}
}

// Share returns the assets for one more user, who must close them.
func (a *Assets) Share() *Assets {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.users++
	return a
}

// Close gives up a share. The last waits for the device and frees everything, held or not.
func (a *Assets) Close(device *gpu.Device) {
	a.mu.Lock()
	a.users--
	last := a.users == 0
	a.mu.Unlock()
	if !last {
		return
	}
	a.streaming.close()
	a.mu.Lock()
	defer a.mu.Unlock()
	for p := range a.alive {
		p.free(a)
	}
	a.byKey, a.alive = nil, nil
	a.retireGarbage(device)
	for _, p := range a.pools() {
		device.Retire(p.buffer)
	}
	_ = device.WaitIdle() // A lost device is as good as an idle one here.
}

func (a *Assets) retireGarbage(device *gpu.Device) {
	a.discardReplaced()
	for _, m := range a.garbage {
		device.Retire(m)
	}
	a.garbage = slices.Delete(a.garbage, 0, len(a.garbage))
}

// discard frees images once no frame in flight uses them. The assets must be locked.
func (a *Assets) discard(images ...*gpu.Image) {
	for _, m := range images {
		if m != nil {
			a.garbage = append(a.garbage, m)
		}
	}
}

// release gives up one reference to an asset.
func (a *Assets) release(p asset) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.releaseLocked(p)
}

func (a *Assets) releaseLocked(p asset) {
	count := p.counted()
	if count.references--; count.references > 0 || a.byKey == nil {
		return
	}
	if a.byKey[count.key] == p { // An edit may have put another in its place.
		delete(a.byKey, count.key)
	}
	delete(a.alive, p)
	p.free(a)
}

// unlist takes an asset out of the list for its image or mesh.
func unlist[K, P comparable](lists map[K][]P, key K, p P) {
	if lists[key] = slices.DeleteFunc(lists[key], func(other P) bool { return other == p }); len(lists[key]) == 0 {
		delete(lists, key)
	}
}

// References keeps things on the device, whether or not any scene shows them.
type References struct {
	assets *Assets
	byKey  map[assetKey]asset
	// hierarchies saves building again those of the primitives that there was no room for.
	hierarchies map[*meshlet.Hierarchy]bool
}

// Release lets go of them. A second call does nothing, and so does one on nil.
func (refs *References) Release() {
	if refs == nil {
		return
	}
	refs.assets.mu.Lock()
	delete(refs.assets.meshBudget.preloaded, refs)
	refs.assets.mu.Unlock()
	for _, p := range refs.byKey {
		refs.assets.release(p)
	}
	refs.byKey, refs.hierarchies = nil, nil
}

// take returns one of the referenced assets, which the caller must release.
func take[P asset](refs *References, k assetKey) P {
	refs.assets.mu.Lock()
	defer refs.assets.mu.Unlock()
	p := refs.byKey[k]
	p.counted().references++
	return p.(P)
}
