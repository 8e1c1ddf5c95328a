package gpuscene

import (
	"cmp"
	"fmt"

	"github.com/keel/keel/internal/gpu"
)

// pool shares out the units of a buffer, and resizes it to fit. The assets' lock guards it.
//
// Units may be taken again as soon as they are given back: whatever fills them is queued behind
// the frames that still read them.
type pool struct {
	name   string
	least  int
	usage  gpu.Usage
	stride int // The bytes of a unit.

	gpu.Ranges
	buffer *gpu.Buffer
}

// span is some consecutive units of a pool.
type span struct{ first, count int }

func (p *pool) give(s span) { p.Give(s.first, s.count) }

// take finds room in a pool. If that has to grow, it allows for so many more units.
func (a *Assets) take(device *gpu.Device, p *pool, count, more int) (span, error) {
	for {
		a.mu.Lock()
		first, ok := p.Take(count)
		size, needed := p.Size(), p.End()+count
		a.mu.Unlock()
		if ok {
			return span{first, count}, nil
		}
		limit := device.MaxBufferBytes() / p.stride
		if needed > limit {
			return span{}, fullPoolError{fmt.Errorf("%s would take %d MiB, past the %d MiB that %s allows a buffer",
				p.name, needed*p.stride>>20, device.MaxBufferBytes()>>20, device.Name)}
		}
		needed += more
		roomy := min(max(needed+needed/16, size+size/2), limit)
		err := a.resize(device, p, size, roomy)
		if isShortage(err) && (roomy-needed)*p.stride >= leastSpare {
			if err = device.WaitIdle(); err == nil { // That frees the buffers that were outgrown before.
				err = a.resize(device, p, size, needed+leastSpare/2/p.stride)
			}
		}
		if err != nil {
			return span{}, err
		}
	}
}

// trim shrinks the pools whose far ends have been given back.
func (a *Assets) trim(device *gpu.Device) error {
	for _, p := range a.pools() {
		a.mu.Lock()
		size, enough := p.Size(), max(p.End()+p.End()/2, p.least)
		emptied := p.End() == 0 && size > enough
		a.mu.Unlock()
		if enough < size/4 || emptied {
			if err := a.resize(device, p, size, enough); err != nil {
				return err
			}
		}
	}
	return nil
}

// resize moves a pool into a new buffer, unless another goroutine gets in the way.
func (a *Assets) resize(device *gpu.Device, p *pool, from, to int) error {
	spare, err := device.NewBuffer(gpu.BufferDesc{Name: p.name, Bytes: to * p.stride, Usage: p.usage | gpu.CopySource | gpu.CopyTarget, Shared: true}, gpu.Memory{})
	if err != nil {
		return err
	}
	defer func() { device.Retire(spare) }()
	return a.send(device, func(c *gpu.Commands) {
		if p.Size() == from && p.End() <= to {
			c.Copy(spare, p.buffer, p.End()*p.stride)
			p.buffer, spare = spare, p.buffer
			p.Resize(to)
		}
	})
}

// send records and submits commands that name the pools' buffers, so that none is replaced in between.
func (a *Assets) send(device *gpu.Device, record func(*gpu.Commands)) error {
	if err := device.Prime(); err != nil {
		return err
	}
	a.submitting.Lock()
	defer a.submitting.Unlock()
	a.mu.Lock()
	defer a.mu.Unlock()
	return cmp.Or(device.Setup(record), device.Send())
}
