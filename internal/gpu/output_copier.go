package gpu

import (
	"image"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// OutputCopier copies finished images out of a frame, on the graphics queue, and does not wait for them.
type OutputCopier struct {
	device    *Device
	recorders [4]*Recorder // They take turns, so that two copies a frame never wait.
	turn      int
	staging   *Image // In the UNORM counterpart of a host's sRGB format.
}

// NewOutputCopier returns one, which must be closed.
func (d *Device) NewOutputCopier() (c *OutputCopier, err error) {
	c = &OutputCopier{device: d}
	for i := range c.recorders {
		if c.recorders[i], err = d.NewRecorder(0); err == nil {
			err = c.recorders[i].ReserveCommands(Graphics, 1, nil)
		}
		if err != nil {
			c.Close()
			return nil, err
		}
	}
	return c, nil
}

// Close waits for the copies and frees the copier. It does nothing to nil.
func (c *OutputCopier) Close() {
	if c == nil {
		return
	}
	for _, r := range c.recorders {
		if r != nil {
			_ = r.Wait() // A lost device is as good as an idle one here.
			r.Close()
		}
	}
	c.staging.Close()
}

func (c *OutputCopier) begin() (*Commands, error) {
	c.turn = (c.turn + 1) % len(c.recorders)
	return c.recorders[c.turn].restart(Graphics)
}

// Download is a copy of an image into a Readback buffer.
type Download struct {
	From Source
	To   *Buffer
}

// Download starts copies, whose buffers the CPU may read after [Device.WaitFor] of the value returned.
func (c *OutputCopier) Download(all ...Download) (done uint64, err error) {
	commands, err := c.begin()
	if err != nil {
		return 0, err
	}
	for _, d := range all {
		commands.download(d.From, d.To)
	}
	commands.Barriers(Barrier{Before: CopyTarget.Scope(false), After: hostReads.Or(CopyTarget.Scope(false))})
	return commands.recorder.Submit(commands, 0)
}

// HostImage is a place in an image that the host owns.
type HostImage struct {
	Handle        uint64
	Format        uint32
	Area          image.Rectangle
	Before, After Layout
	Wait, Signal  Semaphore
}

// Semaphore is a value of one of the host's semaphores. Zero is none.
type Semaphore struct{ Handle, Value uint64 }

// hostFormats maps each format that Deliver takes to the one to which it converts. Images arrive
// encoded, and a blit to an _SRGB format would encode them again.
var hostFormats = map[vk.Format]Format{
	vk.FormatR8G8B8A8Unorm: RGBA8, vk.FormatR8G8B8A8Srgb: RGBA8,
	vk.FormatB8G8R8A8Unorm: BGRA8, vk.FormatB8G8R8A8Srgb: BGRA8,
	vk.FormatA2B10G10R10UnormPack32: RGB10A2, vk.FormatA2R10G10B10UnormPack32: Format(vk.FormatA2R10G10B10UnormPack32),
	vk.FormatR16G16B16A16Unorm: RGBA16, vk.FormatR16G16B16A16Sfloat: RGBA16F,
	vk.FormatR32G32B32A32Sfloat: RGBA32F, vk.FormatB10G11R11UfloatPack32: R11G11B10F,
}

// Deliver starts a copy that stretches an image over a place in the host's.
func (c *OutputCopier) Deliver(from Source, to *HostImage) error {
	format, known := hostFormats[vk.Format(to.Format)]
	if !known || c.device.formatFeatures(format)&vk.FormatFeatureBlitDstBit == 0 {
		return Unsupported("Keel cannot copy to VkFormat %d on %s; use one such as VK_FORMAT_R8G8B8A8_UNORM", to.Format, c.device.Name)
	}
	encodes := format != Format(to.Format)
	if encodes {
		if err := c.fitStaging(format, to.Area.Size()); err != nil {
			return err
		}
	}
	commands, err := c.begin()
	if err != nil {
		return err
	}
	target := Image{handle: vk.Image(to.Handle)}
	reading, writing := CopySource.Scope(false), CopyTarget.Scope(false)
	commands.Barriers(Barrier{Everything, writing, &target, to.Before, CopyTarget.Layout()})
	if encodes {
		commands.Barriers(Barrier{Everything, writing, c.staging, Undefined, CopyTarget.Layout()})
		commands.blit(from, c.staging, image.Rectangle{Max: to.Area.Size()})
		commands.Barriers(Barrier{writing, reading, c.staging, CopyTarget.Layout(), CopySource.Layout()})
		commands.copyBits(c.staging, &target, to.Area)
	} else {
		commands.blit(from, &target, to.Area)
	}
	commands.Barriers(Barrier{writing, Everything, &target, CopyTarget.Layout(), to.After})
	_, err = commands.recorder.submit(commands,
		semaphoreAt(vk.Semaphore(to.Wait.Handle), to.Wait.Value), semaphoreAt(vk.Semaphore(to.Signal.Handle), to.Signal.Value))
	return err
}

func (c *OutputCopier) fitStaging(format Format, size image.Point) error {
	old := c.staging
	if old != nil && old.Format == format && old.Width >= size.X && old.Height >= size.Y {
		return nil
	}
	if old != nil {
		size = image.Pt(max(size.X, old.Width), max(size.Y, old.Height))
	}
	staging, err := c.device.NewImage(ImageDesc{
		Name: "the copy for the host", Format: format, Width: size.X, Height: size.Y, Usage: CopySource | CopyTarget | Sampled,
	}, Memory{})
	if err != nil {
		return err
	}
	c.staging = staging
	c.device.Retire(old)
	return c.device.Send()
}

// Source is an image to copy from, and the layout in which it is found and left.
type Source struct {
	*Image
	Layout Layout
}

func (c *Commands) beginReading(s Source) {
	c.Barriers(Barrier{Everything, CopySource.Scope(false), s.Image, s.Layout, CopySource.Layout()})
}

// endReading also holds back the next frame's first timestamp, so that the copy, and any wait
// for its target, counts in no frame's time.
func (c *Commands) endReading(s Source) {
	c.Barriers(Barrier{CopySource.Scope(false), Everything, s.Image, CopySource.Layout(), s.Layout})
}

func (c *Commands) download(from Source, to *Buffer) {
	region := vk.BufferImageCopy{ImageSubresource: from.level(0), ImageExtent: from.extent(0)}
	c.beginReading(from)
	c.vk.CmdCopyImageToBuffer(c.handle, from.handle, CopySource.Layout(), to.handle, 1, vk.Plain(c.scratch(), region))
	c.endReading(from)
}

// blit converts an image to the format of a CopyTarget, and stretches it over an area.
func (c *Commands) blit(from Source, to *Image, area image.Rectangle) {
	filter := vk.FilterNearest
	if area.Size() != image.Pt(from.Width, from.Height) && c.recorder.device.formatFeatures(from.Format)&vk.FormatFeatureSampledImageFilterLinearBit != 0 {
		filter = vk.FilterLinear
	}
	region := vk.ImageBlit{
		SrcSubresource: from.layer(0, 0), SrcOffsets: from.corners(0),
		DstSubresource: to.layer(0, 0), DstOffsets: [2]vk.Offset3D{offset(area.Min, 0), offset(area.Max, 1)},
	}
	c.beginReading(from)
	c.vk.CmdBlitImage(c.handle, from.handle, CopySource.Layout(), to.handle, CopyTarget.Layout(), 1, vk.Plain(c.scratch(), region), filter)
	c.endReading(from)
}

// copyBits copies the top left of a CopySource to an area of a CopyTarget, unconverted.
func (c *Commands) copyBits(from, to *Image, area image.Rectangle) {
	c.vk.CmdCopyImage(c.handle, from.handle, CopySource.Layout(), to.handle, CopyTarget.Layout(), 1, vk.Plain(c.scratch(), vk.ImageCopy{
		SrcSubresource: from.layer(0, 0), DstSubresource: to.layer(0, 0), DstOffset: offset(area.Min, 0),
		Extent: vk.Extent3D{Width: uint32(area.Dx()), Height: uint32(area.Dy()), Depth: 1},
	}))
}

func offset(p image.Point, z int32) vk.Offset3D {
	return vk.Offset3D{X: int32(p.X), Y: int32(p.Y), Z: z}
}
