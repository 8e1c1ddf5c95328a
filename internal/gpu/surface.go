package gpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

const (
	swapchainExtension  = "VK_KHR_swapchain"
	colorSpaceExtension = "VK_EXT_swapchain_colorspace"
	metadataExtension   = "VK_EXT_hdr_metadata"
)

// Window is a way to make a surface, in any windowing library.
type Window struct {
	Extensions []string
	NewSurface func(instance uintptr) (uint64, error)
	// AwaitRefresh, if not nil, takes the place of the wait in V-sync.
	AwaitRefresh func()
}

// Signal is what the numbers in a presented image mean.
type Signal uint8

// The signals.
const (
	SRGB  Signal = iota
	HDR10        // BT.2020, encoded as ST 2084.
	ScRGB        // Linear BT.709, where 1 is 80 nits.
)

func (s Signal) String() string { return [...]string{"sRGB", "HDR10", "scRGB"}[s] }

// Sync says when a presented image reaches the screen.
type Sync uint8

// The ways to present. Every surface has VSync.
const (
	VSync Sync = iota
	Mailbox
	Unlocked
)

func (s Sync) mode() vk.PresentModeKHR {
	return [...]vk.PresentModeKHR{vk.PresentModeFifoKHR, vk.PresentModeMailboxKHR, vk.PresentModeImmediateKHR}[s]
}

// chooseSync falls back towards VSync, so that it never tears unless asked to.
func chooseSync(offered []vk.PresentModeKHR, wanted Sync) Sync {
	for wanted > VSync && !slices.Contains(offered, wanted.mode()) {
		wanted--
	}
	return wanted
}

type surfaceFormat struct {
	format vk.Format
	signal Signal
}

func (f surfaceFormat) pair() vk.SurfaceFormatKHR {
	spaces := [...]vk.ColorSpaceKHR{
		SRGB: vk.ColorSpaceSrgbNonlinearKHR, HDR10: vk.ColorSpaceHdr10St2084EXT, ScRGB: vk.ColorSpaceExtendedSrgbLinearEXT,
	}
	return vk.SurfaceFormatKHR{Format: f.format, ColorSpace: spaces[f.signal]}
}

// surfaceFormats are in order of preference. Images arrive encoded, so none is an _SRGB format,
// which would encode them again; a surface that offers one must offer its _UNORM counterpart too.
var surfaceFormats = []surfaceFormat{
	{vk.FormatA2B10G10R10UnormPack32, HDR10},
	{vk.FormatA2R10G10B10UnormPack32, HDR10},
	{vk.FormatR16G16B16A16Sfloat, ScRGB},
	{vk.FormatB8G8R8A8Unorm, SRGB},
	{vk.FormatR8G8B8A8Unorm, SRGB},
	{vk.FormatA2B10G10R10UnormPack32, SRGB},
	{vk.FormatA2R10G10B10UnormPack32, SRGB},
}

// chooseFormat matches format and colour space together: ten bits alone are not HDR.
func chooseFormat(offered []vk.SurfaceFormatKHR, hdr bool) (surfaceFormat, bool) {
	for _, f := range surfaceFormats {
		if (hdr || f.signal == SRGB) && slices.Contains(offered, f.pair()) {
			return f, true
		}
	}
	return surfaceFormat{}, false
}

// whyNoHDR returns nothing if one of the formats is HDR.
func whyNoHDR(offered []vk.SurfaceFormatKHR, colorSpaces bool) string {
	switch best, _ := chooseFormat(offered, true); {
	case best.signal != SRGB:
		return ""
	case !colorSpaces:
		return "no driver has " + colorSpaceExtension
	}
	return "the window's surface offers neither HDR10 nor scRGB"
}

func (in *instance) newSurface() error {
	in.closeSurface()
	handle, err := in.window.NewSurface(uintptr(in.handle))
	if err == nil && handle == 0 {
		err = errors.New("its handle is null")
	}
	if err != nil {
		return fmt.Errorf("making the window's surface: %w", err)
	}
	in.surface = vk.SurfaceKHR(handle)
	return nil
}

func (in *instance) closeSurface() {
	if in.surface != 0 {
		in.vk.DestroySurfaceKHR(in.handle, in.surface)
		in.surface = 0
	}
}

// checkSurface finds what an adapter can show in the window.
func (in *instance) checkSurface(a *adapter) {
	if in.window == nil {
		a.NoHDR = "there is no window"
		return
	}
	if a.Lacks == "" && !in.presents(a) {
		a.Lacks = "a way to present to this window"
	}
	if a.Lacks != "" {
		a.NoHDR = "it lacks " + a.Lacks
		return
	}
	a.NoHDR = whyNoHDR(in.blitFormats(a.physical), in.colorSpaces)
}

func (in *instance) presents(a *adapter) bool {
	supported := vk.Plain(in.scratch(), vk.Bool(0))
	return slices.Contains(a.extensions, swapchainExtension) &&
		in.vk.GetPhysicalDeviceSurfaceSupportKHR(a.physical, a.families[Graphics], in.surface, supported) == vk.Success && *supported == vk.True
}

// blitFormats lists those of the surface's formats that a device can blit to.
func (in *instance) blitFormats(physical vk.PhysicalDevice) []vk.SurfaceFormatKHR {
	offered := enumerate(func(n *uint32, p *vk.SurfaceFormatKHR) vk.Result {
		return in.vk.GetPhysicalDeviceSurfaceFormatsKHR(physical, in.surface, n, p)
	})
	return slices.DeleteFunc(offered, func(f vk.SurfaceFormatKHR) bool {
		properties := vk.Plain(in.scratch(), vk.FormatProperties{})
		in.vk.GetPhysicalDeviceFormatProperties(physical, f.Format, properties)
		return properties.OptimalTilingFeatures&vk.FormatFeatureBlitDstBit == 0
	})
}
