package gpu

import (
	"cmp"
	"image"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// failEach has each of some commands that do calls run out of memory in turn, until do calls no more.
func failEach(t *testing.T, commands string, do func() error) (failures int) {
	t.Helper()
	for pattern := regexp.MustCompile(commands); ; failures++ {
		var calls atomic.Int32
		var full atomic.Bool // Memory that is refused is asked for again.
		undo := Inject(func(command string) error {
			if command == "AllocateMemory" && full.Load() || pattern.MatchString(command) && int(calls.Add(1)) == failures+1 {
				full.Store(command == "AllocateMemory")
				return ErrOutOfMemory
			}
			return nil
		})
		err := do()
		if undo(); int(calls.Load()) <= failures {
			succeed(t, err)
			return failures
		}
		if wantKind(t, err, ErrOutOfMemory); err != nil && strings.Contains(err.Error(), "validation") {
			t.Error(err)
		}
	}
}

const allocating = `^(Create|Allocate|Bind|Map)`

func TestOpeningMayRunOutOfMemoryAnywhere(t *testing.T) {
	failures := failEach(t, allocating, func() error {
		d, err := Open(Options{Validate: true})
		if err != nil {
			return err
		}
		return d.Close()
	})
	if failures < 5 { // An instance, a messenger, a device, a timeline and a cache.
		t.Errorf("only %d failed", failures)
	}
}

func TestAPipelineThatRanOutOfMemoryIsTriedAgain(t *testing.T) {
	for _, validate := range []bool{true, false} { // On a CPU, the second compiles at the dispatch.
		d := must(Open(Options{Validate: validate}))(t)
		desc := PipelineDesc{Name: "gather", Compute: gatherShader}
		failures := failEach(t, `^Create(Shader|Descriptor|Pipeline|Compute)`, func() error {
			desc.Constants[7]++ // So that each try starts from nothing.
			p, err := d.Pipeline(desc)
			if err != nil || p.deferred == nil {
				return err
			}
			_, err = d.compileDeferred(p)
			return err
		})
		if failures != 4 {
			t.Errorf("%d steps failed, want the two layouts, the module and the pipeline", failures)
		}
		desc.Constants[7] = 1
		must(d.Pipeline(desc))(t)
		must(d.Sampler(SamplerDesc{}))(t)
		if n := failEach(t, allocating, func() error { _, err := d.Sampler(SamplerDesc{WrapU: Mirror}); return err }); n != 1 {
			t.Errorf("%d samplers failed", n)
		}
		succeed(t, d.Close())
	}
}

func TestAnUploadThatRunsOutOfMemoryLosesNoOther(t *testing.T) {
	d := openDevice(t)
	b := must(d.NewBuffer(BufferDesc{Name: "both", Bytes: 2 * minStagingBytes, Usage: CopyTarget, Location: Readback}, Memory{}))(t)
	defer b.Close()
	succeed(t, d.Write(b, 0, []byte("kept")))
	undo := Inject(func(command string) error { return map[string]error{"CreateBuffer": ErrOutOfMemory}[command] })
	err := d.Setup(func(c *Commands) { c.Write(b, 4, make([]byte, minStagingBytes)) })
	undo()
	wantKind(t, err, ErrOutOfMemory)
	if succeed(t, d.Flush()); string(b.Mapped[:4]) != "kept" {
		t.Errorf("the earlier upload left %q", b.Mapped[:4])
	}
}

func TestWorkThatCannotBeSentLosesTheDevice(t *testing.T) {
	d := openDevice(t)
	failures := failEach(t, `^(EndCommandBuffer|QueueSubmit2)`, func() error {
		err := cmp.Or(d.Setup((*Commands).Fence), d.Flush())
		if err != nil {
			wantKind(t, err, ErrDeviceLost)
		}
		return err
	})
	if failures != 2 {
		t.Errorf("%d steps failed", failures)
	}
}

func TestPresentingMayRunOutOfMemoryOrLoseTheDevice(t *testing.T) {
	c, s := stage(t, in(spaceSRGB, bgra8)...)
	frame, black := c.frameOf(s, RGBA8, []byte{10, 20, 30, 255}), Pane{Area: image.Rect(0, 0, 1, 1)}
	failures := failEach(t, `^(CreateSemaphore|CreateCommandPool|AllocateCommandBuffers)`, func() error {
		other, err := c.device.newSwapchain(c)
		if err != nil {
			return err
		}
		defer other.Close()
		if _, err := other.Prepare(SwapchainDesc{}); err != nil {
			return err
		}
		// Validation would see a semaphore that a failure left signalled for the next.
		return cmp.Or(other.Present(0, black), other.Present(0, black), other.Present(0, black))
	})
	if failures != 2+3+4 {
		t.Errorf("%d steps failed, want five semaphores, two pools and their buffers", failures)
	}
	frame(SwapchainDesc{}, 0)
	c.presents = []vk.Result{vk.ErrorDeviceLost}
	wantKind(t, s.Present(0, black), ErrDeviceLost)
}
