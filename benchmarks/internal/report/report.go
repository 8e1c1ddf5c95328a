// Package report turns the figures of a benchmark into its verdict and its files.
// It needs no device.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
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
	// Failures say which of the limits were passed.
	Failures []string `json:"failures,omitempty"`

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
	// Scene, Camera, Env, Sun and Lighting are as on the command line.
	Scene    string `json:"scene"`
	Camera   string `json:"camera,omitempty"`
	Env      string `json:"env,omitempty"`
	Sun      string `json:"sun,omitempty"`
	Lighting string `json:"lighting,omitempty"`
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
	Frame int
	JPEG  []byte
}

// Write writes report.json, frames.csv and report.html into a folder: all, or none.
func (r *Report) Write(dir string) error {
	return atomicfile.WriteAll(
		atomicfile.File{Path: filepath.Join(dir, "report.json"), Fill: r.writeJSON},
		atomicfile.File{Path: filepath.Join(dir, "frames.csv"), Fill: r.writeCSV},
		atomicfile.File{Path: filepath.Join(dir, "report.html"), Fill: r.writePage})
}

// HasWhole reports whether a folder holds the report, in any format, of a run that was not cut short.
func HasWhole(dir string) bool {
	var r struct {
		CutShort bool `json:"cut_short"`
	}
	text, err := inputfile.ReadText(nil, filepath.Join(dir, "report.json"), limits.TableBytes)
	return err == nil && json.Unmarshal([]byte(text), &r) == nil && !r.CutShort
}

func (r *Report) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// Load reads a report.json whose workload can be repeated.
func Load(path string) (*Report, error) {
	r, err := load(path)
	return r, inputfile.Named(path, err)
}

func load(path string) (*Report, error) {
	text, err := inputfile.ReadText(nil, path, limits.TableBytes)
	if err != nil {
		return nil, err
	}
	r := &Report{}
	// A field of the wrong type leaves the others read, so another format is still told apart.
	err = json.Unmarshal([]byte(text), r)
	w := &r.Workload
	switch {
	case r.Format != 0 && r.Format != Format:
		return nil, fmt.Errorf("it has format %d, and this version reads %d; record a new baseline", r.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("it is not a benchmark's report.json: %w", err)
	case r.Format == 0:
		return nil, errors.New("it is not a benchmark's report.json: it has no format")
	case w.Frames < 1 || w.Frames > MostFrames:
		return nil, fmt.Errorf("its workload has %d frames, and must have 1 to %d", w.Frames, MostFrames)
	case min(w.Size[0], w.Size[1]) < 1:
		return nil, fmt.Errorf("its workload's size is %dx%d, and must be at least 1x1", w.Size[0], w.Size[1])
	case len(w.Shots) == 0 || slices.ContainsFunc(w.Shots, func(s Shot) bool { return !s.Valid() }):
		return nil, fmt.Errorf("its workload needs shots with 0 ≤ calm ≤ peak ≤ %d lights, and a reach above 0", workload.MostLights)
	}
	return r, nil
}
