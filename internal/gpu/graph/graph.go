// Package graph turns a list of passes, each declaring what it reads and writes, into the
// barriers, queue waits and shared memory that run them correctly. It knows nothing of lighting.
//
// Declare a [Graph], [Graph.Compile] it into a [Plan], and hand that to a [Runner].
package graph

import (
	"cmp"
	"fmt"

	"github.com/keel/keel/internal/gpu"
)

// Graph is the declaration of one frame. The zero Graph is empty.
type Graph struct {
	// OverlapsRaster puts long raster passes side by side, with no barrier between them, in a plan for one queue.
	OverlapsRaster bool
	// Poison, if not nil, is written over the whole of each transient image before its first
	// use, and every transient buffer or integer image is filled with ones, to expose reads of
	// stale memory.
	Poison *float32
	// Prefix starts the name of each pass and resource that is declared while it is set. Passes whose
	// names differ only by it run side by side, where their data allows.
	Prefix string
	// Paused, if not nil, says which frames leave out the passes that are declared while it is set.
	Paused *bool

	resources []*resource
	passes    []*Pass
	err       error // The first mistake in the declarations.
}

// Lifetime says how long a resource's contents last.
type Lifetime uint8

// The lifetimes.
const (
	// Transient contents last from the pass that writes them to the last that reads them.
	Transient Lifetime = iota
	// Persistent contents start as zeros, and last from frame to frame.
	Persistent
	// history resources come in pairs that swap after each frame.
	history
	// imported resources belong to the caller.
	imported
)

type resource struct {
	ImageDesc // Zero for a buffer.
	name      string
	lifetime  Lifetime
	bytes     int
	pair      int // The other half of a history pair, or the resource itself.
	owner     any // With the name, it tells a lasting resource from those of other plans.
	output    bool
	version   int   // The number of writes declared so far.
	writtenAt []int // For each subresource, the version that last wrote it, or zero.
	external
}

func (r *resource) isImage() bool { return r.Format != 0 }

// startsEmpty reports whether each frame finds nothing in it.
func (r *resource) startsEmpty() bool {
	return r.lifetime == Transient || r.lifetime == imported && r.isImage() && r.entry == gpu.Undefined
}

// handle names the contents of a resource, or of a part of an image, after some number of writes.
// It holds until something in that part is written again.
type handle struct {
	slot    int // The resource's index plus one, so that the zero handle names nothing.
	version int
	part    gpu.Part
	fixed   *gpu.Binding // What the graph does not track. Beside a slot, it is the texture of [Image.Unless].
}

func (h handle) index() int { return h.slot - 1 }

// Buffer is one version of a buffer. Writing to it gives the next.
type Buffer struct{ handle }

// Texture names an image that no pass writes. It is read through the pointer in every frame.
func Texture(b *gpu.Binding) Image { return Image{handle{fixed: b}} }

// Table is [Texture] for a buffer.
func Table(b *gpu.Binding) Buffer { return Buffer{handle{fixed: b}} }

func (g *Graph) add(r resource) handle {
	r.name, r.pair = g.Prefix+r.name, len(g.resources)
	r.Levels = max(r.Levels, 1)
	r.writtenAt = make([]int, r.subresourceCount())
	g.resources = append(g.resources, &r)
	return handle{slot: len(g.resources)}
}

func (g *Graph) addPair(r resource) (previous, current handle) {
	r.lifetime = history
	current = g.add(r)
	r.name += " (previous)"
	previous = g.add(r)
	g.resources[current.index()].pair, g.resources[previous.index()].pair = previous.index(), current.index()
	return previous, current
}

// Buffer declares a buffer.
func (g *Graph) Buffer(name string, bytes int, lifetime Lifetime) Buffer {
	return Buffer{g.add(resource{name: name, bytes: bytes, lifetime: lifetime})}
}

// BufferHistory is [Graph.ImageHistory] for a buffer.
func (g *Graph) BufferHistory(name string, bytes int) (previous, current Buffer) {
	p, c := g.addPair(resource{name: name, bytes: bytes})
	return Buffer{p}, Buffer{c}
}

// Output marks the whole of an image that is not transient as a result of the frame. Passes that lead to no result are dropped.
func (g *Graph) Output(m Image) {
	if m.version == 0 {
		g.fail("an output is never written")
	} else if r := g.resources[m.index()]; r.lifetime == Transient {
		g.fail("the output %s is transient", r.name)
	} else {
		r.output = true
	}
}

// SetOwner has a history go on in a later plan only if that gives it the same owner.
func SetOwner[H Image | Buffer](g *Graph, previous H, owner any) {
	g.resources[struct{ handle }(previous).index()].owner = owner
}

// Outlives reports whether a later frame can see what this one writes to an image.
func (g *Graph) Outlives(m Image) bool { return g.resources[m.index()].lifetime != Transient }

func (g *Graph) fail(format string, args ...any) {
	g.err = cmp.Or(g.err, fmt.Errorf("render graph: "+format, args...))
}
