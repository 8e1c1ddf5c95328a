package gpu

import (
	"cmp"
	"image"
	"math"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Every image that is copied from here must have been made with the usage CopySource.

var sampled, read, written = Sampled.Layout(), CopySource.Layout(), CopyTarget.Layout()

// RemakeMips sets up the averaging of a texture's first level into the others.
func (d *Device) RemakeMips(texture *Image) error {
	if texture.Levels < 2 {
		return nil
	}
	return d.Setup(func(c *Commands) {
		c.relayOut(texture, sampled, written)
		for level := range texture.Levels {
			if level > 0 {
				c.halveLevel(texture, level)
			}
			part := texture.whole()
			part.BaseMipLevel, part.LevelCount = uint32(level), 1
			c.relayOutPart(texture, part, written, read)
		}
		c.relayOut(texture, read, sampled)
	})
}

// Paint sets up a copy of an image's bits over a texture of the same size, and makes its mips again.
func (d *Device) Paint(texture *Image, from Source) error {
	err := d.Setup(func(c *Commands) {
		c.copying(Source{texture, sampled}, from, func() { c.copyBits(from.Image, texture, image.Rect(0, 0, texture.Width, texture.Height)) })
	})
	if err != nil {
		return err
	}
	return d.RemakeMips(texture)
}

// CopyImage fills an image from another like it, or from as many of the other's smallest levels as it has.
func (c *Commands) CopyImage(to, from Source) {
	c.copying(to, from, func() {
		skipped := max(from.Levels, 1) - max(to.Levels, 1)
		for level := range max(to.Levels, 1) {
			region := vk.ImageCopy{SrcSubresource: from.level(skipped + level), DstSubresource: to.level(level), Extent: to.extent(level)}
			c.vk.CmdCopyImage(c.handle, from.handle, read, to.handle, written, 1, vk.Plain(c.scratch(), region))
		}
	})
}

// CopyMirrored is CopyImage for one level and layer, with left and right swapped. It converts between float formats.
func (c *Commands) CopyMirrored(to, from Source) {
	region := vk.ImageBlit{SrcSubresource: from.layer(0, 0), SrcOffsets: from.corners(0), DstSubresource: to.layer(0, 0), DstOffsets: to.corners(0)}
	region.DstOffsets[0].X, region.DstOffsets[1].X = region.DstOffsets[1].X, 0
	c.copying(to, from, func() {
		c.vk.CmdBlitImage(c.handle, from.handle, read, to.handle, written, 1, vk.Plain(c.scratch(), region), vk.FilterNearest)
	})
}

// copying lays out two images for a copy, and then each as it was. A new one is left to be sampled.
func (c *Commands) copying(to, from Source, record func()) {
	c.relayOut(from.Image, from.Layout, read)
	c.relayOut(to.Image, to.Layout, written)
	record()
	c.relayOut(from.Image, read, from.Layout)
	c.relayOut(to.Image, written, cmp.Or(to.Layout, sampled))
}

func (c *Commands) halveLevel(m *Image, level int) {
	region := vk.ImageBlit{
		SrcSubresource: m.layer(level-1, 0), SrcOffsets: m.corners(level - 1),
		DstSubresource: m.layer(level, 0), DstOffsets: m.corners(level),
	}
	c.vk.CmdBlitImage(c.handle, m.handle, read, m.handle, written, 1, vk.Plain(c.scratch(), region), vk.FilterLinear)
}

func (c *Commands) relayOut(m *Image, from, to Layout) { c.relayOutPart(m, m.whole(), from, to) }

func (c *Commands) relayOutPart(m *Image, part vk.ImageSubresourceRange, from, to Layout) {
	a, barrier := c.scratch(), Barrier{Everything, Everything, m, from, to}.forImage()
	barrier.SubresourceRange = part
	c.vk.CmdPipelineBarrier2(c.handle, vk.New(a, vk.DependencyInfo{ImageMemoryBarrierCount: 1, PImageMemoryBarriers: vk.New(a, barrier)}))
}

// ClearFor is Clear for a new image, which it leaves in a layout for whatever comes next.
func (c *Commands) ClearFor(m *Image, value float32, next Layout) {
	copying, layout := CopyTarget.Scope(false), CopyTarget.Layout()
	c.Barriers(Barrier{After: copying, Image: m, To: layout})
	c.Clear(m, value)
	c.Barriers(Barrier{Before: copying, After: Everything, Image: m, From: layout, To: next})
}

// Clear sets every channel of an image that is laid out as a CopyTarget. An integer format gets
// the value rounded down and clamped to its range, so infinity sets every bit.
func (c *Commands) Clear(m *Image, value float32) {
	const layout = vk.ImageLayoutTransferDstOptimal
	a := c.scratch()
	if m.Format == D32F {
		c.vk.CmdClearDepthStencilImage(c.handle, m.handle, layout, vk.Plain(a, vk.ClearDepthStencilValue{Depth: value}), 1, vk.Plain(a, m.whole()))
	} else {
		c.vk.CmdClearColorImage(c.handle, m.handle, layout, vk.Plain(a, vk.ClearColorValue(m.Format.clearValue(value))), 1, vk.Plain(a, m.whole()))
	}
}

// clearValue fills Vulkan's union, which the binding gives as floats. An integer that is out of
// its format's range would leave the texels undefined.
func (f Format) clearValue(value float32) [4]float32 {
	if most := f.MaxInteger(); most != 0 {
		var integer uint32
		if value > 0 {
			integer = uint32(min(float64(value), float64(most)))
		}
		value = math.Float32frombits(integer)
	}
	return [4]float32{value, value, value, value}
}
