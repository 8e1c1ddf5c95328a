package host

import (
	"slices"

	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/hostpass"
)

// readbacks carries a view's buffers to the host, one after another in a slot. Its note is the host's
// memory for each, so a frame that is in flight while the passes are replaced still delivers.
type readbacks struct {
	frame.Readback[[][]byte]
}

// readBack copies out the buffers that the host wants, and that no pass after the given one has.
func (h *Passes) readBack(pass int) {
	passes := h.Custom.Passes
	for i, b := range passes[pass].Bindings {
		same := func(other hostpass.Binding) bool { return other.Resource == b.Resource }
		if b.Received == nil || slices.ContainsFunc(passes[pass].Bindings[i+1:], same) || hostpass.AnyBinding(passes[pass+1:], same) {
			continue
		}
		v, own := h.View, frame.PerView[readbacks](h.View)
		if h.received == nil {
			h.OnUpdate(func() { own.Begin(v.Context, "the custom passes' results", h.receivedBytes, h.received) })
		}
		buffer, offset := h.resources[b.Resource].buffer, h.receivedBytes
		h.received, h.receivedBytes = append(h.received, b.Received), offset+len(b.Received)
		h.Graph.CopyOut("read back "+b.Name, buffer).Record(func(c *graph.Context) {
			c.ReadBackAt(own.Of(v.Counts.Frame).Buffer, offset, c.Buffer(buffer), len(b.Received))
		})
	}
}

// Collect gives the host what its passes left in a frame that is over.
func Collect(v *frame.View, number int) {
	if slot := frame.PerView[readbacks](v).Of(number); slot != nil {
		rest := slot.Mapped
		for _, memory := range slot.Note {
			rest = rest[copy(memory, rest):]
		}
	}
}
