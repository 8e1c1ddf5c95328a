package engine

import "github.com/keel/keel/internal/gpu"

// Device describes a Vulkan device.
type Device struct {
	Name   string `json:"name"`
	Driver string `json:"driver"`
	// Kind is "discrete", "integrated", "virtual", "cpu" or "other".
	Kind string `json:"kind"`
	// Vulkan is the version that it supports, such as "1.3.230".
	Vulkan      string `json:"vulkan"`
	MemoryBytes uint64 `json:"memory_bytes"`
	// AsyncCompute says that it has a second queue, on which compute can overlap raster work.
	AsyncCompute bool `json:"async_compute"`
	// Lacks names something that Keel needs and the device does not have. It is empty if Keel runs on it.
	Lacks string `json:"lacks,omitempty"`
	// Advice says what to do about Lacks. It is empty if a newer driver is not the way out.
	Advice string `json:"advice,omitempty"`
	// NoHDR says why it cannot show HDR in a window. It is empty if it can.
	NoHDR string `json:"no_hdr,omitempty"`
}

// Devices lists the machine's devices, best first: real GPUs come before a CPU.
func Devices() ([]Device, error) { return DevicesFor(nil) }

// DevicesFor is [Devices] as a renderer with that window would find them.
// No renderer may be using the window.
func DevicesFor(window *Window) ([]Device, error) {
	infos, err := gpu.Devices((*gpu.Window)(window))
	devices := make([]Device, len(infos))
	for i, info := range infos {
		devices[i] = Device(info)
	}
	return devices, err
}

// Device returns the device that the renderer draws on.
func (r *Renderer) Device() Device { return Device(r.device.Info) }
