package gpu

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Inject is for tests. Until undo, every Vulkan command in the process that can fail first asks hook,
// by its name without "vk". It fails as [ErrDeviceLost] or [ErrOutOfMemory] if that is the answer.
func Inject(hook func(command string) error) (undo func()) {
	return vk.Inject(func(command string) vk.Result {
		switch err := hook(command); {
		case errors.Is(err, ErrDeviceLost):
			return vk.ErrorDeviceLost
		case errors.Is(err, ErrOutOfMemory):
			return vk.ErrorOutOfDeviceMemory
		}
		return vk.Success
	})
}

// Lose returns a hook for [Inject] that plays a lost device, from the first command that now
// picks. That must be one that reports a loss.
func (d *Device) Lose(now func(command string) bool) func(command string) error {
	var lost atomic.Bool
	return func(command string) error {
		if !slices.Contains(reportLoss, command) || !lost.Load() && !now(command) {
			return nil
		}
		lost.Store(true)
		// A lost device touches no memory, so one that only plays it must finish its work.
		for q := range d.families {
			var reached uint64
			for d.vk.GetSemaphoreCounterValue(d.device, d.queues[q].timeline, &reached) == vk.Success && reached < d.queues[q].submitted.Load() {
				time.Sleep(time.Millisecond)
			}
		}
		return ErrDeviceLost
	}
}

var reportLoss = []string{"QueueSubmit2", "QueueWaitIdle", "WaitSemaphores", "GetQueryPoolResults", "AcquireNextImageKHR", "QueuePresentKHR"}

// Settle waits for the compiling and freeing that go on in the background.
func (d *Device) Settle() { d.background.Wait() }

// Handles returns how many are open on the device.
func (d *Device) Handles() int { return int(d.handles.Load()) }
