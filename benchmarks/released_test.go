package benchmarks

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/keel/keel/internal/base/outputfile"
)

// released holds what demo bench wrote at commit 3c4a07a. Never write it again.
const released = "testdata/released"

func TestAReleasedReportOpensWhole(t *testing.T) {
	path := filepath.Join(released, "report.json")
	b, err := LoadBaseline(path)
	if err != nil {
		t.Fatal(err)
	}
	want := Source{Scene: "triangle.gltf", Camera: "0,0,3,0,0,0,50", Env: "1,1,1", Sun: "0,-1,-1,3", NoCameraCuts: true}
	if b.Source != want || b.Frames != 8 || b.Config.Width != 48 || b.Config.Height != 32 {
		t.Errorf("got %+v", b)
	}
	for name, want := range b.report.Workload.Settings {
		// Quality only stands for a group of the others.
		if got, err := b.Config.Settings.Get(name); name != "quality" && (err != nil || got != want) {
			t.Errorf("%s is %s, %v; want %s", name, got, err, want)
		}
	}

	var stored, read any
	text, _ := os.ReadFile(path)
	again, _ := json.Marshal(b.report)
	if json.Unmarshal(text, &stored) != nil || json.Unmarshal(again, &read) != nil || !within(stored, read) {
		t.Errorf("some of the file is missing from what was read: %s", again)
	}
}

// within reports whether a JSON value has all of part, unchanged. Its objects may have more fields.
func within(part, whole any) bool {
	switch part := part.(type) {
	case map[string]any:
		fields, _ := whole.(map[string]any)
		for name, value := range part {
			if !within(value, fields[name]) {
				return false
			}
		}
		return true
	case []any:
		items, _ := whole.([]any)
		return slices.EqualFunc(part, items, within)
	}
	return part == whole
}

func TestReleasedFramesOpenWhole(t *testing.T) {
	trace, err := loadTrace(filepath.Join(released, "frames.csv"))
	if err != nil || len(trace) != 8 {
		t.Fatalf("got %d frames, %v", len(trace), err)
	}
	columns := readColumns(t, released)
	for i, frame := range trace {
		if got, want := fmt.Sprintf("%.6f %.6f", frame.fixedMS, frame.scaledMS), columns["fixed_ms"][i]+" "+columns["scaled_ms"][i]; got != want {
			t.Errorf("frame %d is %s, want %s", i, got, want)
		}
	}
}

func TestAReleasedReportMayBeReplaced(t *testing.T) {
	dir, _ := releasedCopy(t)
	if err := outputfile.Check(outputfile.Report(dir), nil); err != nil {
		t.Error(err)
	}
}
