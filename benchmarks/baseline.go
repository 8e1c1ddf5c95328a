package benchmarks

import (
	"fmt"
	"slices"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/settings"
)

// Baseline is an earlier run. To repeat it, put it and its fields in [Options].
type Baseline struct {
	Source Source
	// Config has its size, settings, view and limit on memory.
	Config engine.Config
	Frames int

	path   string
	report *report.Report
}

// LoadBaseline reads a report.json that [Run] wrote.
func LoadBaseline(path string) (*Baseline, error) {
	r, err := report.Load(path)
	if err != nil {
		return nil, err
	}
	w := &r.Workload
	s, err := settingsFromText(w.Settings)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !slices.Contains(engine.Views(), w.View) {
		return nil, fmt.Errorf("%s: there is no view %q", path, w.View)
	}
	return &Baseline{
		Source: Source{w.Scene, w.Variant, w.Camera, w.Env, w.Sun, w.Lighting, w.LUT, w.NoCameraCuts},
		Config: engine.Config{Width: w.Size[0], Height: w.Size[1], Settings: s, View: w.View, DeviceMemoryMiB: max(w.DeviceMemoryMiB, 0)},
		Frames: w.Frames, path: path, report: r,
	}, nil
}

func (b *Baseline) loads() (loads []workload.Load) {
	for _, shot := range b.report.Workload.Shots {
		loads = append(loads, shot.Load)
	}
	return loads
}

func settingsAsText(s settings.Settings) map[string]string {
	text := map[string]string{}
	for _, info := range settings.All() {
		text[info.Name], _ = s.Get(info.Name) // The name is from the same table.
	}
	return text
}

// settingsFromText gives a setting that is newer than the text its default, and ignores one that
// has since been removed. The comparison of the runs flags both.
func settingsFromText(text map[string]string) (settings.Settings, error) {
	s := settings.Campaign()
	for _, info := range settings.All() {
		// Quality only stands for a group of the others.
		if value, ok := text[info.Name]; ok && info.Name != "quality" {
			if err := s.Set(info.Name, value); err != nil {
				return s, err
			}
		}
	}
	return s, s.Validate()
}
