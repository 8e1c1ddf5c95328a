package gpu

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/vk"
)

// Transfers outside a frame are gathered into one command buffer, which Flush runs.

// flushBytes bounds the staging memory that loading a scene takes.
const flushBytes = 8 << 20

// Setup records commands that run at the next Flush, after all that was submitted before.
func (d *Device) Setup(record func(*Commands)) (err error) {
	if d.uploading == nil {
		if err := d.uploads.Reset(); err != nil {
			return err
		}
		if d.uploading, err = d.uploads.Begin(Graphics); err != nil {
			d.uploading = nil
			return err
		}
		d.uploading.Barriers(Barrier{Before: Everything, After: Everything})
	}
	record(d.uploading)
	if len(d.uploads.staging) > 1 || d.uploads.staged >= flushBytes {
		return d.Flush()
	}
	return nil
}

// Flush runs what Setup recorded, and waits until both queues and the CPU can see the results.
func (d *Device) Flush() error {
	c := d.uploading
	if c == nil {
		return nil
	}
	d.uploading = nil
	c.Barriers(Barrier{Before: Everything, After: Everything.Or(Scope{vk.PipelineStage2HostBit, vk.Access2HostReadBit})})
	_, err := d.uploads.Submit(c, d.queues[Compute].submitted)
	return cmp.Or(err, d.uploads.Wait())
}

// NewBufferWith returns a buffer on the device that holds data after the next Flush.
func (d *Device) NewBufferWith(name string, usage Usage, data []byte) (*Buffer, error) {
	b, err := d.NewBuffer(BufferDesc{Name: name, Bytes: len(data), Usage: usage | CopyTarget, Shared: true}, Memory{})
	for at := 0; err == nil && at < len(data); at += flushBytes {
		if err = d.Setup(func(c *Commands) { c.Write(b, at, data[at:min(at+flushBytes, len(data))]) }); err != nil {
			b.Close()
			return nil, err
		}
	}
	return b, err
}

// NewTexture returns a sampled image that holds levels, largest first, after the next Flush.
func (d *Device) NewTexture(desc ImageDesc, levels [][]byte) (*Image, error) {
	desc.Levels, desc.Usage = len(levels), Sampled|CopyTarget
	for level, data := range levels {
		if want := desc.levelBytes(level); len(data) != want {
			return nil, fmt.Errorf("%s: level %d has %d bytes, and needs %d", desc.Name, level, len(data), want)
		}
	}
	m, err := d.NewImage(desc, Memory{})
	if err != nil {
		return nil, err
	}
	const writable = vk.ImageLayoutTransferDstOptimal
	err = d.Setup(func(c *Commands) {
		c.Barriers(Barrier{After: CopyTarget.Scope(false), Image: m, To: writable})
		for level, data := range levels {
			source, at, err := c.recorder.stage(data)
			if c.err = cmp.Or(c.err, err); err == nil {
				c.vk.CmdCopyBufferToImage(c.handle, source, m.handle, writable, 1, vk.Plain(c.scratch(), m.region(level, at)))
			}
		}
		c.Barriers(Barrier{CopyTarget.Scope(false), Everything, m, writable, vk.ImageLayoutShaderReadOnlyOptimal})
	})
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Image) region(level int, offset uint64) vk.BufferImageCopy {
	return vk.BufferImageCopy{
		BufferOffset:     offset,
		ImageSubresource: vk.ImageSubresourceLayers{AspectMask: m.Format.aspect(), MipLevel: uint32(level), LayerCount: m.layers()},
		ImageExtent:      vk.Extent3D{Width: uint32(max(m.Width>>level, 1)), Height: uint32(max(m.Height>>level, 1)), Depth: 1},
	}
}

// Read waits for the device, and returns the texels of an image that is in the given layout.
func (d *Device) Read(m *Image, layout Layout) ([]byte, error) {
	b, err := d.NewBuffer(BufferDesc{Name: "readback", Bytes: m.levelBytes(0), Usage: CopyTarget, Location: Readback}, Memory{})
	if err != nil {
		return nil, err
	}
	defer b.Close()
	const readable = vk.ImageLayoutTransferSrcOptimal
	err = d.Setup(func(c *Commands) {
		c.Barriers(Barrier{Everything, CopySource.Scope(false), m, layout, readable})
		c.vk.CmdCopyImageToBuffer(c.handle, m.handle, readable, b.handle, 1, vk.Plain(c.scratch(), m.region(0, 0)))
		c.Barriers(Barrier{CopySource.Scope(false), Everything, m, readable, layout})
	})
	if err := cmp.Or(err, d.Flush()); err != nil {
		return nil, err
	}
	return slices.Clone(b.Mapped), nil
}
