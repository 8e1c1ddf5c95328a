package report

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/internal/app/settingcost"
	"github.com/keel/keel/internal/app/workload"
)

var approximately = cmpopts.EquateApprox(1e-4, 0)

// madeUp returns the report of a run at a steady 8 ms, with a budget of 10.
func madeUp(frames int) *Report {
	r := &Report{
		Format: Format, Machine: Machine{Device: "GPU", DeviceKind: "discrete", Driver: "1.0"},
		Workload: Workload{
			Scene: "hall.glb", View: "final", Size: [2]int{16, 9}, Frames: frames, Settings: map[string]string{"bloom": "on"},
			Shots: []Shot{{"door", workload.Load{Calm: 1, Peak: 2, Reach: 0.2}}},
		},
		Passes: []Pass{{Name: "gbuffer", Queue: "graphics", MS: 6}, {Name: "ssao", Queue: "compute", StartMS: 6, MS: 2}},
		Cost:   costOf(8, 6, 2, 0.004),
		Memory: Memory{Device: 100 << 20, GoHeap: 10 << 20},
	}
	for frame := range frames {
		r.Rows = append(r.Rows, Row{Moment: workload.Moment{Frame: frame}, GPUMS: 8, CPUMS: 1, FixedMS: 2, ScaledMS: 6, Scale: 1})
	}
	r.Record(r.Rows, 10)
	return r
}

func TestSummaryByHand(t *testing.T) {
	var rows []Row
	for ms := 100; ms >= 1; ms-- {
		rows = append(rows, Row{GPUMS: float64(ms), CPUMS: 2, Scale: 1})
	}
	for i := range 20 {
		rows[i].Scale, rows[i].Phase = 0.5, workload.Storm
	}
	rows[0].CPUMS, rows[99].CPUMS = 97, 98 // The first has missed already, and counts once.
	want := Summary{
		Frames: 100, BudgetMS: 96, Missed: 5, MissedPercent: 5, NativePercent: 80, MeanScale: 0.9, LeastScale: 0.5,
		GPUMS: Percentiles{50, 95, 99, 100}, CPUMS: Percentiles{2, 2, 97, 98}, CalmGPUMS: 40.5,
	}
	if diff := cmp.Diff(want, summarize(rows, 96), approximately); diff != "" {
		t.Error(diff)
	}
	if s := summarize(rows[:1], 0); s.Missed != 0 || s.GPUMS.P50 != 100 {
		t.Errorf("one frame with no budget: %+v", s)
	}
}

func TestEstimateByHand(t *testing.T) {
	// The deviation is 1, so the interval is t(2) / √3.
	if diff := cmp.Diff(settingcost.Estimate{Mean: 2, Noise: 4.303 / math.Sqrt(3)}, Estimated([]float64{1, 2, 3}), approximately); diff != "" {
		t.Error(diff)
	}
	if Estimated([]float64{1, 2, 3}).Clear() || !Estimated([]float64{-11, -12, -13}).Clear() {
		t.Error("2 ± 2.5 is noise, and -12 ± 2.5 is not")
	}
}

func TestVerdicts(t *testing.T) {
	r := madeUp(1)
	for _, c := range []struct {
		budgetMS, missedPercent float64
		want                    string
	}{
		{float64(float32(1000.0 / 60)), 0.5, "Held 60 fps"},
		{1000 / 29.97, 0.51, "Did not hold 29.97 fps"},
		{0, 0, "Ran with no budget"},
	} {
		if r.BudgetMS, r.MissedPercent = c.budgetMS, c.missedPercent; r.Verdict() != c.want {
			t.Errorf("got %q, want %q", r.Verdict(), c.want)
		}
	}
	if r.BudgetMS, r.MeanScale = 10, 0.1; r.Held() || r.Verdict() != "Reached 100 fps only at 10% width" {
		t.Errorf("at a tenth of the width: %q", r.Verdict())
	}
	if r.Judge(nil, Limits{MinMeanScale: new(0.1)}); !r.Held() || r.Gate != Passed {
		t.Errorf("where a tenth is allowed: %q, %q", r.Verdict(), r.Gate)
	}
	if r.Judge(nil, Limits{MinMeanScale: new(0.11)}); r.Held() || r.Gate != Failed {
		t.Errorf("where it is not: %q, %q", r.Verdict(), r.Gate)
	}
}

func TestARunThatShedSaysSo(t *testing.T) {
	r := madeUp(50)
	r.Rows[7].Shed, r.Rows[8].Shed = 0.25, 0.6
	r.Record(r.Rows, 10)
	if r.Verdict() != "Held 100 fps by shedding rays and detail" || !strings.HasSuffix(r.Price(), "In 4.0%, rays and detail were shed, by up to 60% of what can be.") {
		t.Errorf("%s. %s", r.Verdict(), r.Price())
	}
	if (view{Report: r}).ShedChart() == nil || (view{Report: madeUp(50)}).ShedChart() != nil {
		t.Error("only a run that shed should have a chart of it")
	}
}

func TestPacingByHand(t *testing.T) {
	r := madeUp(2000)
	r.Workload.Shots = append(r.Workload.Shots, r.Workload.Shots[0])
	for i := range r.Rows {
		if r.Rows[i].GPUMS = 4; i >= 1000 { // A step is no stutter.
			r.Rows[i].GPUMS, r.Rows[i].Shot = 8, 1
		}
	}
	r.Rows[100].GPUMS, r.Rows[200].GPUMS = 6.1, 5.9
	r.Rows[1500].GPUMS, r.Rows[1600].UpdateMS = 32, 15
	r.Record(r.Rows, 10)
	want := &Pacing{
		MissedWithUpdate: 2, MissedWithUpdatePercent: 0.1, StutterPercent: 0.15, WorstStutter: 4,
		MeanFPS: 2000 / 12.036, Low1FPS: 1000 / 9.6, Low01FPS: 1000 / 24.0,
		Shots: []ShotSummary{
			{0, 1000, 0, 1, Percentiles{4, 4, 4, 6.1}, Percentiles{1, 1, 1, 1}, 1000 / 4.4},
			{1, 1000, 1, 1, Percentiles{8, 8, 8, 32}, Percentiles{1, 1, 1, 1}, 1000 / 11.2},
		},
	}
	if diff := cmp.Diff(want, r.Pacing, approximately, cmpopts.IgnoreTypes(Curves{})); diff != "" || r.Missed != 1 {
		t.Error(diff, r.Missed)
	}
}

func TestAnOlderReportTakesItsPacingOnlyFromItsOwnFrames(t *testing.T) {
	dir, other, r := t.TempDir(), t.TempDir(), madeUp(5)
	r.Rows[2].GPUMS, r.Rows[2].Phase, r.Rows[3].Cut = 20, workload.Explosion, true
	r.Record(r.Rows, 10)
	want := r.Pacing
	r.Pacing = nil
	if err := errors.Join(r.Write(dir), madeUp(5).Write(other)); err != nil {
		t.Fatal(err)
	}
	got, err := Load(filepath.Join(dir, "report.json"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got.Pacing); diff != "" {
		t.Error(diff)
	}
	if got := r.pacingFromCSV(filepath.Join(other, "frames.csv")); got != nil {
		t.Errorf("another run's frames gave %+v", got)
	}
}

func TestPurposesGoByTheLongestStart(t *testing.T) {
	for pass, want := range map[string]string{
		"gi-filter-2": "Traces and filters indirect light", "shadows-clear": "Draws the shadow maps", "gift": "", "-": "",
		"cull-instances-shadows": "Picks what to draw, for the shadow maps",
	} {
		if got := purposeOf(pass); got != want {
			t.Errorf("%s: got %q, want %q", pass, got, want)
		}
	}
}

func TestLoadReadsWhatWasWrittenAndRefusesTheRest(t *testing.T) {
	dir, want := t.TempDir(), madeUp(3)
	path := filepath.Join(dir, "report.json")
	if err := want.Write(dir); err != nil {
		t.Fatal(err)
	}
	got, err := Load(path)
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Report{}, "Rows")); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	const start = `{"format": 1, "workload": {"frames": 9, `
	for text, cause := range map[string]string{
		``:                             "not a benchmark's",
		`[1]`:                          "not a benchmark's",
		`{"device": "GPU"}`:            "no format",
		`{"format": 2, "frames": "x"}`: "format 2",
		`{"format": 1}`:                "0 frames",
		start + `"size": [0, 9]}}`:     "0x9",
		start + `"size": [16, 9], "shots": [{"reach": 1}]}, "budget_ms": 1e200}`: "a number beyond",
		start + `"size": [16, 9]}}`:                                        "needs shots",
		start + `"size": [16, 9], "shots": [{"peak": 4097, "reach": 1}]}}`: "needs shots",
	} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", text, err, cause)
		}
	}
}
