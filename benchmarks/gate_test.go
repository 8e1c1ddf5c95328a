package benchmarks

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/internal/base/outputfile"
)

// storedRun writes the released report, with three equal repeats and then a change.
func storedRun(t *testing.T, change func(*report.Report)) (path string) {
	r, err := report.Load(filepath.Join(released, "report.json"))
	if err != nil {
		t.Fatal(err)
	}
	ms, dir := r.Cost.Total.MS, t.TempDir()
	r.Cost.Total.RepeatMS, r.Cost.CPU = []float64{ms, ms, ms}, report.Timing{MS: 1, RepeatMS: []float64{1, 1, 1}}
	change(r)
	r.Judge(nil, report.Limits{})
	if err := r.Write(dir); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "report.json")
}

func TestDiffJudgesAgainstAReleasedReport(t *testing.T) {
	baseline, limits := filepath.Join(released, "report.json"), DiffOptions{MaxRegression: new(5.0)}
	dir := t.TempDir()
	var out strings.Builder
	if err := Diff(baseline, storedRun(t, func(*report.Report) {}), dir, &out, limits); err != nil || !strings.Contains(out.String(), "The gate passed.") {
		t.Errorf("unchanged: %v after:\n%s", err, &out)
	}
	if page, _ := os.ReadFile(filepath.Join(dir, "report.html")); !strings.Contains(string(page), `<polyline class="line baseline"`) {
		t.Error("the page lacks the baseline's curve")
	}

	slower := storedRun(t, func(r *report.Report) { r.Cost.Total.MS *= 1.2; r.Cost.Total.LeastMS = r.Cost.Total.MS })
	if err := Diff(baseline, slower, dir, io.Discard, limits); err == nil || !strings.Contains(err.Error(), "total +20.0%") {
		t.Errorf("slower: %v", err)
	}
	noisy := storedRun(t, func(r *report.Report) { r.Cost.Total.MS *= 1.2 })
	if err := Diff(baseline, noisy, dir, io.Discard, limits); !errors.Is(err, ErrTooNoisy) {
		t.Errorf("noisy: %v", err)
	}
	smaller := storedRun(t, func(r *report.Report) { r.Workload.Size = [2]int{24, 16} })
	if err := Diff(baseline, smaller, dir, io.Discard, limits); !errors.Is(err, ErrIncomparable) {
		t.Errorf("smaller: %v", err)
	}
	if err := Diff(baseline, smaller, dir, io.Discard, DiffOptions{}); err != nil {
		t.Errorf("smaller, with no limit: %v", err)
	}
	if err := outputfile.Check(outputfile.Report(filepath.Dir(smaller)), nil); err != nil {
		t.Errorf("a run may not replace a report: %v", err)
	}
	if err := Diff(baseline, smaller, filepath.Dir(smaller), io.Discard, DiffOptions{}); err == nil {
		t.Error("a comparison replaced a run's own page")
	}
}
