package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func costOf(total, gbuffer, ssao, upload float64) *Cost {
	return NewCost([][]Sample{{{total, []Pass{{Name: "gbuffer", MS: gbuffer}, {Name: "ssao", MS: ssao}, {Name: "upload", MS: upload}}}}})
}

func TestCostIgnoresAHitchButNotRareWork(t *testing.T) {
	frame := func(ms float64) Sample {
		return Sample{ms, []Pass{{Name: "shadows", MS: ms / 4}, {Name: "shadows", MS: ms / 4}}}
	}
	got := NewCost([][]Sample{
		{frame(2), frame(2), frame(8)},
		{frame(92), frame(2), frame(8)},
		{frame(2), frame(32), frame(8)},
	})
	want := &Cost{Frames: 3, Repeats: 3, Total: Timing{"total", 4, []float64{4, 34, 14}}, Passes: []Timing{{"shadows", 2, []float64{2, 17, 7}}}}
	if diff := cmp.Diff(want, got, approximately); diff != "" {
		t.Error(diff)
	}
}

func TestGateOnCost(t *testing.T) {
	added := costOf(8.2, 6, 2, 0.004)
	added.Passes = append(added.Passes, Timing{Name: "fog", MS: 0.2})
	for name, c := range map[string]struct {
		now  *Cost
		want string
	}{
		"unchanged":             {costOf(8, 6, 2, 0.004), ""},
		"within the limit":      {costOf(8.39, 6.29, 2.09, 0.004), ""},
		"faster":                {costOf(4, 3, 1, 0.002), ""},
		"microseconds":          {costOf(8.06, 6, 2, 0.064), ""},
		"a tenth more":          {costOf(8.8, 6.6, 2.2, 0.0044), "total +10.0%, gbuffer +10.0%, ssao +10.0%"},
		"hidden by another":     {costOf(8, 5.5, 2.5, 0.004), "ssao +25.0%"},
		"a short pass blown up": {costOf(8.1, 6, 2, 0.104), "upload +2500.0%"},
		"a new pass":            {added, "fog new"},
	} {
		r := madeUp(1)
		r.Cost = c.now
		r.Judge(madeUp(1), Limits{MaxRegression: new(5.0)})
		if _, got, _ := strings.Cut(strings.Join(r.Failures, "\n"), "5%: "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, r.Failures, c.want)
		}
		if r.Judge(madeUp(1), Limits{}); r.Failures != nil {
			t.Errorf("%s: with no limit, got %q", name, r.Failures)
		}
	}
}

func TestGateOnMissedFrames(t *testing.T) {
	r := madeUp(200)
	r.Rows[7].GPUMS = 10.01
	r.Summary = Summarize(r.Rows, 10)
	for limit, fails := range map[float64]bool{0: true, 0.49: true, 0.5: false} {
		if r.Judge(nil, Limits{MaxMissed: &limit}); (r.Failures != nil) != fails || r.Held() == fails {
			t.Errorf("0.5%% against %v%%: %s, %q", limit, r.Verdict(), r.Failures)
		}
	}
}

func TestDifferencesAreFlagged(t *testing.T) {
	r := madeUp(1)
	if r.Judge(madeUp(1), Limits{}); r.Notices() != nil {
		t.Errorf("equal runs: %q", r.Notices())
	}
	r.Device, r.Driver, r.Workload.Settings = "Other", "2.0", map[string]string{"fog": "on"}
	r.Workload.Shots[0].Peak = 3
	r.Judge(madeUp(1), Limits{})
	want := []Difference{
		{"device", "GPU", "Other"}, {"driver", "1.0", "2.0"}, {"lights", "1-2 at 0.2", "1-3 at 0.2"},
		{"setting bloom", "on", "none"}, {"setting fog", "none", "on"},
	}
	if diff := cmp.Diff(want, r.Comparison.Differences); diff != "" || len(r.Notices()) != len(want) {
		t.Error(diff, r.Notices())
	}
}
