package resident

import (
	"image"
	"slices"
	"sync"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// Library holds the meshes and images that the worlds on one device share. Its methods may be
// called from any goroutine, each with a handle of its own on the device.
type Library struct {
	// mu is held by a frame from its first command until it is submitted, and by a loader only
	// for as long as it takes to send a piece. So no slow call into the driver is made under it.
	mu sync.Mutex
	// applying is held while a frame takes in the edits, so that no other draws a part of them.
	applying sync.Mutex

	products map[recipe]product // Nil once closed.
	alive    map[product]bool   // Those too that an edit has outdated.
	// These list the products that an edit of an image or a mesh concerns.
	textures   map[*image.NRGBA][]*texture
	primitives map[*scene.Mesh][]*primitive
	// A unit of topology is one cluster, or as many indices as fit in its place.
	vertices, topology, rigs pool

	users    int
	worlds   []*World
	edits    edits
	garbage  []*gpu.Image // For the next frame to retire.
	lastUser any          // What drew the last frame.
}

// A recipe is a comparable value that says how to make something from a scene's data.
type recipe interface {
	build(l *loader, name string) (product, error)
	// work is about the number of bytes that it sends.
	work() int
}

// A product is what a recipe made. It lives for as long as it has holders.
type product interface {
	counted() *asset
	// free is called with the library locked.
	free(*Library)
}

// asset is a part of every product.
type asset struct {
	recipe  recipe
	holders int
}

func (a *asset) counted() *asset { return a }

// NewLibrary returns an empty library, which must be closed.
func NewLibrary(device *gpu.Device) (*Library, error) {
	const storage = gpu.StorageRead
	l := &Library{
		products: map[recipe]product{}, alive: map[product]bool{},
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

func (l *Library) pools() [3]*pool { return [...]*pool{&l.vertices, &l.topology, &l.rigs} }

// Share returns the library for one more user, who must close it.
func (l *Library) Share() *Library {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.users++
	return l
}

// Close gives up a share. The last waits for the device and frees everything, held or not.
func (l *Library) Close(device *gpu.Device) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users--; l.users > 0 {
		return
	}
	for p := range l.alive {
		p.free(l)
	}
	l.products, l.alive = nil, nil
	l.retireGarbage(device)
	for _, p := range l.pools() {
		p.retire(device)
	}
	_ = device.WaitIdle() // A lost device is as good as an idle one here.
}

func (l *Library) retireGarbage(device *gpu.Device) {
	for _, m := range l.garbage {
		device.Retire(m)
	}
	l.garbage = slices.Delete(l.garbage, 0, len(l.garbage))
}

// discard frees images once no frame in flight uses them. The library must be locked.
func (l *Library) discard(images ...*gpu.Image) {
	for _, m := range images {
		if m != nil {
			l.garbage = append(l.garbage, m)
		}
	}
}

// release gives up one hold on a product.
func (l *Library) release(p product) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := p.counted()
	if a.holders--; a.holders > 0 || l.products == nil {
		return
	}
	if l.products[a.recipe] == p { // An edit may have put another in its place.
		delete(l.products, a.recipe)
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

// Hold keeps things on the device, whether or not any world shows them.
type Hold struct {
	library  *Library
	products map[recipe]product
}

// Release lets go of them. A second call does nothing, and so does one on nil.
func (h *Hold) Release() {
	if h == nil {
		return
	}
	for _, p := range h.products {
		h.library.release(p)
	}
	h.products = nil
}

// take returns a product of the hold's, which the caller must release.
func take[P product](h *Hold, r recipe) P {
	h.library.mu.Lock()
	defer h.library.mu.Unlock()
	p := h.products[r]
	p.counted().holders++
	return p.(P)
}
