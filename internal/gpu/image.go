package gpu

import (
	"github.com/keel/keel/internal/gpu/internal/vk"
)

// ImageDesc describes an image.
type ImageDesc struct {
	Name          string
	Format        Format
	Width, Height int
	// Depth, if not zero, makes it a 3D image, which has no layers.
	Depth int
	// Levels is the number of mips. Zero means 1.
	Levels int
	Cube   bool
	// Layers, if not zero, makes it an array of that many images or cubes.
	Layers int
	Usage  Usage
	// Shared says that both queues use it.
	Shared bool
	// MayPad says that shaders address it by texel, so that it may be made a little larger.
	MayPad bool

	transferred bool // The transfer queue uses it too.
}

// Image is a 2D, 3D or cube image, or a [Part] of one.
type Image struct {
	ImageDesc

	device  *Device
	handle  vk.Image
	view    vk.ImageView
	stored  vk.ImageView // The view for storage and for drawing, where that differs.
	sampler Sampler      // Clamps, and filters if the format allows.
	owned   Memory
	index   uint32 // In the bindless set, or 0.
	origin  Part   // Where a part lies in its image.
	parts   map[Part]*Image
}

func (desc *ImageDesc) layers() uint32 {
	if desc.Cube {
		return 6 * uint32(max(desc.Layers, 1))
	}
	return uint32(max(desc.Layers, 1))
}

const storage = StorageRead | StorageWrite

// ownUsage is the part of Usage that happens in the image's own format.
func (desc *ImageDesc) ownUsage() Usage {
	if desc.Format.storedAs() != desc.Format.own() {
		return desc.Usage &^ storage
	}
	return desc.Usage
}

func (desc *ImageDesc) extent(level int) vk.Extent3D {
	side := func(texels int) uint32 { return uint32(max(texels>>level, 1)) }
	return vk.Extent3D{Width: side(desc.Width), Height: side(desc.Height), Depth: side(desc.Depth)}
}

func (desc *ImageDesc) levelBytes(level int) int {
	e, blocks := desc.extent(level), desc.Format.blocks
	return blocks(int(e.Width)) * blocks(int(e.Height)) * int(e.Depth*desc.layers()) * desc.Format.Bytes()
}

func (d *Device) imageInfo(a *vk.Arena, desc ImageDesc) *vk.ImageCreateInfo {
	info := vk.New(a, vk.ImageCreateInfo{
		ImageType: vk.ImageType2D, Format: vk.Format(desc.Format.own()), Samples: vk.SampleCount1Bit,
		Extent:    vk.Extent3D{Width: d.side(desc.Width, desc.MayPad), Height: d.side(desc.Height, desc.MayPad), Depth: uint32(max(desc.Depth, 1))},
		MipLevels: uint32(max(desc.Levels, 1)), ArrayLayers: desc.layers(),
	})
	if desc.Depth > 0 {
		info.ImageType = vk.ImageType3D
	}
	if desc.Cube {
		info.Flags = vk.ImageCreateCubeCompatibleBit
	}
	if desc.ownUsage() != desc.Usage {
		info.Flags |= vk.ImageCreateMutableFormatBit | vk.ImageCreateExtendedUsageBit
		// Without a list, a driver must allow for any view, and may give up compression.
		info.PNext = vk.Next(a, vk.ImageFormatListCreateInfo{
			ViewFormatCount: 2, PViewFormats: vk.Plain(a, info.Format, vk.Format(desc.Format.storedAs())),
		})
	}
	info.Usage, _ = desc.Usage.flags()
	info.SharingMode, info.QueueFamilyIndexCount, info.PQueueFamilyIndices = d.sharing(a, desc.Shared, desc.transferred)
	return info
}

// ImageNeeds returns the memory that an image would take, or why the device cannot make it.
func (d *Device) ImageNeeds(desc ImageDesc) (Needs, error) {
	if err := d.checkImage(&desc); err != nil {
		return Needs{}, err
	}
	a := d.scratch()
	r := vk.New(a, vk.MemoryRequirements2{})
	d.vk.GetDeviceImageMemoryRequirements(d.device, vk.New(a, vk.DeviceImageMemoryRequirements{PCreateInfo: d.imageInfo(a, desc)}), r)
	return d.needs(r.MemoryRequirements, OnDevice), nil
}

// NewImage makes an image in the given memory, or in memory of its own if that is zero.
func (d *Device) NewImage(desc ImageDesc, in Memory) (*Image, error) {
	m := &Image{ImageDesc: desc, device: d}
	if err := m.create(in); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Image) create(in Memory) error {
	d := m.device
	needs, err := d.ImageNeeds(m.ImageDesc)
	if err != nil {
		return err
	}
	if in.block == nil {
		if in, err = d.Allocate(m.Name, needs); err != nil {
			return err
		}
		m.owned = in
	}
	if m.handle, err = create(d.vk.CreateImage, d.device, d.imageInfo(d.scratch(), m.ImageDesc), m.Name); err != nil {
		return err
	}
	d.allocations.Add(1)
	d.name(vk.ObjectTypeImage, uint64(m.handle), m.Name)
	if err := check(d.vk.BindImageMemory(d.device, m.handle, in.block.handle, in.offset), m.Name); err != nil {
		return err
	}
	nearest := d.formatFeatures(m.Format)&vk.FormatFeatureSampledImageFilterLinearBit == 0
	m.sampler, err = d.Sampler(SamplerDesc{
		WrapU: Clamp, WrapV: Clamp, NearestMag: nearest, NearestMin: nearest, NearestMip: nearest, NoMips: m.Levels <= 1,
	})
	if err != nil {
		return err
	}
	return d.CreateViews(m)
}

// Close destroys the image, which the device must have finished with. It does nothing to nil.
func (m *Image) Close() {
	if m != nil {
		m.device.bindless.release(m.index)
		m.destroyViews()
		m.device.vk.DestroyImage(m.device.device, m.handle)
		m.device.Free(m.owned)
	}
}
