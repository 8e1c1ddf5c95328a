package gpu

import (
	"cmp"
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// inlineBytes is the most that goes in the commands themselves, which saves a read across the bus.
const inlineBytes = 1024

// Write copies data into b. More than a little goes by way of the recorder's staging memory.
func (c *Commands) Write(b *Buffer, offset int, data []byte) {
	if len(data) == 0 {
		return
	}
	if len(data) <= inlineBytes && (len(data)|offset)%4 == 0 {
		c.vk.CmdUpdateBuffer(c.handle, b.handle, uint64(offset), uint64(len(data)), unsafe.Pointer(vk.Plain(c.scratch(), data...)))
		return
	}
	source, at, err := c.recorder.stage(data)
	if c.err = cmp.Or(c.err, err); err == nil {
		region := vk.BufferCopy{SrcOffset: at, DstOffset: uint64(offset), Size: uint64(len(data))}
		c.vk.CmdCopyBuffer(c.handle, source, b.handle, 1, vk.Plain(c.scratch(), region))
	}
}

// Stage is Write to the start of b, of items that the caller fills in before the commands are submitted.
// They are slow to read. It returns nil if there are none, or if the commands have failed.
func Stage[T any](c *Commands, b *Buffer, count int) []T {
	if count == 0 {
		return nil
	}
	source, at, err := c.recorder.takeStaging(SizeOf[T](count))
	if c.err = cmp.Or(c.err, err); err != nil {
		return nil
	}
	c.CopyPart(b, 0, source, at, SizeOf[T](count))
	return unsafe.Slice((*T)(unsafe.Pointer(&source.Mapped[at])), count)
}

// Copy copies the first bytes of one buffer into another.
func (c *Commands) Copy(to, from *Buffer, bytes int) { c.CopyPart(to, 0, from, 0, bytes) }

// CopyPart is Copy from and to any offsets.
func (c *Commands) CopyPart(to *Buffer, toOffset int, from *Buffer, fromOffset, bytes int) {
	if bytes > 0 {
		region := vk.BufferCopy{SrcOffset: uint64(fromOffset), DstOffset: uint64(toOffset), Size: uint64(bytes)}
		c.vk.CmdCopyBuffer(c.handle, from.handle, to.handle, 1, vk.Plain(c.scratch(), region))
	}
}

// ReadBack is Copy to a Readback buffer, which the CPU may read once the commands are over.
func (c *Commands) ReadBack(to, from *Buffer, bytes int) { c.ReadBackAt(to, 0, from, bytes) }

// ReadBackAt is ReadBack to any offset.
func (c *Commands) ReadBackAt(to *Buffer, offset int, from *Buffer, bytes int) {
	c.CopyPart(to, offset, from, 0, bytes)
	c.Barriers(Barrier{Before: CopyTarget.Scope(false), After: hostReads})
}

// FillPart sets the words of a part of b.
func (c *Commands) FillPart(b *Buffer, offset, bytes int, word uint32) {
	if bytes > 0 {
		c.vk.CmdFillBuffer(c.handle, b.handle, uint64(offset), uint64(bytes), word)
	}
}

// Fill sets every word of b.
func (c *Commands) Fill(b *Buffer, word uint32) {
	c.vk.CmdFillBuffer(c.handle, b.handle, 0, vk.WholeSize, word)
}
