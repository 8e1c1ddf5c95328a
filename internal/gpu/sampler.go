package gpu

import "github.com/keel/keel/internal/gpu/internal/vk"

// Wrap says what lies outside an image.
type Wrap = vk.SamplerAddressMode

// The wrap modes.
const (
	Repeat = vk.SamplerAddressModeRepeat
	Mirror = vk.SamplerAddressModeMirroredRepeat
	Clamp  = vk.SamplerAddressModeClampToEdge
)

// SamplerDesc describes a sampler. The zero value repeats, and filters trilinearly.
type SamplerDesc struct {
	WrapU, WrapV           Wrap
	NearestMag, NearestMin bool
	NearestMip, NoMips     bool
	// Anisotropy is the most taps along a slanted surface. Zero means 1.
	Anisotropy int
	// MinLevel keeps it from the mips that are finer than this.
	MinLevel float32
}

// Sampler says how a shader reads an image. The device owns it.
type Sampler struct{ handle vk.Sampler }

// Sampler returns the device's one sampler that fits desc.
func (d *Device) Sampler(desc SamplerDesc) (Sampler, error) {
	d.tables.Lock()
	defer d.tables.Unlock()
	if s, ok := d.samplers[desc]; ok {
		return s, nil
	}
	info := vk.SamplerCreateInfo{
		MagFilter: vk.FilterLinear, MinFilter: vk.FilterLinear, MipmapMode: vk.SamplerMipmapModeLinear,
		AddressModeU: desc.WrapU, AddressModeV: desc.WrapV, AddressModeW: Clamp, MinLod: desc.MinLevel, MaxLod: vk.LodClampNone,
		// Drivers that filter anisotropically ignore a request for the nearest texel.
		AnisotropyEnable: vk.BoolOf(desc.Anisotropy > 1 && d.filtersAnisotropically() && !desc.NearestMag && !desc.NearestMin && !desc.NoMips),
		MaxAnisotropy:    min(float32(desc.Anisotropy), d.properties.Limits.MaxSamplerAnisotropy),
	}
	if desc.NearestMag {
		info.MagFilter = vk.FilterNearest
	}
	if desc.NearestMin {
		info.MinFilter = vk.FilterNearest
	}
	if desc.NearestMip {
		info.MipmapMode = vk.SamplerMipmapModeNearest
	}
	if desc.NoMips { // The specification's own method, which keeps MinFilter in force.
		info.MipmapMode, info.MaxLod = vk.SamplerMipmapModeNearest, 0.25
	}
	handle, err := create(d.vk.CreateSampler, d.device, vk.New(d.scratch(), info), "sampler")
	if err == nil {
		d.allocations.Add(1)
		d.samplers[desc] = Sampler{handle}
	}
	return Sampler{handle}, err
}
