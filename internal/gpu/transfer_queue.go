package gpu

import (
	"cmp"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// hasTransferQueue is false on a device that a host lends, and on one with a single queue.
func (a *adapter) hasTransferQueue() bool { return len(a.families) > int(transferQueue) }

// findTransferQueue adds a family that only copies, which stands for the engines beside the shader cores.
func (a *adapter) findTransferQueue(families []vk.QueueFamilyProperties) {
	const kinds = vk.QueueGraphicsBit | vk.QueueComputeBit | vk.QueueTransferBit
	for i, f := range families {
		if len(a.families) == MaxQueues && f.QueueFlags&kinds == vk.QueueTransferBit && f.MinImageTransferGranularity == (vk.Extent3D{Width: 1, Height: 1, Depth: 1}) {
			a.families = append(a.families, uint32(i))
		}
	}
}

// TextureUpload fills a new texture a piece at a time, on the transfer queue if the device has one. It
// uses the handle that began it.
type TextureUpload struct {
	*Image
	left int // The bytes that are still to be written.
}

// NewUpload makes a texture that any queue may sample once all of it is written and sent.
func (d *Device) NewUpload(desc ImageDesc) (*TextureUpload, error) {
	m, err := d.newTexture(Uploaded(desc), func(m *Image) error {
		return d.transfer(func(c *Commands) { c.Barriers(Barrier{After: CopyTarget.Scope(false), Image: m, To: written}) })
	})
	if err != nil {
		return nil, err
	}
	return &TextureUpload{m, m.Bytes()}, nil
}

// Uploaded describes an image as NewUpload makes it.
func Uploaded(desc ImageDesc) ImageDesc {
	desc.Usage, desc.Shared, desc.transferred = desc.Usage|Sampled|CopySource|CopyTarget, true, true
	return desc
}

// Write sets up a copy of tightly packed rows. Each texel must be written once.
func (u *TextureUpload) Write(at Texels, data []byte) error {
	return u.device.transfer(func(c *Commands) {
		source, offset, err := c.recorder.stage(data)
		if c.err = cmp.Or(c.err, err); err != nil {
			return
		}
		c.vk.CmdCopyBufferToImage(c.handle, source, u.handle, written, 1, vk.Plain(c.scratch(), u.region(at, offset)))
		if u.left -= len(data); u.left == 0 {
			c.Barriers(Barrier{CopyTarget.Scope(false), Everything, u.Image, written, sampled})
		}
	})
}

// transfer is Setup for copies that no frame depends on yet.
func (d *Device) transfer(record func(*Commands)) error {
	if !d.hasTransferQueue() {
		return d.Setup(record)
	}
	if full, err := d.transfers.record(d, transferQueue, record); !full {
		return err
	}
	return d.submitTransfers()
}

func (d *Device) submitTransfers() (err error) {
	if c := d.transfers.open; c != nil {
		d.transfers.open, d.transferring = nil, true
		_, err = c.recorder.Submit(c, 0)
	}
	return err
}

// finishTransfers has the CPU wait for them, so that no frame has to.
func (d *Device) finishTransfers() error {
	if err := d.submitTransfers(); err != nil || !d.transferring {
		return err
	}
	d.transferring = false
	return d.transfers.recorders[d.transfers.turn].Wait()
}

// Smaller describes an image without some of its largest levels.
func (desc ImageDesc) Smaller(levels int) ImageDesc {
	desc.Width, desc.Height, desc.Levels = max(desc.Width>>levels, 1), max(desc.Height>>levels, 1), desc.Levels-levels
	return desc
}

// Bytes returns those of all its texels, tightly packed.
func (desc ImageDesc) Bytes() (bytes int) {
	for level := range max(desc.Levels, 1) {
		bytes += desc.levelBytes(level)
	}
	return bytes
}
