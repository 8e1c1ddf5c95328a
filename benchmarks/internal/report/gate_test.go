package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// costOf has no noise, and 1 ms of CPU time.
func costOf(total, gbuffer, ssao, upload float64) *Cost {
	frames := []Sample{{total, 1, []Pass{{Name: "gbuffer", MS: gbuffer}, {Name: "ssao", MS: ssao}, {Name: "upload", MS: upload}}}}
	c := NewCost([][]Sample{frames, frames})
	c.Control = Control{1, []float64{2, 2}, []float64{0.5, 0.5}}
	return c
}

func TestCostIgnoresAHitchButNotRareWork(t *testing.T) {
	frame := func(ms float64) Sample {
		return Sample{ms, ms / 2, []Pass{{Name: "shadows", MS: ms / 4}, {Name: "shadows", MS: ms / 4}}}
	}
	got := NewCost([][]Sample{
		{frame(2), frame(2), frame(8)},
		{frame(92), frame(2), frame(8)},
		{frame(2), frame(32), frame(8)},
	})
	want := &Cost{Frames: 3, Repeats: 3, Timings: Timings{Total: Timing{"total", 4, 4, []float64{4, 34, 14}}}}
	want.CPU, want.Passes = Timing{"CPU", 2, 2, []float64{2, 17, 7}}, []Timing{{"shadows", 2, 2, []float64{2, 17, 7}}}
	if diff := cmp.Diff(want, got, approximately); diff != "" {
		t.Error(diff)
	}
}

func TestGateOnCost(t *testing.T) {
	added := costOf(8.2, 6, 2, 0.004)
	added.Passes = append(added.Passes, Timing{"fog", 0.2, 0.2, []float64{0.2, 0.2}})
	waiting := costOf(8, 6, 2, 0.004)
	waiting.Passes[2] = Timing{"upload", 0.2, 0.004, []float64{0.2, 0.2}}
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
		"a pass that waits":     {waiting, ""},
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

func TestOnlyTheTotalJudgesAPassThatRunsBesideTheOtherQueue(t *testing.T) {
	for _, c := range []struct {
		ssaoStartMS, totalMS float64
		want                 string
	}{{6, 8, "ssao +25.0%"}, {5, 8, ""}, {5, 8.5, "total +6.2%"}} {
		r := madeUp(1)
		r.Cost = costOf(c.totalMS, 6, 2.5, 0.004)
		r.Passes = []Pass{{Name: "gbuffer", Queue: "graphics", MS: 6}, {Name: "ssao", Queue: "compute", StartMS: c.ssaoStartMS, MS: 2.5}}
		r.Judge(madeUp(1), Limits{MaxRegression: new(5.0)})
		if _, got, _ := strings.Cut(strings.Join(r.Failures, "\n"), "5%: "); got != c.want {
			t.Errorf("%+v: got %q", c, r.Failures)
		}
	}
}

func TestRunsWithTwoQueuesAreJudgedByTheirCostOnOne(t *testing.T) {
	run := func(twoQueuesMS float64, oneQueue *Cost) *Report {
		r := madeUp(1)
		r.Cost = costOf(twoQueuesMS, 6, 3, 0.004)
		if oneQueue != nil {
			r.Cost.OneQueue = &oneQueue.Timings
		}
		r.Passes = []Pass{{Name: "gbuffer", Queue: "graphics", MS: 6}, {Name: "ssao", Queue: "compute", StartMS: 4, MS: 3}}
		return r
	}
	same := costOf(8, 6, 2, 0.004)
	for name, c := range map[string]struct {
		baseline, now  *Report
		gate           Outcome
		want, headline string
	}{
		"the queues share otherwise": {run(7, same), run(7.14, same), Passed, "", "No clear change"},
		"a pass that overlaps":       {run(7, same), run(7, costOf(8.2, 6, 2.2, 0.004)), Failed, "ssao +10.0%", "2.5% more"},
		"the overlap is lost":        {run(7, same), run(8, same), Failed, "GPU on two queues +14.3%", "14.3% more"},
		"some of it may be":          {run(7, same), run(7.28, same), TooNoisy, "", "4.0% more"},
		"an older baseline":          {run(7, nil), run(7, same), Passed, "", "No clear change"},
		"slower than an older one":   {run(7, nil), run(7.7, same), Failed, "total +10.0%", "10.0% more"},
		"async compute turned off":   {run(7, same), run(8, nil), Failed, "total +14.3%", "14.3% more"},
	} {
		r := c.now
		r.Judge(c.baseline, Limits{MaxRegression: new(3.0)})
		if _, got, _ := strings.Cut(strings.Join(r.Failures, "\n"), "3%: "); r.Gate != c.gate || got != c.want || !strings.HasPrefix(r.ChangeHeadline(), c.headline) {
			t.Errorf("%s: %s, %q, %q", name, r.Gate, r.Failures, r.ChangeHeadline())
		}
	}
}

func TestGateOnCPUTimeAndMemory(t *testing.T) {
	all, cpu, memory := Limits{MaxRegression: new(5.0)}, Limits{MaxCPURegression: new(150.0)}, Limits{MaxMemoryRegression: new(20.0)}
	cpuMS := func(ms float64) func(*Report) {
		return func(r *Report) { r.Cost.CPU = Timing{"CPU", ms, ms, []float64{ms, ms}} }
	}
	for name, c := range map[string]struct {
		change func(*Report)
		limits Limits
		want   string
	}{
		"twice the CPU time":   {cpuMS(2), all, "CPU time rose by more than 5%: CPU at scale 1 +100.0%"},
		"under its floor":      {cpuMS(1.2), all, ""},
		"within its own limit": {cpuMS(2), Limits{MaxRegression: all.MaxRegression, MaxCPURegression: cpu.MaxCPURegression}, ""},
		"past its own limit":   {cpuMS(3), cpu, "CPU time rose by more than 150%: CPU at scale 1 +200.0%"},
		"on a slower CPU":      {func(r *Report) { cpuMS(2)(r); r.Cost.Control.CPUMS = []float64{1, 1} }, all, ""},
		"device memory":        {func(r *Report) { r.Memory.Device = 106 << 20 }, all, "memory rose by more than 5%: device memory +6.0%"},
		"allowed memory":       {func(r *Report) { r.Memory.Device = 106 << 20 }, memory, ""},
		"a little heap":        {func(r *Report) { r.Memory.GoHeap = 11 << 20 }, all, ""},
		"much heap":            {func(r *Report) { r.Memory.GoHeap = 13 << 20 }, memory, "memory rose by more than 20%: Go heap +30.0%"},
	} {
		r := madeUp(1)
		c.change(r)
		if r.Judge(madeUp(1), c.limits); strings.Join(r.Failures, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, r.Failures, c.want)
		}
	}
}

func TestOnlyOtherWorkIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Report)
		want   string
	}{
		"settings, a grade and a driver": {func(r *Report) { r.Workload.Settings, r.Workload.LUT, r.Driver = nil, "a.cube", "2.0" }, ""},
		"the file edited":                {func(r *Report) { r.Workload.Scene, r.Workload.Triangles = "./hall.glb", 5 }, ""},
		"the file moved":                 {func(r *Report) { r.Workload.Scene = `D:\ci\hall.glb` }, ""},
		"a namesake":                     {func(r *Report) { r.Workload.Scene, r.Workload.Triangles = "b/hall.glb", 5 }, "scene"},
		"another file":                   {func(r *Report) { r.Workload.Scene = "yard.glb" }, "scene"},
		"a size and a device":            {func(r *Report) { r.Workload.Size[0], r.Device = 32, "Other" }, "device size"},
		"a camera and lights":            {func(r *Report) { r.Workload.Camera, r.Workload.Shots[0].Peak = "top", 3 }, "camera lights"},
		"other frames":                   {func(r *Report) { r.Frames, r.Workload.Frames = 9, 9 }, "frames"},
		"with the baseline's sample":     {func(r *Report) { r.Frames, r.Workload.Frames, r.Cost.SampledFrom = 9, 9, 1 }, ""},
	} {
		r := madeUp(1)
		c.change(r)
		var got []string
		for _, d := range r.Mismatches(madeUp(1)) {
			got = append(got, d.Name)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheHeadlineOfAComparisonClaimsOnlyWhatIsKnown(t *testing.T) {
	for want, change := range map[string]func(*Report){
		"No clear change in GPU time":            func(r *Report) { r.Cost = costOf(8.01, 6, 2, 0) },
		"25.0% more GPU time":                    func(r *Report) { r.Cost = costOf(10, 6, 2, 0) },
		"25.0% less GPU time":                    func(r *Report) { r.Cost = costOf(6, 4, 2, 0) },
		"Too noisy to tell a change in GPU time": func(r *Report) { r.Cost.Total.RepeatMS = []float64{7, 9} },
		"Runs of different work":                 func(r *Report) { r.Workload.Size[0] = 4 },
		"No cost to compare":                     func(r *Report) { r.Cost = nil },
	} {
		r := madeUp(1)
		change(r)
		if r.Judge(madeUp(1), Limits{}); r.ChangeHeadline() != want {
			t.Errorf("got %q, want %q", r.ChangeHeadline(), want)
		}
	}
}

func TestGateOnMissedFrames(t *testing.T) {
	r := madeUp(200)
	r.Rows[7].GPUMS = 10.01
	r.Record(r.Rows, 10)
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
