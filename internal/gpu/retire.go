package gpu

import (
	"slices"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// retiredObject is something that work in flight may still use.
type retiredObject struct {
	thing interface{ Close() }
	dated bool
	free  moment
}

// Retire closes a thing once the device has finished all that has been set up or submitted so
// far. That happens in a later call of Send or WaitIdle.
func (d *Device) Retire(thing interface{ Close() }) {
	d.retired = append(d.retired, retiredObject{thing: thing})
}

// RetireBindings retires the images and buffers of some bindings, and empties them.
func (d *Device) RetireBindings(bindings ...*Binding) {
	for _, b := range bindings {
		if b.Image != nil {
			d.Retire(b.Image)
		}
		if b.Buffer != nil {
			d.Retire(b.Buffer)
		}
		b.Image, b.Buffer = nil, nil
	}
}

// Discard is Retire for what is slow to free. It calls free on another goroutine, so that may use no handle.
func (d *Device) Discard(free func()) { d.Retire(discarded{d.core, free}) }

type discarded struct {
	*core
	free func()
}

func (d discarded) Close() { d.background.Go(d.free) }

// collect closes the retired things that the device has finished with. Nothing may be set up and unsent.
func (d *Device) collect() {
	done := 0
	for i := range d.retired {
		r := &d.retired[i]
		if !r.dated {
			r.dated, r.free = true, d.latest()
		}
		if done == i && (i > 0 && d.retired[i-1].free == r.free || d.await(r.free, 0) == vk.Success) {
			done++
		}
	}
	d.closeRetired(done)
}

func (d *Device) closeRetired(count int) {
	for _, r := range d.retired[:count] {
		r.thing.Close()
	}
	d.retired = slices.Delete(d.retired, 0, count)
}
