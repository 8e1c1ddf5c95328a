package gpuscene

import (
	"image"
	"slices"
	"sync"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// Assets holds the meshes and images that the worlds on one device share. Its methods may be
// called from any goroutine, each with a handle of its own on the device.
type Assets struct {
	// mu is held by a frame from its first command until it is submitted, and by a loader only
	// for as long as it takes to send a piece. So no slow call into the driver is made under it.
	mu sync.Mutex
	// applying is held while a frame takes in the edits, so that no other draws a part of them.
	applying sync.Mutex

	byKey map[assetKey]asset // Nil once closed.
	alive map[asset]bool     // Those too that an edit has outdated.
	// These list the products that an edit of an image or a mesh concerns.
	textures   map[*image.NRGBA][]*texture
	primitives map[*scene.Mesh][]*primitive
	// A unit of topology is one cluster, or as many indices as fit in its place.
	vertices, topology, rigs pool

	users    int
	scenes   []*Scene
	edits    edits
	garbage  []*gpu.Image // For the next frame to retire.
	lastUser any          // What drew the last frame.
}

// A assetKey is a comparable value that says how to make something from a scene's data.
type assetKey interface {
	build(l *loader, name string) (asset, error)
	// work is about the number of bytes that it sends.
	work() int
}

// A refCount is what a recipe made. It lives for as long as it has holders.
type asset interface {
	counted() *refCount
	// free is called with the library locked.
	free(*Assets)
}

// refCount is a part of every product.
type refCount struct {
	key        assetKey
	references int
}

func (a *refCount) counted() *refCount { return a }

// NewAssets returns an empty library, which must be closed.
func NewAssets(device *gpu.Device) (*Assets, error) {
	const storage = gpu.StorageRead
	l := &Assets{
		byKey: map[assetKey]asset{}, alive: map[asset]bool{},
		textures: map[*image.NRGBA][]*texture{}, primitives: map[*scene.Mesh][]*primitive{}, users: 1,
		vertices: pool{name: "the scene's vertices", least: 1 << 14, usage: storage | gpu.StorageWrite, strides: []int{positionBytes, gpu.SizeOf[spirv.Attributes](1)}},
		topology: pool{name: "the scene's triangles", least: 1 << 13, usage: storage | gpu.Indices, strides: []int{gpu.SizeOf[spirv.Cluster](1)}},
		rigs:     pool{name: "the scene's skins and morphs", least: 1 << 14, usage: storage, strides: []int{wordBytes}},
	}
	for _, p := range l.pools() {
		if err := l.resize(device, p, 0, p.least); err != nil {
			l.Close(device)
			return nil, err
		}
	}
	return l, nil
}

func (l *Assets) pools() [3]*pool { return [...]*pool{&l.vertices, &l.topology, &l.rigs} }

// Share returns the library for one more user, who must close it.
func (l *Assets) Share() *Assets {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.users++
	return l
}

// Close gives up a share. The last waits for the device and frees everything, held or not.
func (l *Assets) Close(device *gpu.Device) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users--; l.users > 0 {
		return
	}
	for p := range l.alive {
		p.free(l)
	}
	l.byKey, l.alive = nil, nil
	l.retireGarbage(device)
	for _, p := range l.pools() {
		p.retire(device)
	}
	_ = device.WaitIdle() // A lost device is as good as an idle one here.
}

func (l *Assets) retireGarbage(device *gpu.Device) {
	for _, m := range l.garbage {
		device.Retire(m)
	}
	l.garbage = slices.Delete(l.garbage, 0, len(l.garbage))
}

// discard frees images once no frame in flight uses them. The library must be locked.
func (l *Assets) discard(images ...*gpu.Image) {
	for _, m := range images {
		if m != nil {
			l.garbage = append(l.garbage, m)
		}
	}
}

// release gives up one hold on a product.
func (l *Assets) release(p asset) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := p.counted()
	if a.references--; a.references > 0 || l.byKey == nil {
		return
	}
	if l.byKey[a.key] == p { // An edit may have put another in its place.
		delete(l.byKey, a.key)
	}
	delete(l.alive, p)
	p.free(l)
}

// unlist takes a product out of one of the library's lists.
func unlist[K, P comparable](lists map[K][]P, key K, p P) {
	if lists[key] = slices.DeleteFunc(lists[key], func(other P) bool { return other == p }); len(lists[key]) == 0 {
		delete(lists, key)
	}
}

// References keeps things on the device, whether or not any world shows them.
type References struct {
	assets *Assets
	byKey  map[assetKey]asset
}

// Release lets go of them. A second call does nothing, and so does one on nil.
func (h *References) Release() {
	if h == nil {
		return
	}
	for _, p := range h.byKey {
		h.assets.release(p)
	}
	h.byKey = nil
}

// take returns a product of the hold's, which the caller must release.
func take[P asset](h *References, r assetKey) P {
	h.assets.mu.Lock()
	defer h.assets.mu.Unlock()
	p := h.byKey[r]
	p.counted().references++
	return p.(P)
}
