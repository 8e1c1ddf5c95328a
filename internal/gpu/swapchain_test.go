package gpu

import (
	"encoding/binary"
	"image"
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// stagedCompositor stands in for a window system. Its images and semaphores are real, so
// validation still sees a semaphore that is signalled twice, or waited for in vain.
type stagedCompositor struct {
	t      *testing.T
	device *Device
	size   vk.Extent2D
	offers []vk.SurfaceFormatKHR
	modes  []vk.PresentModeKHR
	mode   vk.PresentModeKHR // That of the last images.
	// The results of the next calls. After them, calls succeed.
	acquires, presents []vk.Result

	images                  []*Image
	next, onScreen          uint32
	created, renewed, shown int
	metadata                []vk.HdrMetadataEXT
}

func pop(results *[]vk.Result) (result vk.Result) {
	if len(*results) > 0 {
		result, *results = (*results)[0], (*results)[1:]
	}
	return result
}

func (c *stagedCompositor) renew() error {
	if c.renewed++; len(c.images) > 0 {
		c.t.Error("the surface was replaced while it had images")
	}
	return nil
}

func (c *stagedCompositor) offer() (o offer, _ vk.Result) {
	o.CurrentExtent, o.SupportedUsageFlags, o.formats = c.size, vk.ImageUsageTransferDstBit, c.offers
	o.modes = c.modes
	return o, vk.Success
}

func (c *stagedCompositor) create(info vk.SwapchainCreateInfoKHR) (handles []vk.Image, _ vk.Result) {
	c.destroy()
	c.created, c.mode = c.created+1, info.PresentMode
	for range info.MinImageCount {
		m := must(c.device.NewImage(ImageDesc{
			Name: "window", Format: Format(info.ImageFormat), Usage: CopyTarget | CopySource | Sampled,
			Width: int(info.ImageExtent.Width), Height: int(info.ImageExtent.Height),
		}, Memory{}))(c.t)
		c.images, handles = append(c.images, m), append(handles, m.handle)
	}
	return handles, vk.Success
}

func (c *stagedCompositor) destroy() {
	for _, m := range c.images {
		m.Close()
	}
	c.images = nil
}

func (c *stagedCompositor) acquire(signal vk.Semaphore) (uint32, vk.Result) {
	result := pop(&c.acquires)
	if result == vk.Success || result == vk.SuboptimalKHR {
		a := c.device.scratch()
		c.submit(vk.SubmitInfo2{SignalSemaphoreInfoCount: 1, PSignalSemaphoreInfos: vk.New(a, vk.SemaphoreSubmitInfo{Semaphore: signal, StageMask: Everything.Stages})})
		c.next = (c.next + 1) % uint32(len(c.images))
	}
	return c.next, result
}

// present takes its semaphore even when it fails, as Vulkan's does.
func (c *stagedCompositor) present(index uint32, wait vk.Semaphore) vk.Result {
	a := c.device.scratch()
	c.submit(vk.SubmitInfo2{WaitSemaphoreInfoCount: 1, PWaitSemaphoreInfos: vk.New(a, vk.SemaphoreSubmitInfo{Semaphore: wait, StageMask: Everything.Stages})})
	result := pop(&c.presents)
	if result >= 0 {
		c.onScreen = index
		c.shown++
	}
	return result
}

func (c *stagedCompositor) submit(info vk.SubmitInfo2) {
	d := c.device
	succeed(c.t, check(d.vk.QueueSubmit2(d.queues[Graphics].handle, 1, vk.New(&d.arena, info), 0), "submitting"))
}

func (c *stagedCompositor) describe(m vk.HdrMetadataEXT) { c.metadata = append(c.metadata, m) }
func (*stagedCompositor) layout() Layout                 { return vk.ImageLayoutGeneral }

func (c *stagedCompositor) screen() []byte {
	return must(c.device.Read(c.images[c.onScreen], c.layout()))(c.t)
}

func stage(t *testing.T, offers ...vk.SurfaceFormatKHR) (*stagedCompositor, *Swapchain) {
	c := &stagedCompositor{t: t, device: openDevice(t), size: vk.Extent2D{Width: 2, Height: 2}, offers: offers}
	s := must(c.device.newSwapchain(c))(t)
	t.Cleanup(s.Close)
	return c, s
}

// frameOf returns a function that shows one texel as a renderer would, and reports whether it drew.
func (c *stagedCompositor) frameOf(s *Swapchain, format Format, texel []byte) func(desc SwapchainDesc, peakNits float32) bool {
	t, d := c.t, c.device
	m := must(d.NewImage(ImageDesc{Name: "frame", Format: format, Width: 1, Height: 1, Usage: Sampled | CopyTarget | CopySource}, Memory{}))(t)
	t.Cleanup(func() { succeed(t, d.WaitIdle()); m.Close() })
	layout := CopyTarget.Layout()
	succeed(t, d.Setup(func(c *Commands) {
		c.Barriers(Barrier{After: Everything, Image: m, To: layout})
		source, at, err := c.recorder.stage(texel)
		succeed(t, err)
		c.vk.CmdCopyBufferToImage(c.handle, source, m.handle, layout, 1, vk.Plain(c.scratch(), m.region(Texels{Rectangle: image.Rect(0, 0, m.Width, m.Height)}, at)))
	}))
	succeed(t, d.Flush())
	return func(desc SwapchainDesc, peakNits float32) bool {
		ready := must(s.Prepare(desc))(t)
		if ready {
			succeed(t, s.Present(peakNits, Pane{Source{m, layout}, image.Rect(0, 0, 1, 1)}))
		}
		return ready
	}
}

func TestAWindowMayDoTheWaitingOfVSync(t *testing.T) {
	c, s := stage(t, in(spaceSRGB, bgra8)...)
	frame, waits := c.frameOf(s, RGBA8, []byte{10, 20, 30, 255}), 0
	c.device.window = &Window{AwaitRefresh: func() { waits++ }}
	defer func() { c.device.window = nil }()
	for i, step := range []struct {
		asked, offered, used Sync
		waits                int
	}{{VSync, Mailbox, Mailbox, 1}, {Mailbox, Mailbox, Mailbox, 0}, {VSync, VSync, VSync, 0}} {
		c.modes, waits = []vk.PresentModeKHR{step.offered.mode()}, 0
		if frame(SwapchainDesc{Width: 1 + i, Sync: step.asked}, 0); c.mode != step.used.mode() || waits != step.waits || s.Sync != step.asked {
			t.Errorf("%+v: it reports %v, uses mode %v and waits %d times", step, s.Sync, c.mode, waits)
		}
	}
}

func TestSwapchainSurvivesWhatWindowsDo(t *testing.T) {
	const outOfDate, lost, suboptimal = vk.ErrorOutOfDateKHR, vk.ErrorSurfaceLostKHR, vk.SuboptimalKHR
	type results = []vk.Result
	c, s := stage(t, in(spaceSRGB, bgra8)...)
	frame := c.frameOf(s, RGBA8, []byte{10, 20, 30, 255})
	for _, step := range []struct {
		what                    string
		width                   uint32
		acquires, presents      results
		drawn                   bool
		shown, created, renewed int
	}{
		{"the first frame", 2, nil, nil, true, 1, 1, 0},
		{"a steady one", 2, nil, nil, true, 1, 0, 0},
		{"out of date on acquiring", 3, results{outOfDate}, nil, true, 1, 1, 0},
		{"twice running", 4, results{outOfDate, outOfDate}, nil, true, 0, 1, 0},
		{"out of date on presenting", 4, nil, results{outOfDate}, true, 0, 1, 0},
		{"twice running", 4, nil, results{outOfDate}, true, 0, 1, 0},
		{"minimised", 0, nil, nil, false, 0, 0, 0},
		{"still minimised", 0, nil, nil, false, 0, 0, 0},
		{"restored", 5, nil, nil, true, 1, 1, 0},
		{"minimised in the middle of a frame", 0, results{outOfDate}, nil, true, 0, 0, 0},
		{"restored", 5, nil, nil, true, 1, 1, 0},
		{"suboptimal, and still shown", 5, results{suboptimal}, results{suboptimal}, true, 1, 0, 0},
		{"made anew after that", 5, nil, nil, true, 1, 1, 0},
		{"no image in time", 5, results{vk.Timeout}, nil, true, 0, 0, 0},
		{"lost on acquiring", 5, results{lost}, nil, true, 1, 1, 1},
		{"lost on presenting", 5, nil, results{lost}, true, 0, 0, 0},
		{"recovered", 3, nil, nil, true, 1, 1, 1},
	} {
		c.size.Width, c.acquires, c.presents = step.width, step.acquires, step.presents
		c.shown, c.created, c.renewed = 0, 0, 0
		drawn := frame(SwapchainDesc{}, 1000)
		if drawn != step.drawn || c.shown != step.shown || c.created != step.created || c.renewed != step.renewed {
			t.Fatalf("drawn %v, shown %d, created %d, renewed %d; want %+v", drawn, c.shown, c.created, c.renewed, step)
		}
	}
	if got, want := c.screen(), slices.Repeat([]byte{30, 20, 10, 255}, 3*2); !slices.Equal(got, want) {
		t.Errorf("the window shows %v, want %v", got, want)
	}
	if len(c.metadata) > 0 {
		t.Error("an SDR window was given HDR metadata")
	}

	c.acquires = results{vk.ErrorDeviceLost}
	wantKind(t, s.Present(0), ErrDeviceLost)
	c.offers = in(spaceSRGB, vk.FormatR5G6B5UnormPack16)
	_, err := s.Prepare(SwapchainDesc{Width: 1})
	wantError(t, err, "no format")
	wantKind(t, err, ErrUnsupported)
}

func TestHDR10ReachesTheWindowInTenBitsWithItsMetadata(t *testing.T) {
	c, s := stage(t, slices.Concat(in(spaceSRGB, bgra8), in(spacePQ, abgr10))...)
	const red, green, blue = 1, 520, 769 // Of 1023. In ST 2084, the last is 1,000 nits.
	frame := c.frameOf(s, RGBA16, Bytes([]uint16{red * 65535 / 1023, green * 65535 / 1023, blue * 65535 / 1023, 65535}))
	for _, peakNits := range []float32{1000, 1000, 600} {
		frame(SwapchainDesc{HDR: true}, peakNits)
	}
	if got := binary.LittleEndian.Uint32(c.screen()); s.Signal != HDR10 || s.NoHDR != "" || got != 3<<30|blue<<20|green<<10|red {
		t.Errorf("%v (%s) shows %d, %d, %d", s.Signal, s.NoHDR, got&1023, got>>10&1023, got>>20&1023)
	}
	frame(SwapchainDesc{}, 600)
	if s.Signal != SRGB || s.NoHDR != "" {
		t.Errorf("asked for SDR, it is %v (%s)", s.Signal, s.NoHDR)
	}
	frame(SwapchainDesc{HDR: true}, 600)
	var peaks []float32
	for _, m := range c.metadata {
		peaks = append(peaks, m.MaxLuminance)
	}
	if want := []float32{1000, 600, 600}; !slices.Equal(peaks, want) {
		t.Errorf("the metadata gave peaks of %v, want %v: at each change, and for each swapchain", peaks, want)
	}

	c.shown, c.offers, c.acquires = 0, in(spaceSRGB, bgra8), []vk.Result{vk.ErrorOutOfDateKHR}
	if frame(SwapchainDesc{HDR: true}, 600); c.shown > 0 || s.Signal != SRGB || s.NoHDR == "" {
		t.Errorf("moved to an SDR display, it showed %d frames of HDR10, and is now %v (%s)", c.shown, s.Signal, s.NoHDR)
	}
}

func TestScRGBKeepsValuesOutsideSDR(t *testing.T) {
	c, s := stage(t, slices.Concat(in(spaceSRGB, bgra8), in(spaceLinear, half))...)
	texel := Bytes([]uint16{0x4a40, 0xb400, 0x3c00, 0x3c00}) // 12.5, -0.25, 1 and 1.
	c.frameOf(s, RGBA16F, texel)(SwapchainDesc{HDR: true}, 1000)
	if got := c.screen()[:8]; s.Signal != ScRGB || !slices.Equal(got, texel) {
		t.Errorf("%v shows %x, want %x", s.Signal, got, texel)
	}
}

func TestPanesShareTheWindow(t *testing.T) {
	c, s := stage(t, in(spaceSRGB, vk.FormatR8G8B8A8Unorm)...)
	d := c.device
	pane := func(texel []byte, area image.Rectangle) Pane {
		m := must(d.NewTexture(ImageDesc{Name: "pane", Format: RGBA8, Width: 1, Height: 1, Usage: CopySource}, [][]byte{texel}))(t)
		t.Cleanup(func() { succeed(t, d.WaitIdle()); m.Close() })
		return Pane{Source{m, Sampled.Layout()}, area}
	}
	red, green, black := []byte{255, 0, 0, 255}, []byte{0, 255, 0, 255}, []byte{0, 0, 0, 255}
	panes := []Pane{pane(red, image.Rect(0, 0, 8, 4)), pane(green, image.Rect(4, 0, 8, 8)), {Area: image.Rect(0, 0, 8, 8)}}
	succeed(t, d.Flush())
	must(s.Prepare(SwapchainDesc{}))(t)
	succeed(t, s.Present(0, panes...))
	got := c.screen()
	got[11] = 255 // A window is opaque, whatever its alpha.
	if want := slices.Concat(red, green, black, green); !slices.Equal(got, want) {
		t.Errorf("the window shows %v, want %v", got, want)
	}
}
