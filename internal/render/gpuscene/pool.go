package gpuscene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// pool shares out the units of one buffer, or of two that are indexed alike, and resizes them
// to fit. The assets' lock guards it.
//
// Units may be taken again as soon as they are given back: whatever fills them is queued behind
// the frames that still read them.
type pool struct {
	name    string
	least   int
	usage   gpu.Usage
	strides []int // The bytes of a unit in each buffer.

	gpu.Ranges
	buffers [2]*gpu.Buffer
}

// span is some consecutive units of a pool.
type span struct{ first, count int }

func (p *pool) give(s span) { p.Give(s.first, s.count) }

func (p *pool) retire(device *gpu.Device) {
	for _, b := range p.buffers {
		if b != nil {
			device.Retire(b)
		}
	}
}

// take finds room in a pool.
func (a *Assets) take(device *gpu.Device, p *pool, count int) (span, error) {
	for {
		a.mu.Lock()
		first, ok := p.Take(count)
		size, needed := p.Size(), p.End()+count
		a.mu.Unlock()
		if ok {
			return span{first, count}, nil
		}
		stride := slices.Max(p.strides)
		limit := device.MaxBufferBytes() / stride
		if needed > limit {
			return span{}, fmt.Errorf("%s would take %d MiB, past the %d MiB that %s allows a buffer",
				p.name, needed*stride>>20, device.MaxBufferBytes()>>20, device.Name)
		}
		if err := a.resize(device, p, size, min(max(needed, size+size/2), limit)); err != nil {
			return span{}, err
		}
	}
}

// trim shrinks the pools whose far ends have been given back.
func (a *Assets) trim(device *gpu.Device) error {
	for _, p := range a.pools() {
		a.mu.Lock()
		size, enough := p.Size(), max(p.End()+p.End()/2, p.least)
		a.mu.Unlock()
		if enough < size/4 {
			if err := a.resize(device, p, size, enough); err != nil {
				return err
			}
		}
	}
	return nil
}

// resize moves a pool into new buffers, unless another goroutine gets in the way.
func (a *Assets) resize(device *gpu.Device, p *pool, from, to int) (err error) {
	var spare pool
	defer spare.retire(device)
	for i, stride := range p.strides {
		desc := gpu.BufferDesc{Name: p.name, Bytes: to * stride, Usage: p.usage | gpu.CopySource | gpu.CopyTarget, Shared: true}
		if spare.buffers[i], err = device.NewBuffer(desc, gpu.Memory{}); err != nil {
			return err
		}
	}
	return a.send(device, func(c *gpu.Commands) {
		if p.Size() != from || p.End() > to {
			return
		}
		for i, stride := range p.strides {
			c.Copy(spare.buffers[i], p.buffers[i], p.End()*stride)
		}
		p.buffers, spare.buffers = spare.buffers, p.buffers
		p.Resize(to)
	})
}

// send records and submits commands that name the pools' buffers, so that none is replaced in between.
func (a *Assets) send(device *gpu.Device, record func(*gpu.Commands)) error {
	// This may wait for a command buffer, which must not hold up a frame.
	if err := device.Setup(func(*gpu.Commands) {}); err != nil {
		return err
	}
	a.submitting.Lock()
	defer a.submitting.Unlock()
	a.mu.Lock()
	defer a.mu.Unlock()
	return cmp.Or(device.Setup(record), device.Send())
}
