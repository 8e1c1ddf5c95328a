package gpu

import (
	"slices"
	"time"
)

// While frames are drawn, a block that empties is kept for the next of its size. The driver lets nothing
// be submitted while it makes or frees one, and what streams would otherwise have it do so all the time.
const (
	mostSpareBytes = 256 << 20
	spareFrames    = 1200
)

type spareBlock struct {
	*block
	emptied int // The frame.
}

// keepSpare takes an empty block. It needs the tables locked.
func (d *core) keepSpare(b *block) {
	d.prepareToFree()
	frame, ago := d.LastFrame()
	most := min(mostSpareBytes, d.MemoryBytes/16)
	if b.size > most || ago > time.Second {
		d.freeBlock(b)
		return
	}
	d.spare = append(d.spare, spareBlock{b, frame})
	var kept uint64
	for i, s := range slices.Backward(d.spare) {
		if kept += s.size; kept > most {
			d.freeSpares(i + 1)
			break
		}
	}
}

// takeSpare returns one that is hardly larger than a size, or nil. It needs the tables locked.
func (d *core) takeSpare(kind uint32, size uint64) *block {
	for i, s := range slices.Backward(d.spare) {
		if s.kind == kind && s.size >= size && s.size <= size+size/16 {
			d.spare = slices.Delete(d.spare, i, i+1)
			return s.block
		}
	}
	return nil
}

// ageSpares frees the oldest, if it has long been unused.
func (d *core) ageSpares(frame int) {
	d.tables.Lock()
	defer d.tables.Unlock()
	if len(d.spare) > 0 && frame-d.spare[0].emptied > spareFrames {
		d.freeSpares(1)
	}
}

// freeSpares frees so many of the oldest. It needs the tables locked.
func (d *core) freeSpares(count int) {
	for _, s := range d.spare[:count] {
		d.freeBlock(s.block)
	}
	d.spare = slices.Delete(d.spare, 0, count)
}

// prepareToFree makes now what freeing one more block will need, which may be in a frame that must allocate nothing.
func (d *core) prepareToFree() {
	if d.freeing = slices.Grow(d.freeing, len(d.spare)+1); d.wakeFreer != nil {
		return
	}
	d.wakeFreer = make(chan struct{}, 1)
	go func() {
		time.Sleep(time.Nanosecond) // A goroutine's first sleep allocates.
		for range d.wakeFreer {
			for b := d.nextToFree(); b != nil; b = d.nextToFree() {
				d.awaitFrameGap()
				d.freeNow(b)
			}
		}
	}()
}

func (d *core) nextToFree() *block {
	d.tables.Lock()
	defer d.tables.Unlock()
	if len(d.freeing) == 0 {
		return nil
	}
	return d.freeing[0]
}

// freeBlock does so in the background, since the driver can take milliseconds. It needs the tables locked.
func (d *core) freeBlock(b *block) {
	d.freeing = append(d.freeing, b)
	d.background.Add(1)
	select {
	case d.wakeFreer <- struct{}{}:
	default:
	}
	d.uncommit(b.kind, b.size)
}

// freeNow returns once the driver has a block back, whichever goroutine gave it.
func (d *core) freeNow(b *block) {
	b.freed.Do(func() {
		defer d.background.Done()
		d.vk.FreeMemory(d.device, b.handle)
		d.tables.Lock()
		defer d.tables.Unlock()
		d.freeing = slices.DeleteFunc(d.freeing, func(other *block) bool { return other == b })
	})
}

// freeUnusedNow is for when the driver has run out. It reports whether there was any block to give back.
func (d *core) freeUnusedNow() bool {
	d.tables.Lock()
	d.freeSpares(len(d.spare))
	unused := slices.Clone(d.freeing)
	d.tables.Unlock()
	for _, b := range unused {
		d.freeNow(b)
	}
	return len(unused) > 0
}
