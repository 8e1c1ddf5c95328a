package gpu

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

const (
	bgra8, bgra8sRGB = vk.FormatB8G8R8A8Unorm, vk.FormatB8G8R8A8Srgb
	rgba8, rgba8sRGB = vk.FormatR8G8B8A8Unorm, vk.FormatR8G8B8A8Srgb
	abgr10, argb10   = vk.FormatA2B10G10R10UnormPack32, vk.FormatA2R10G10B10UnormPack32
	half             = vk.FormatR16G16B16A16Sfloat

	spaceSRGB, spacePQ, spaceLinear = vk.ColorSpaceSrgbNonlinearKHR, vk.ColorSpaceHdr10St2084EXT, vk.ColorSpaceExtendedSrgbLinearEXT
)

func in(space vk.ColorSpaceKHR, formats ...vk.Format) (list []vk.SurfaceFormatKHR) {
	for _, f := range formats {
		list = append(list, vk.SurfaceFormatKHR{Format: f, ColorSpace: space})
	}
	return list
}

// The lavapipe lists are from vulkaninfo with Mesa 22.3. The others say where they were reported.
func TestFormatChoiceOnDriversLists(t *testing.T) {
	for name, c := range map[string]struct {
		offered  []vk.SurfaceFormatKHR
		hdr, sdr surfaceFormat
	}{
		"lavapipe on X11": {in(spaceSRGB, bgra8sRGB, bgra8), surfaceFormat{bgra8, SRGB}, surfaceFormat{bgra8, SRGB}},
		"lavapipe on Weston, where ten bits are not HDR": {
			in(spaceSRGB, bgra8sRGB, bgra8, vk.FormatR5G6B5UnormPack16, rgba8sRGB, rgba8, argb10, abgr10),
			surfaceFormat{bgra8, SRGB}, surfaceFormat{bgra8, SRGB},
		},
		"RTX 6000 Ada on KDE with HDR on, in Holoscan's manual": {
			slices.Concat(in(spaceSRGB, abgr10, argb10, rgba8sRGB, rgba8, bgra8sRGB, bgra8, half),
				in(spacePQ, abgr10, argb10), in(spaceLinear, half), in(vk.ColorSpaceBt709LinearEXT, half)),
			surfaceFormat{abgr10, HDR10}, surfaceFormat{bgra8, SRGB},
		},
		"ten-bit X11, in wgpu's report 5600": {in(spaceSRGB, argb10), surfaceFormat{argb10, SRGB}, surfaceFormat{argb10, SRGB}},
		"NVIDIA 460, in wgpu's report 8076": {
			in(spaceSRGB, abgr10, vk.FormatA2B10G10R10SnormPack32), surfaceFormat{abgr10, SRGB}, surfaceFormat{abgr10, SRGB},
		},
		"a part of MoltenVK's, in Godot's request 36585, where eight bits come first in scRGB": {
			slices.Concat(in(vk.ColorSpacePassThroughEXT, bgra8, bgra8sRGB, half, argb10), in(spaceLinear, bgra8, bgra8sRGB, half, argb10)),
			surfaceFormat{half, ScRGB}, surfaceFormat{},
		},
		"made up: HDR10 only in the other order of channels": {
			slices.Concat(in(spaceLinear, half), in(spacePQ, half, argb10), in(spaceSRGB, rgba8)),
			surfaceFormat{argb10, HDR10}, surfaceFormat{rgba8, SRGB},
		},
	} {
		for hdr, want := range map[bool]surfaceFormat{true: c.hdr, false: c.sdr} {
			if got, ok := chooseFormat(c.offered, hdr); got != want || ok != (want.format != 0) {
				t.Errorf("%s, HDR %v: got %v, %v; want %v", name, hdr, got, ok, want)
			}
		}
		if why := whyNoHDR(c.offered, true); (why == "") != (c.hdr.signal != SRGB) {
			t.Errorf("%s: the reason for no HDR is %q", name, why)
		}
	}
	if why := whyNoHDR(in(spaceSRGB, bgra8), false); !strings.Contains(why, colorSpaceExtension) {
		t.Errorf("without the extension, the reason is %q", why)
	}
}

func TestSyncNeverTearsUnasked(t *testing.T) {
	fifo, mailbox, immediate := VSync.mode(), Mailbox.mode(), Unlocked.mode()
	for _, c := range []struct {
		offered []vk.PresentModeKHR
		want    [3]Sync
	}{
		{[]vk.PresentModeKHR{immediate, mailbox, fifo}, [3]Sync{VSync, Mailbox, Unlocked}},
		{[]vk.PresentModeKHR{mailbox, fifo}, [3]Sync{VSync, Mailbox, Mailbox}},
		{[]vk.PresentModeKHR{fifo, immediate}, [3]Sync{VSync, VSync, Unlocked}},
		{[]vk.PresentModeKHR{fifo}, [3]Sync{}},
	} {
		for asked, want := range c.want {
			if got := chooseSync(c.offered, Sync(asked)); got != want {
				t.Errorf("%v of %v: got %v, want %v", asked, c.offered, got, want)
			}
		}
	}
}

func TestSizeAndImageCountStayWithinTheOffer(t *testing.T) {
	var o offer
	o.CurrentExtent = vk.Extent2D{Width: math.MaxUint32, Height: math.MaxUint32}
	o.MinImageExtent, o.MaxImageExtent = vk.Extent2D{Width: 8, Height: 8}, vk.Extent2D{Width: 100, Height: 100}
	if got := o.extent(SwapchainDesc{Width: 200, Height: 1}); got != (vk.Extent2D{Width: 100, Height: 8}) {
		t.Errorf("the size is %v", got)
	}
	for _, c := range [][3]uint32{{2, 0, 3}, {4, 0, 4}, {1, 2, 2}} {
		if o.MinImageCount, o.MaxImageCount = c[0], c[1]; o.imageCount() != c[2] {
			t.Errorf("between %d and %d images: got %d, want %d", c[0], c[1], o.imageCount(), c[2])
		}
	}
}
