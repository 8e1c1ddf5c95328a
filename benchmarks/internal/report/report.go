// Package report turns the figures of a benchmark into its verdict and its files.
// It needs no device.
package report

import (
	"time"

	"github.com/keel/keel/internal/app/workload"
)

const (
	// Format is the version of report.json. It rises when a field changes its meaning, or when
	// the same workload would make other frames. Adding a field leaves it as it is.
	Format = 1
	// MostFrames is the longest run.
	MostFrames = 1_000_000
)

// Report is report.json. Times are in milliseconds.
type Report struct {
	Format int       `json:"format"`
	Date   time.Time `json:"date"`
	Machine
	// CutShort says that the run was interrupted, so Frames may be fewer than the workload's.
	CutShort bool `json:"cut_short"`
	Summary
	// Pacing is nil in an older report that has no frames.csv beside it.
	*Pacing
	GoAllocs          uint64  `json:"go_allocs"`
	GoAllocsPerFrame  float64 `json:"go_allocs_per_frame"`
	VulkanAllocations int     `json:"vulkan_allocations"`
	Memory            Memory  `json:"memory"`
	// Passes are means over the measured frames, at the scales that those had.
	Passes []Pass `json:"passes"`
	// Cost is nil if the run was cut short before it was measured.
	Cost     *Cost    `json:"cost_at_scale_1,omitempty"`
	Workload Workload `json:"workload"`
	// Notes say where calibration fell short of its aims.
	Notes      []string    `json:"notes,omitempty"`
	Comparison *Comparison `json:"comparison,omitempty"`
	Limits     Limits      `json:"limits"`
	Gate       Outcome     `json:"gate,omitempty"`
	// Failures say which of the limits were passed, and Doubts which could not be told for the noise.
	Failures []string `json:"failures,omitempty"`
	Doubts   []string `json:"doubts,omitempty"`

	Rows        []Row        `json:"-"`
	Screenshots []Screenshot `json:"-"`
}

// Machine is what a run was measured on.
type Machine struct {
	Device       string `json:"device"`
	DeviceKind   string `json:"device_kind"`
	Driver       string `json:"driver"`
	Vulkan       string `json:"vulkan"`
	AsyncCompute bool   `json:"async_compute"`
	Go           string `json:"go"`
}

// Workload is all that it takes to draw the same frames again.
type Workload struct {
	// Scene, Variant, Camera, Env, Sun, Lighting and LUT are as on the command line.
	Scene    string `json:"scene"`
	Variant  string `json:"variant,omitempty"`
	Camera   string `json:"camera,omitempty"`
	Env      string `json:"env,omitempty"`
	Sun      string `json:"sun,omitempty"`
	Lighting string `json:"lighting,omitempty"`
	LUT      string `json:"lut,omitempty"`
	// DeviceMemoryMiB is the limit that the renderer was given, or 0.
	DeviceMemoryMiB int `json:"device_memory_mib,omitempty"`
	// Triangles counts the scene's, to notice a file that has changed under its name.
	Triangles int    `json:"triangles"`
	View      string `json:"view"`
	Validate  bool   `json:"validate"`
	Size      [2]int `json:"size"`
	Frames    int    `json:"frames"`
	// Stress says that the size and the shots' loads were calibrated, in this run or its baseline.
	Stress bool `json:"stress"`
	// Sequence says that the shots are the scene's own, with no lights added.
	Sequence     bool              `json:"sequence,omitempty"`
	NoCameraCuts bool              `json:"no_camera_cuts,omitempty"`
	Shots        []Shot            `json:"shots"`
	Settings     map[string]string `json:"settings"`
}

// Shot is one camera's part of a run.
type Shot struct {
	Name string `json:"name"`
	workload.Load
}

// Memory is in bytes.
type Memory struct {
	Device    uint64 `json:"device_bytes"`
	Transient uint64 `json:"transient_bytes"`
	Unaliased uint64 `json:"unaliased_bytes"`
	GoHeap    uint64 `json:"go_heap_bytes"`
}

// Pass is when a pass runs within a frame.
type Pass struct {
	Name    string  `json:"name"`
	Queue   string  `json:"queue"`
	StartMS float64 `json:"start_ms"`
	MS      float64 `json:"ms"`
	// Scales says that its work follows the scene's width.
	Scales bool `json:"scales"`
}

// Screenshot is a frame that was drawn again after the run.
type Screenshot struct {
	Row
	JPEG []byte
}
