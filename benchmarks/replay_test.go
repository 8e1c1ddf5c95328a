package benchmarks

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scaling"
)

const replayBudgetMS = 1000.0 / 60

// scoreReferenceTraces logs a controller's score on each trace.
func scoreReferenceTraces(t *testing.T, controller string) (each map[string]replayScores, mean replayScores) {
	t.Helper()
	logRow := func(name string, s replayScores) {
		t.Logf("| %s | %s | %.2f%% | %.3f | %.2f |", controller, name, s.missedPercent, s.ofIdeal, s.turnsPerSecond)
	}
	each = map[string]replayScores{}
	names := []string{"campaign", "steps", "heavy", "bursts"}
	for _, name := range names {
		trace, err := loadTrace(assettest.Path(t, "..", "traces", name+".csv"))
		if err != nil {
			t.Fatal(err)
		}
		c, err := ReplayOptions{BudgetMS: replayBudgetMS, Controller: controller}.newController()
		if err != nil {
			t.Fatal(err)
		}
		s := scoreReplay(trace, replayTrace(trace, c), replayBudgetMS)
		logRow(name, s)
		each[name] = s
		mean.missedPercent += s.missedPercent / float64(len(names))
		mean.ofIdeal += s.ofIdeal / float64(len(names))
		mean.turnsPerSecond += s.turnsPerSecond / float64(len(names))
	}
	logRow("mean", mean)
	return each, mean
}

func TestReferenceTraces(t *testing.T) {
	t.Run("keel", func(t *testing.T) {
		each, mean := scoreReferenceTraces(t, "keel")
		for name, s := range each {
			if s.missedPercent > 0.6 || s.ofIdeal < 0.92 || s.turnsPerSecond > 1.2 {
				t.Errorf("%s: %+v; want at most 0.6%% missed, 0.92 of ideal, at most 1.2 turns a second", name, s)
			}
		}
		if mean.missedPercent > 0.18 || mean.ofIdeal < 0.965 {
			t.Errorf("mean: %+v; want at most 0.18%% missed, and 0.965 of ideal", mean)
		}
	})
	// The figures that come with the traces, from another implementation of the same outlines.
	for _, want := range []struct {
		controller             string
		missedPercent, ofIdeal float64
	}{{"filament", 6.2, 0.952}, {"unreal", 0.45, 0.941}} {
		t.Run(want.controller, func(t *testing.T) {
			_, mean := scoreReferenceTraces(t, want.controller)
			if math.Abs(mean.missedPercent/want.missedPercent-1) > 0.05 || math.Abs(mean.ofIdeal-want.ofIdeal) > 0.002 {
				t.Errorf("mean: %+v; want about %+v", mean, want)
			}
		})
	}
}

func TestReplayScoresByHand(t *testing.T) {
	// Against 10 ms, the ideal scales are 1, 0.8, 0.5 (and still too slow), 0.6 and 1.
	trace := []traceFrame{{2, 4}, {2, 10}, {2, 20}, {4, 10}, {3, 0}}
	scales := []float64{1, 0.9, 0.5, 0.5, 0.8}
	got := scoreReplay(trace, scales, 10)
	want := replayScores{missedPercent: 20, unfitPercent: 20, meanScale: 0.74, ofIdeal: 3.7 / 3.9, turnsPerSecond: 20}
	if math.Abs(got.missedPercent-want.missedPercent)+math.Abs(got.unfitPercent-want.unfitPercent)+
		math.Abs(got.meanScale-want.meanScale)+math.Abs(got.ofIdeal-want.ofIdeal)+
		math.Abs(got.turnsPerSecond-want.turnsPerSecond) > 1e-9 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// echoController picks the fixed time of the last frame that it saw as its scale.
type echoController struct{ scale float32 }

func (c *echoController) Observe(s scaling.Sample) { c.scale = s.FixedMS }
func (c *echoController) Next() float32            { return c.scale }

func TestReplayShowsAFrameTwoFramesLate(t *testing.T) {
	got := replayTrace([]traceFrame{{0.5, 1}, {0.75, 1}, {0.625, 1}, {0.875, 1}}, &echoController{scale: 1})
	if [4]float64(got) != [4]float64{1, 1, 0.5, 0.75} {
		t.Errorf("scales %v, want 1, 1, 0.5, 0.75", got)
	}
}

func writeTrace(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "load.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReplayOutput(t *testing.T) {
	path := writeTrace(t, "fixed_ms,scaled_ms\n4,6\n4,40\n4,40\n4,40\n")
	var rows, summary strings.Builder
	if err := Replay(&rows, &summary, path, ReplayOptions{BudgetMS: 20}); err != nil {
		t.Fatal(err)
	}
	want := "frame,scale,gpu_ms\n0,1.000000,10.000000\n1,1.000000,44.000000\n2,1.000000,44.000000\n3,0.500000,24.000000\n"
	if rows.String() != want {
		t.Errorf("rows:\n%swant:\n%s", &rows, want)
	}
	want = path + ": 4 frames at 20 ms: 0.00% missed, 75.00% more that no scale could fit, mean scale 0.875, 1.400 of ideal, 0.00 turns a second\n"
	if summary.String() != want {
		t.Errorf("summary:\n%swant:\n%s", &summary, want)
	}
}

func TestReplayRefuses(t *testing.T) {
	good := writeTrace(t, "fixed_ms,scaled_ms\n4,6\n")
	for _, c := range []struct {
		path    string
		options ReplayOptions
		want    string
	}{
		{good, ReplayOptions{}, "a budget above 0 ms"},
		{good, ReplayOptions{BudgetMS: math.NaN()}, "a budget above 0 ms"},
		{good, ReplayOptions{BudgetMS: math.Inf(1)}, "a budget above 0 ms"},
		{good, ReplayOptions{BudgetMS: 10, Controller: "pid"}, `no controller "pid"`},
		{good + ".gone", ReplayOptions{BudgetMS: 10}, "load.csv.gone: cannot read"},
		{writeTrace(t, "fixed_ms,scaled_ms\n4,6\n4,x\n"), ReplayOptions{BudgetMS: 10}, `load.csv:3: scaled_ms is "x"`},
	} {
		var out strings.Builder
		if err := Replay(&out, &out, c.path, c.options); err == nil || !strings.Contains(err.Error(), c.want) || out.Len() > 0 {
			t.Errorf("got %v and output %q; want %q and none", err, &out, c.want)
		}
		if wrongCall := c.options.Validate() != nil; wrongCall != (c.path == good) {
			t.Errorf("%+v: Validate refuses: %v", c.options, wrongCall)
		}
	}

	reader, closed := io.Pipe()
	_ = reader.Close()
	if err := Replay(closed, io.Discard, good, ReplayOptions{BudgetMS: 10}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("writing to a closed pipe: %v", err)
	}
}
