// Package settingcost holds what a setting was measured to cost, and the figures that Keel ships.
package settingcost

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"strings"
)

// Cost is what a setting's costliest value takes beyond its cheapest. It is the JSON of
// demo settings --measure.
type Cost struct {
	Name      string `json:"name"`
	Cheapest  string `json:"cheapest"`
	Costliest string `json:"costliest"`

	Device string `json:"device"`
	Driver string `json:"driver"`
	Output [2]int `json:"output"`
	Scene  string `json:"scene"`
	// With lists the settings that were not the campaign preset's, as NAME=VALUE with spaces between.
	With    string `json:"with,omitempty"`
	Repeats int    `json:"repeats"`

	// CheapestGPUMS and CostliestGPUMS are of whole frames.
	CheapestGPUMS  float64  `json:"cheapest_gpu_ms"`
	CostliestGPUMS float64  `json:"costliest_gpu_ms"`
	GPUMS          Estimate `json:"gpu_ms"`
	CPUMS          Estimate `json:"cpu_ms"`
	MemoryBytes    int64    `json:"memory_bytes"`
}

// MemoryMiB is MemoryBytes as a signed figure.
func (c Cost) MemoryMiB() string { return fmt.Sprintf("%+.1f", float64(c.MemoryBytes)/(1<<20)) }

// Workload names the scene, and the settings that were changed for it.
func (c Cost) Workload() string { return strings.TrimSpace(c.Scene + " " + c.With) }

// Machine names the device, its driver and the output size.
func (c Cost) Machine() string {
	return fmt.Sprintf("%s (%s) at %dx%d", c.Device, c.Driver, c.Output[0], c.Output[1])
}

// Estimate is a mean, and half the width of its 95% confidence interval.
type Estimate struct {
	Mean  float64 `json:"mean"`
	Noise float64 `json:"noise"`
}

// Clear reports whether the interval leaves out zero.
func (e Estimate) Clear() bool { return math.Abs(e.Mean) > e.Noise }

// String puts a figure that is within its noise in brackets.
func (e Estimate) String() string {
	if e.Clear() {
		return fmt.Sprintf("%+.3f ±%.3f", e.Mean, e.Noise)
	}
	return fmt.Sprintf("(%+.3f ±%.3f)", e.Mean, e.Noise)
}

// Legend explains how an [Estimate] is printed.
func Legend(repeats int) string {
	return fmt.Sprintf("± is the 95%% interval over %d repeats. A figure in brackets is within its noise.", repeats)
}

// Each file is the output of one command of tools/record-costs.sh.
//
//go:embed recorded
var recorded embed.FS

// Recorded returns the costs on the reference GPU, by the setting's name.
func Recorded() (map[string]Cost, error) { return read(recorded) }

// read lets a later file overrule an earlier one, whose scene may lack what a setting is for.
func read(files fs.FS) (map[string]Cost, error) {
	names, err := fs.Glob(files, "recorded/*.json")
	byName := map[string]Cost{}
	for _, name := range names {
		var costs []Cost
		data, err := fs.ReadFile(files, name)
		if err == nil {
			err = json.Unmarshal(data, &costs)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, c := range costs {
			byName[c.Name] = c
		}
	}
	return byName, err
}
