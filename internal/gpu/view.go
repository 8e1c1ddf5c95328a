package gpu

import (
	"cmp"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Part is a range of an image's subresources. A count of zero means all from the first on, so the
// zero Part is the whole. Each face of a cube counts as a layer.
type Part struct{ Level, Levels, Layer, Layers int }

// Part returns an image that stands for some of m's subresources, and lasts as long as m: it is
// not to be closed. One layer is a 2D image, and several are an array. Barriers, clears and copies
// can use it at once, and shaders and raster passes after [Device.CreateViews].
//
// The first call for each part changes m, so no other goroutine may be calling Part then.
func (m *Image) Part(p Part) *Image {
	if p == (Part{}) {
		return m
	}
	if m.parts[p] == nil {
		if m.parts == nil {
			m.parts = map[Part]*Image{}
		}
		m.parts[p] = m.newPart(p)
	}
	return m.parts[p]
}

func (m *Image) newPart(p Part) *Image {
	desc, e := m.ImageDesc, m.extent(p.Level)
	desc.Width, desc.Height, desc.Depth = int(e.Width), int(e.Height), min(m.Depth, int(e.Depth))
	desc.Levels = cmp.Or(p.Levels, max(m.Levels, 1)-p.Level)
	if p.Layers == 1 {
		desc.Cube, desc.Layers = false, 0
	} else if p.Layer > 0 || p.Layers > 0 {
		desc.Cube, desc.Layers = false, cmp.Or(p.Layers, int(m.layers())-p.Layer)
	}
	return &Image{
		ImageDesc: desc, device: m.device, handle: m.handle, sampler: m.sampler,
		origin: Part{m.origin.Level + p.Level, desc.Levels, m.origin.Layer + p.Layer, int(desc.layers())},
	}
}

// CreateViews makes the views that the usage of a [Image.Part] needs, unless it has them.
func (d *Device) CreateViews(m *Image) (err error) {
	usage := m.Usage &^ (CopySource | CopyTarget) // Copies need no view.
	first, swizzle := usage&m.ownUsage(), vk.ComponentMapping{}
	if m.Format == SwizzledBGRA8 {
		first, swizzle = usage&Sampled, vk.ComponentMapping{R: vk.ComponentSwizzleB, B: vk.ComponentSwizzleR}
	}
	if m.view == 0 && first != 0 {
		m.view, err = d.createView(m, m.Format.own(), first, swizzle)
	}
	if m.stored == 0 && first != usage && err == nil {
		m.stored, err = d.createView(m, m.Format.storedAs(), usage&^first, vk.ComponentMapping{})
	}
	return err
}

func (d *Device) createView(m *Image, format Format, usage Usage, swizzle vk.ComponentMapping) (vk.ImageView, error) {
	a := d.scratch()
	flags, _ := usage.flags()
	info := vk.New(a, vk.ImageViewCreateInfo{
		PNext: vk.Next(a, vk.ImageViewUsageCreateInfo{Usage: flags}),
		Image: m.handle, ViewType: vk.ImageViewType2D, Format: vk.Format(format), Components: swizzle, SubresourceRange: m.whole(),
	})
	switch {
	case m.Depth > 0:
		info.ViewType = vk.ImageViewType3D
	case m.Cube && m.Layers > 0:
		info.ViewType = vk.ImageViewTypeCubeArray
	case m.Cube:
		info.ViewType = vk.ImageViewTypeCube
	case m.Layers > 0:
		info.ViewType = vk.ImageViewType2DArray
	}
	return create(d.vk.CreateImageView, d.device, info, m.Name)
}

func (m *Image) destroyViews() {
	for _, part := range m.parts {
		part.destroyViews()
	}
	m.device.vk.DestroyImageView(m.device.device, m.view)
	m.device.vk.DestroyImageView(m.device.device, m.stored)
}

func (m *Image) whole() vk.ImageSubresourceRange {
	return vk.ImageSubresourceRange{
		AspectMask:   m.Format.aspect(),
		BaseMipLevel: uint32(m.origin.Level), LevelCount: cmp.Or(uint32(m.origin.Levels), vk.Remaining),
		BaseArrayLayer: uint32(m.origin.Layer), LayerCount: cmp.Or(uint32(m.origin.Layers), vk.Remaining),
	}
}

func (m *Image) layer(level, layer int) vk.ImageSubresourceLayers {
	return vk.ImageSubresourceLayers{
		AspectMask: m.Format.aspect(), MipLevel: uint32(m.origin.Level + level), BaseArrayLayer: uint32(m.origin.Layer + layer), LayerCount: 1,
	}
}

// level returns all the layers of one level.
func (m *Image) level(level int) vk.ImageSubresourceLayers {
	all := m.layer(level, 0)
	all.LayerCount = m.layers()
	return all
}
