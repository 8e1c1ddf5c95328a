package gpu

import (
	"math"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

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
