package gpu

import (
	"math"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Format is the format of an image's texels. The zero Format is none.
type Format vk.Format

// The formats. Those with no suffix are unsigned and normalised, and UI means unsigned integers.
const (
	R8         = Format(vk.FormatR8Unorm)
	RG8        = Format(vk.FormatR8G8Unorm)
	RGBA8      = Format(vk.FormatR8G8B8A8Unorm)
	RGBA8sRGB  = Format(vk.FormatR8G8B8A8Srgb)
	BGRA8      = Format(vk.FormatB8G8R8A8Unorm)
	RGB10A2    = Format(vk.FormatA2B10G10R10UnormPack32)
	RG16       = Format(vk.FormatR16G16Unorm)
	RGBA16     = Format(vk.FormatR16G16B16A16Unorm)
	R11G11B10F = Format(vk.FormatB10G11R11UfloatPack32)
	R16F       = Format(vk.FormatR16Sfloat)
	RG16F      = Format(vk.FormatR16G16Sfloat)
	RGBA16F    = Format(vk.FormatR16G16B16A16Sfloat)
	R32F       = Format(vk.FormatR32Sfloat)
	RG32F      = Format(vk.FormatR32G32Sfloat)
	RGBA32F    = Format(vk.FormatR32G32B32A32Sfloat)
	R8UI       = Format(vk.FormatR8Uint)
	R16UI      = Format(vk.FormatR16Uint)
	R32UI      = Format(vk.FormatR32Uint)
	RG32UI     = Format(vk.FormatR32G32Uint)
	RGBA32UI   = Format(vk.FormatR32G32B32A32Uint)
	D32F       = Format(vk.FormatD32Sfloat)
	BC7        = Format(vk.FormatBc7UnormBlock)
	BC7sRGB    = Format(vk.FormatBc7SrgbBlock)
	// FloatBits is sampled as a float, and stored as that float's bits, for atomic operations.
	// It has no number in Vulkan, nor has the next.
	FloatBits = Format(-1)
	// SwizzledBGRA8 has the bytes of BGRA8, and is sampled as that. It is stored and drawn to as RGBA8,
	// so with red and blue swapped. GLSL cannot store to BGRA8.
	SwizzledBGRA8 = Format(-2)
)

var formats = map[Format]struct {
	name       string
	bytes      int
	float      bool
	qualifier  string // In GLSL, if shaders store to it.
	maxInteger uint32
}{
	R8:            {"R8_UNORM", 1, false, "r8", 0},
	RG8:           {"R8G8_UNORM", 2, false, "rg8", 0},
	RGBA8:         {"R8G8B8A8_UNORM", 4, false, "rgba8", 0},
	RGBA8sRGB:     {"R8G8B8A8_SRGB", 4, false, "", 0},
	BGRA8:         {"B8G8R8A8_UNORM", 4, false, "", 0},
	RGB10A2:       {"A2B10G10R10_UNORM_PACK32", 4, false, "rgb10_a2", 0},
	RG16:          {"R16G16_UNORM", 4, false, "rg16", 0},
	RGBA16:        {"R16G16B16A16_UNORM", 8, false, "rgba16", 0},
	R11G11B10F:    {"B10G11R11_UFLOAT_PACK32", 4, true, "r11f_g11f_b10f", 0},
	R16F:          {"R16_SFLOAT", 2, true, "r16f", 0},
	RGBA16F:       {"R16G16B16A16_SFLOAT", 8, true, "rgba16f", 0},
	R32F:          {"R32_SFLOAT", 4, true, "r32f", 0},
	RGBA32F:       {"R32G32B32A32_SFLOAT", 16, true, "rgba32f", 0},
	RG16F:         {"R16G16_SFLOAT", 4, true, "rg16f", 0},
	RG32F:         {"R32G32_SFLOAT", 8, true, "rg32f", 0},
	R8UI:          {"R8_UINT", 1, false, "r8ui", math.MaxUint8},
	R16UI:         {"R16_UINT", 2, false, "r16ui", math.MaxUint16},
	R32UI:         {"R32_UINT", 4, false, "r32ui", math.MaxUint32},
	RG32UI:        {"R32G32_UINT", 8, false, "rg32ui", math.MaxUint32},
	RGBA32UI:      {"R32G32B32A32_UINT", 16, false, "rgba32ui", math.MaxUint32},
	SwizzledBGRA8: {"B8G8R8A8_UNORM", 4, false, "", 0},
	FloatBits:     {"R32_SFLOAT", 4, true, "", 0},
	BC7:           {"BC7_UNORM_BLOCK", 16, false, "", 0},
	BC7sRGB:       {"BC7_SRGB_BLOCK", 16, false, "", 0},
	D32F:          {"D32_SFLOAT", 4, false, "", 0},
}

// String returns the format's name in Vulkan.
func (f Format) String() string { return "VK_FORMAT_" + formats[f].name }

// Bytes returns the size of a texel, or of a compressed format's block.
func (f Format) Bytes() int { return formats[f].bytes }

// blockSide is how many texels, each way, share those bytes.
func (f Format) blockSide() int {
	if f == BC7 || f == BC7sRGB {
		return 4
	}
	return 1
}

// blocks returns how many it takes to span so many texels.
func (f Format) blocks(texels int) int { return (texels + f.blockSide() - 1) / f.blockSide() }

// HasBC reports whether the device samples the BC formats.
func (d *Device) HasBC() bool { return d.enabled.has("textureCompressionBC") }

// HoldsNaN reports whether an image of this format can be cleared to NaN.
func (f Format) HoldsNaN() bool { return formats[f].float }

// MaxInteger returns the most that a channel of an integer format holds, or zero for any other format.
func (f Format) MaxInteger() uint32 { return formats[f].maxInteger }

// Qualifier returns the format in GLSL under which shaders load and store an image.
func (f Format) Qualifier() string { return formats[f.storedAs()].qualifier }

// own returns the format in which an image is made, sampled and drawn to.
func (f Format) own() Format {
	switch f {
	case FloatBits:
		return R32F
	case SwizzledBGRA8:
		return RGBA8
	}
	return f
}

// storedAs returns the format in which shaders load and store an image.
func (f Format) storedAs() Format {
	if f == FloatBits {
		return R32UI
	}
	return f.own()
}

func (f Format) aspect() vk.ImageAspectFlags {
	if f == D32F {
		return vk.ImageAspectDepthBit
	}
	return vk.ImageAspectColorBit
}

func (d *Device) formatFeatures(f Format) vk.FormatFeatureFlags {
	properties := vk.Plain(d.scratch(), vk.FormatProperties{})
	d.vk.GetPhysicalDeviceFormatProperties(d.physical, vk.Format(f.own()), properties)
	return properties.OptimalTilingFeatures
}

func (u Usage) formatFeatures() (features vk.FormatFeatureFlags) {
	for usage, feature := range map[Usage]vk.FormatFeatureFlags{
		Sampled:                    vk.FormatFeatureSampledImageBit,
		StorageRead | StorageWrite: vk.FormatFeatureStorageImageBit,
		CopySource:                 vk.FormatFeatureTransferSrcBit,
		CopyTarget:                 vk.FormatFeatureTransferDstBit,
		ColorTarget:                vk.FormatFeatureColorAttachmentBit,
		DepthTarget:                vk.FormatFeatureDepthStencilAttachmentBit,
	} {
		if u&usage != 0 {
			features |= feature
		}
	}
	return features
}
