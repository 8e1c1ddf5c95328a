package frame

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// uploads is a pass that copies what the CPU prepared to the device's own memory.
type uploads struct {
	pass   *graph.Pass
	copies []func(*graph.Context)
}

// BeginUploads declares the pass that makes the builder's later copies. A view begins with one.
func (b *Builder) BeginUploads(name string) {
	u := &uploads{pass: b.Graph.Transfer(name, graph.Main).Tag(b.tag).Always()} // What all views share may be among its copies.
	u.pass.Record(func(c *graph.Context) {
		for _, record := range u.copies {
			record(c)
		}
	})
	b.uploads = u
}

// Fill has a function write a buffer at the start of each frame.
func (b *Builder) Fill(buffer graph.Buffer, write func(c *graph.Context, to *gpu.Buffer)) graph.Buffer {
	b.uploads.copies = append(b.uploads.copies, func(c *graph.Context) { write(c, c.Buffer(buffer)) })
	return b.uploads.pass.CopyTo(buffer)
}

// Download has a function copy from what the last frame left in a buffer.
func (b *Builder) Download(buffer graph.Buffer, read func(c *graph.Context, from *gpu.Buffer)) {
	b.uploads.copies = append(b.uploads.copies, func(c *graph.Context) { read(c, c.Buffer(buffer)) })
	b.uploads.pass.Consume(gpu.CopySource, buffer)
}

// Zeroed declares a transient buffer that starts as zeros, in the frames that need it. Nil means all.
func (b *Builder) Zeroed(name string, bytes int, needed func() bool) graph.Buffer {
	return b.Fill(b.Buffer(name, bytes), func(c *graph.Context, to *gpu.Buffer) {
		if needed == nil || needed() {
			c.Fill(to, 0)
		}
	})
}

type growingBuffer struct {
	gpu.BufferDesc
	buffer **gpu.Buffer
	bytes  func() int
}

// Growing declares a storage buffer whose size follows the scene's, and whose contents last a frame.
// Bytes is asked after the updates. It should allow for all that could come into view, so that no
// later frame has to allocate.
func (b *Builder) Growing(name string, usage gpu.Usage, bytes func() int) graph.Buffer {
	desc := gpu.BufferDesc{Name: b.Graph.Prefix + name, Usage: usage | gpu.StorageRead | gpu.StorageWrite}
	buffer := b.View.state.buffer(desc.Name)
	b.plan.growing = append(b.plan.growing, growingBuffer{desc, buffer, bytes})
	return b.Graph.Import(name, buffer)
}

// Counters declares a growing buffer, whose bytes in use start each frame as zeros.
func (b *Builder) Counters(name string, usage gpu.Usage, room, inUse func() int) graph.Buffer {
	return b.Fill(b.Growing(name, usage, room), func(c *graph.Context, to *gpu.Buffer) { c.FillPart(to, 0, inUse(), 0) })
}

// List declares a buffer that holds a slice in each frame, and has room for its capacity.
func List[T any](b *Builder, name string, usage gpu.Usage, items *[]T) graph.Buffer {
	buffer := b.Growing(name, usage, func() int { return gpu.SizeOf[T](cap(*items)) })
	return b.Fill(buffer, func(c *graph.Context, to *gpu.Buffer) { c.Write(to, 0, gpu.Bytes(*items)) })
}

// Uniform declares a buffer that holds a value in each frame.
func Uniform[T any](b *Builder, name string, value *T) graph.Buffer {
	return b.Fill(b.Buffer(name, gpu.SizeOf[T](1)), func(c *graph.Context, to *gpu.Buffer) { c.Write(to, 0, gpu.BytesOf(value)) })
}

// Readback carries results from the device to the CPU, each with a note of what its frame asked.
// It has a slot for each frame in flight, and one for the frame that was last collected.
type Readback[Note any] [graph.FramesInFlight + 1]ReadbackSlot[Note]

// ReadbackSlot is where one frame leaves its result.
type ReadbackSlot[Note any] struct {
	*gpu.Buffer
	Note  Note
	frame int
}

// Begin takes a slot for the frame that is being drawn.
func (r *Readback[Note]) Begin(c *Context, name string, bytes int, note Note) {
	s := &r[c.Counts.Frame%len(r)]
	s.frame, s.Note = c.Counts.Frame, note
	c.Fail(c.Device.ReserveAs(&s.Buffer, gpu.BufferDesc{Name: name, Bytes: bytes, Location: gpu.Readback}))
}

// Of returns a frame's slot, or nil if it took none or is too old.
func (r *Readback[Note]) Of(frame int) *ReadbackSlot[Note] {
	if s := &r[frame%len(r)]; s.frame == frame && frame != 0 {
		return s
	}
	return nil
}

// Close retires the slots.
func (r *Readback[Note]) Close(device *gpu.Device) {
	for i := range r {
		device.Retire(r[i].Buffer)
	}
}
