package graph

import (
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// Pass is one step of the frame. Each method that gives its shaders a resource also takes
// the next binding: 0 at first, or the one that [Pass.At] names.
type Pass struct {
	graph  *Graph
	name   string
	prefix string // That of the name.
	paused *bool
	queue  gpu.Queue // The queue that it prefers.
	raster bool
	kept   bool
	long   bool
	tag    Tag
	next   int // The binding.

	accesses []access
	bindings []binding
	targets  []target

	shader gpu.PipelineDesc // Of a compute pass.
	push   []byte
	size   Size // The extent of its work.
	depth  int
	record func(*Context)

	needed  func() bool
	variant func(*gpu.Pipeline) *gpu.Pipeline

	disjoint bool
	members  []*Pass // Those that it stands for in a step. Nil means only itself.
}

// Tag sorts passes into kinds of the caller's own, such as those that share a budget.
type Tag uint8

type binding struct {
	number int
	kind   gpu.BindingKind
	handle
}

type target struct {
	handle
	load gpu.Load
}

// The queues that a pass may prefer. Async means Main on a device with one queue.
const (
	Main  = gpu.Graphics
	Async = gpu.Compute
)

func (g *Graph) addPass(p Pass) *Pass {
	p.graph, p.name, p.prefix, p.paused = g, g.Prefix+p.name, g.Prefix, g.Paused
	g.passes = append(g.passes, &p)
	return &p
}

// Compute declares a pass that runs a shader, with the given specialisation constants.
// Unless told otherwise, it runs one thread for each texel of the first image that it writes, with
// z for the depth or the layer.
func (g *Graph) Compute(name, spirv string, queue gpu.Queue, constants ...uint32) *Pass {
	p := g.addPass(Pass{name: name, queue: queue, shader: gpu.PipelineDesc{Name: name, Compute: spirv}})
	copy(p.shader.Constants[:], constants)
	return p
}

// Suffix lengthens a pass's name. Passes that were declared with one name and shader share a pipeline.
func (p *Pass) Suffix(suffix string) *Pass {
	p.name += suffix
	return p
}

// Raster declares a pass that draws triangles, in the function given to [Pass.Record].
func (g *Graph) Raster(name string) *Pass { return g.addPass(Pass{name: name, raster: true}) }

// Transfer declares a pass that copies, fills or builds, in the function given to [Pass.Record].
func (g *Graph) Transfer(name string, queue gpu.Queue) *Pass {
	return g.addPass(Pass{name: name, queue: queue})
}

// CopyOut declares a transfer from a buffer to something outside the graph. It runs even though no output needs it.
func (g *Graph) CopyOut(name string, from Buffer) *Pass {
	p := g.addPass(Pass{name: name, queue: Main, kept: true})
	p.Consume(gpu.CopySource, from)
	return p
}

// Record sets the function that records the pass's commands in each frame. It finds the
// bindings set and, in a compute pass, the shader in use. It must not write what another pass's function reads.
func (p *Pass) Record(record func(*Context)) { p.record = record }

// When leaves the pass's commands out of the frames in which needed returns false. What it would
// write then holds anything.
func (p *Pass) When(needed func() bool) *Pass {
	p.needed = needed
	return p
}

// Disjoint says that passes with other prefixes, if they say so too, write what this one does only
// atomically or in other places. They then need no order.
func (p *Pass) Disjoint() *Pass {
	p.disjoint = true
	return p
}

// Always exempts the pass from [Graph.Paused].
func (p *Pass) Always() *Pass {
	p.paused = nil
	return p
}

// Tag sets the tag in the pass's [Timing].
func (p *Pass) Tag(tag Tag) *Pass {
	p.tag = tag
	return p
}

// Substitute lets a function choose, in each frame, a variant of a compute pass's pipeline.
func (p *Pass) Substitute(variant func(standard *gpu.Pipeline) *gpu.Pipeline) { p.variant = variant }

// At says which binding comes next.
func (p *Pass) At(binding int) *Pass {
	p.next = binding
	return p
}

// Long says that the pass may have many commands to record. Other passes may then be recorded at the same time.
func (p *Pass) Long() { p.long = true }

// Over sets the number of a compute pass's threads. For any pass, it says whether its time
// follows the frame's scale.
func (p *Pass) Over(size Size) *Pass { return p.Over3D(size, 1) }

// Over3D is Over for depth slices of threads.
func (p *Pass) Over3D(size Size, depth int) *Pass {
	p.size, p.depth = size, depth
	return p
}

// Push sets a compute pass's push constants.
func (p *Pass) Push(data []byte) { p.push = data }

// Sample binds an image for reading through a sampler that clamps.
func (p *Pass) Sample(images ...Image) {
	for _, m := range images {
		p.bind(gpu.SampledImage, m.handle, gpu.Sampled, false)
	}
}

// Write binds an image for writing, and discards what it held. Like every write but [Pass.ClearTo],
// it takes one level.
func (p *Pass) Write(m Image) Image {
	return Image{p.bind(gpu.StorageImage, m.handle, gpu.StorageWrite, true)}
}

// Modify binds an image for reading and writing.
func (p *Pass) Modify(m Image) Image {
	return Image{p.bind(gpu.StorageImage, m.handle, gpu.StorageRead|gpu.StorageWrite, false)}
}

// Store binds an image for a shader that only writes it, though perhaps not all of it. So what it
// holds stays, unless this is its first use in the frame and nothing in it lasts.
func (p *Pass) Store(m Image) Image {
	return Image{p.bind(gpu.StorageImage, m.handle, gpu.StorageWrite, p.graph.holdsNothing(m.handle))}
}

// StoreBuffer is Store for a buffer, whose shader may also read it.
func (p *Pass) StoreBuffer(b Buffer, reads bool) Buffer {
	usage := gpu.StorageWrite
	if reads {
		usage |= gpu.StorageRead
	}
	return Buffer{p.bind(gpu.StorageBuffer, b.handle, usage, p.graph.holdsNothing(b.handle))}
}

// Draw makes an image the raster pass's next target. It takes one level and one layer.
func (p *Pass) Draw(m Image, load gpu.Load) Image {
	if !p.raster {
		p.graph.fail("%s draws, and is not a raster pass", p.name)
	}
	usage := gpu.ColorTarget
	if m.slot != 0 && p.graph.resources[m.index()].Format == gpu.D32F {
		usage = gpu.DepthTarget
	}
	p.targets = append(p.targets, target{m.handle, load})
	return Image{p.use(m.handle, usage, load != gpu.Keep)}
}

// Uniform binds a buffer of constants.
func (p *Pass) Uniform(b Buffer) { p.bind(gpu.UniformBuffer, b.handle, gpu.Uniform, false) }

// Read binds a storage buffer for reading.
func (p *Pass) Read(buffers ...Buffer) {
	for _, b := range buffers {
		p.bind(gpu.StorageBuffer, b.handle, gpu.StorageRead, false)
	}
}

// WriteBuffer binds a buffer for writing, and discards what it held.
func (p *Pass) WriteBuffer(b Buffer) Buffer {
	return Buffer{p.bind(gpu.StorageBuffer, b.handle, gpu.StorageWrite, true)}
}

// CopyTo declares that the pass copies into a buffer, or fills it. It takes no binding.
func (p *Pass) CopyTo(b Buffer) Buffer { return Buffer{p.use(b.handle, gpu.CopyTarget, false)} }

// Build declares that the pass builds acceleration structures, for which a buffer stands. It takes no binding.
func (p *Pass) Build(b Buffer) Buffer { return Buffer{p.use(b.handle, gpu.Built, false)} }

// ClearTo declares that the pass clears an image, or leaves it as it is. It takes no binding.
func (p *Pass) ClearTo(m Image) Image { return Image{p.use(m.handle, gpu.CopyTarget, false)} }

// Consume declares that the pass's commands read buffers in some way other than by a shader.
// It takes no binding.
func (p *Pass) Consume(usage gpu.Usage, buffers ...Buffer) {
	for _, b := range buffers {
		p.use(b.handle, usage, false)
	}
}

// ConsumeTexture declares that the pass samples an image through the bindless set.
func (p *Pass) ConsumeTexture(m Image) { p.use(m.handle, gpu.Sampled, false) }

func (p *Pass) bind(kind gpu.BindingKind, h handle, usage gpu.Usage, discards bool) handle {
	number := p.next
	p.next++
	// A second shader may name what the first has, and do no more with it.
	repeated := slices.ContainsFunc(p.bindings, func(b binding) bool { return b.number == number && b.slot == h.slot && b.part == h.part })
	if repeated && slices.ContainsFunc(p.accesses, func(a access) bool { return a.slot == h.slot && a.usage&usage == usage }) {
		return h
	}
	p.bindings = append(p.bindings, binding{number, kind, h})
	return p.use(h, usage, discards)
}
