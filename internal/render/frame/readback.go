package frame

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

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
