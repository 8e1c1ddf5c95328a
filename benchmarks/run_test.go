package benchmarks

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/settingcost"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

func smallScene() *scene.Scene {
	world := &scene.Scene{Name: "ball"}
	world.Add(scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Sphere(1, 8), meshgen.Floor(6))})
	world.Add(scene.Sun(mgl32.Vec3{1, -2, -1}, 5))
	return world
}

// smallSetup has a budget that no device meets.
func smallSetup() Setup {
	s := settings.Campaign()
	s.ShadowSize, s.BudgetMS = 128, 1e-4
	return Setup{Config: engine.Config{Width: 64, Height: 36, Settings: s}, Repeat: 2}
}

func readColumns(t *testing.T, dir string) map[string][]string {
	text, err := os.ReadFile(filepath.Join(dir, "frames.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return columns
}

func TestARunAndItsRepeat(t *testing.T) {
	slow.Test(t)
	world, first, second := smallScene(), t.TempDir(), t.TempDir()
	if err := Run(t.Context(), world, first, io.Discard, Options{Setup: smallSetup(), Frames: 16}); err != nil {
		t.Fatal(err)
	}
	b, err := LoadBaseline(filepath.Join(first, "report.json"))
	if err != nil {
		t.Fatal(err)
	}
	r, columns := b.report, readColumns(t, first)
	if r.Frames != 16 || r.MissedPercent != 100 || r.MeanScale != 0.5 || r.VulkanAllocations != 0 || r.GoAllocsPerFrame >= 1 || !(r.Cost.Total.MS > 0) {
		t.Errorf("got %+v", r)
	}
	// The cuts and the lights come back from the renderer two frames late, and must be in their own rows.
	if got := strings.Join(columns["cut"], ""); got != "0000100010001000" {
		t.Errorf("the cuts are %s", got)
	}
	for frame, lights := range columns["lights"] {
		var seen int
		if _, err := fmt.Sscan(lights, &seen); err != nil || (seen > 1+r.Workload.Shots[0].Calm) != (frame%4 == 2) {
			t.Errorf("frame %d, %s, has %s lights", frame, columns["phase"][frame], lights)
		}
	}
	if trace, err := loadTrace(filepath.Join(first, "frames.csv")); err != nil || len(trace) != 16 {
		t.Errorf("as a trace, frames.csv has %d frames; %v", len(trace), err)
	}

	var out strings.Builder
	err = Run(t.Context(), world, second, &out, Options{Setup: Setup{Config: b.Config, Repeat: 1}, Source: b.Source, Frames: b.Frames, Baseline: b, MaxMissed: new(99.0)})
	if err == nil || !strings.Contains(err.Error(), "100.00% of frames missed") {
		t.Errorf("the gate said %v", err)
	}
	if !strings.Contains(out.String(), "MS AT SCALE 1") || strings.Contains(out.String(), "Not as in the baseline") {
		t.Errorf("the repeat printed:\n%s", &out)
	}
	if c := r.Cost; len(c.Control.GPUMS) != c.Repeats || !(slices.Min(c.Control.GPUMS) > 0) || !(slices.Min(c.Control.CPUMS) > 0) || !(c.CPU.MS > 0) {
		t.Errorf("the cost is %+v", c)
	}
	if !strings.Contains(out.String(), "The shots are made up, and so are ") {
		t.Errorf("nothing says that the shots are made up:\n%s", &out)
	}
	for _, name := range []string{"lights", "triangles", "shadow_maps", "phase"} {
		if diff := cmp.Diff(columns[name], readColumns(t, second)[name]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// countdown is a context that ends once it has been asked a number of times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnInterruptLeavesTheFramesSoFar(t *testing.T) {
	slow.Test(t)
	dir := t.TempDir()
	err := Run(&countdown{t.Context(), 70}, smallScene(), dir, io.Discard, Options{Setup: smallSetup(), Frames: 5000})
	if !errors.Is(err, errInterrupted) {
		t.Fatalf("got %v", err)
	}
	b, err := LoadBaseline(filepath.Join(dir, "report.json"))
	if err != nil {
		t.Fatal(err)
	}
	if r := b.report; !r.CutShort || r.Frames < 1 || r.Frames > 70 || r.Frames != len(readColumns(t, dir)["frame"]) || b.Frames != 5000 {
		t.Errorf("got %+v", r)
	}
	err = Run(t.Context(), smallScene(), dir, io.Discard, Options{Baseline: b, MaxRegression: new(5.0)})
	if err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("as a baseline for regression: %v", err)
	}
}

// releasedCopy returns a folder that holds a whole report, and a check that it is still as it was.
func releasedCopy(t *testing.T) (dir string, wantUntouched func()) {
	dir = t.TempDir()
	if err := errors.Join(os.CopyFS(dir, os.DirFS(released)), os.WriteFile(filepath.Join(dir, "report.html"), nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	return dir, func() {
		t.Helper()
		for _, name := range []string{"report.json", "frames.csv", "report.html"} {
			want, _ := os.ReadFile(filepath.Join(released, name))
			if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s has changed; %v", name, err)
			}
		}
	}
}

func TestAnInterruptLeavesAWholeReportAlone(t *testing.T) {
	slow.Test(t)
	dir, wantUntouched := releasedCopy(t)
	var out strings.Builder
	err := Run(&countdown{t.Context(), 70}, smallScene(), dir, &out, Options{Setup: smallSetup(), Frames: 5000})
	if !errors.Is(err, errInterrupted) || !strings.Contains(out.String(), "frames missed") {
		t.Errorf("got %v, after:\n%s", err, &out)
	}
	wantUntouched()
}

func TestARunDoesNotReplaceItsBaseline(t *testing.T) {
	dir, wantUntouched := releasedCopy(t)
	b, err := LoadBaseline(filepath.Join(dir, "report.json"))
	if err != nil {
		t.Fatal(err)
	}
	err = Run(t.Context(), smallScene(), dir, io.Discard, Options{Setup: smallSetup(), Frames: 4, Baseline: b})
	if !strings.Contains(fmt.Sprint(err), "would replace the input") {
		t.Errorf("got %v", err)
	}
	wantUntouched()
}

func TestSettingsSurviveAReport(t *testing.T) {
	custom := settings.Multiplayer()
	custom.AutoExposure, custom.Exposure, custom.Supersample, custom.ShadowSize = false, -1.3, 1.05, 256
	for _, want := range []settings.Settings{settings.Campaign(), settings.Multiplayer(), settings.Neutral(), custom} {
		got, err := settingsFromText(settingsAsText(want))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestMeasureSettingsFindsTheMemoryOfSupersampling(t *testing.T) {
	slow.Test(t)
	var out bytes.Buffer
	o := SettingsOptions{Setup: smallSetup(), Only: []string{"supersample", "sharpen"}, JSON: true}
	o.Repeat = 2
	var costs []settingcost.Cost
	if err := errors.Join(MeasureSettings(t.Context(), smallScene(), &out, o), json.Unmarshal(out.Bytes(), &costs)); err != nil {
		t.Fatal(err)
	}
	const extraDepthBytes = 3 * 64 * 36 * 4
	slices.SortFunc(costs, func(a, b settingcost.Cost) int { return strings.Compare(a.Name, b.Name) })
	if len(costs) != 2 || costs[0].Name != "sharpen" || costs[0].MemoryBytes != 0 || costs[1].MemoryBytes < extraDepthBytes {
		t.Errorf("got %+v", costs)
	}
}

func TestSettingCostsShowTheirNoise(t *testing.T) {
	cost := settingcost.Cost{
		Name: "fog", Cheapest: "off", Costliest: "on",
		GPUMS: difference([2][]float64{{10, 20, 30}, {11, 21, 31}}), // Drift cancels.
		CPUMS: settingcost.Estimate{Mean: 0.1, Noise: 0.2}, MemoryBytes: 3 << 20,
	}
	var out strings.Builder
	err := writeSettingCosts(&out, []settingcost.Cost{cost})
	if want := "+1.000 ±0.000 (+0.100 ±0.200) +3.0"; err != nil || !strings.HasSuffix(strings.Join(strings.Fields(out.String()), " "), want) {
		t.Errorf("got %s, %v; want it to end in %s", &out, err, want)
	}
}

func TestShrinkAveragesBlocks(t *testing.T) {
	m := image.NewRGBA(image.Rect(0, 0, 5, 1))
	copy(m.Pix, []byte{10, 0, 0, 255, 30, 4, 0, 255, 0, 0, 200, 255, 0, 0, 100, 255})
	if got := shrink(m, 3); !slices.Equal(got.Pix, []byte{20, 2, 0, 255, 0, 0, 150, 255}) {
		t.Errorf("got %v", got.Pix)
	}
}
