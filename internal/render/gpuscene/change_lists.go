package gpuscene

import (
	"cmp"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/keel/keel/internal/data/nodelog"
	"github.com/keel/keel/internal/gpu"
)

// changeList is changes that go to the device as a list, for a shader to put each in its place.
// Workers write straight into staging memory. No two items are for the same place, so their order shows nowhere.
type changeList[T any] struct {
	// staging has a half for each frame in flight, which the device has read at a value of the graphics queue's timeline.
	staging *gpu.Buffer
	read    [2]uint64
	half    int
	room    []T
	rest    []T // Those that one core adds.

	_      cpu.CacheLinePad
	listed atomic.Int64
	_      cpu.CacheLinePad
}

// begin makes room for the workers to list so many.
func (l *changeList[T]) begin(device *gpu.Device, name string, most int) error {
	desc := gpu.BufferDesc{Name: name, Bytes: len(l.read) * gpu.SizeOf[T](most), Usage: gpu.CopySource, Location: gpu.Upload}
	if err := device.ReserveAs(&l.staging, desc); err != nil || most == 0 {
		return err
	}
	l.room = unsafe.Slice((*T)(unsafe.Pointer(&l.staging.Mapped[l.offset()])), most)
	return device.WaitFor(l.read[l.half])
}

func (l *changeList[T]) offset() int {
	return gpu.SizeOf[T](l.half * (l.staging.Bytes / gpu.SizeOf[T](len(l.read))))
}

func (l *changeList[T]) count() int { return int(l.listed.Load()) + len(l.rest) }

func (l *changeList[T]) upload(c *gpu.Commands, to *gpu.Buffer) {
	staged := gpu.SizeOf[T](int(l.listed.Load()))
	c.CopyPart(to, 0, l.staging, l.offset(), staged)
	c.Write(to, staged, gpu.Bytes(l.rest))
}

// end empties it, after any part of a frame that may have read it.
func (l *changeList[T]) end(device *gpu.Device) {
	if l.rest = l.rest[:0]; l.listed.Swap(0) > 0 {
		l.read[l.half], l.half = device.Submitted(gpu.Graphics), 1-l.half
	}
}

func (l *changeList[T]) retire(device *gpu.Device) {
	l.end(device)
	device.Retire(l.staging)
	l.staging, l.room, l.rest = nil, nil, nil
}

// changeBuffer is where a worker gathers some, since staging memory is quick only for long writes.
type changeBuffer[T any] struct {
	items [2 * nodelog.ChunkSize]T
	count int
}

// room returns enough for a chunk's.
func (b *changeBuffer[T]) room(l *changeList[T]) []T {
	if b.count > nodelog.ChunkSize {
		b.flush(l)
	}
	return b.items[b.count:]
}

func (b *changeBuffer[T]) flush(l *changeList[T]) {
	if b.count > 0 {
		end := int(l.listed.Add(int64(b.count)))
		copy(l.room[end-b.count:end], b.items[:b.count])
		b.count = 0
	}
}

// MoveCount returns the number of instances that move in this frame.
func (sc *Scene) MoveCount() int { return sc.moves.count() }

// RestyleCount returns the number that get another appearance.
func (sc *Scene) RestyleCount() int { return sc.restyles.count() }

// UploadMoves records their copy into a buffer.
func (sc *Scene) UploadMoves(c *gpu.Commands, to *gpu.Buffer) { sc.moves.upload(c, to) }

// UploadRestyles is the same for appearances.
func (sc *Scene) UploadRestyles(c *gpu.Commands, to *gpu.Buffer) { sc.restyles.upload(c, to) }

// endChanges follows a frame that has taken them in.
func (sc *Scene) endChanges() {
	sc.moves.end(sc.device)
	sc.restyles.end(sc.device)
	sc.stepUnsent = false
}

// resendChanges makes up for a frame that failed before it sent them.
func (sc *Scene) resendChanges() error {
	if sc.MoveCount()+sc.RestyleCount()+sc.RebaseCount() == 0 {
		return nil
	}
	sc.endChanges()
	sc.appearanceTable.touchAll()
	sc.unsent.ClearAll().FlipRange(0, uint(sc.nodeSlots))
	return cmp.Or(sc.commitInstances(), sc.device.Setup((*gpu.Commands).Fence))
}
