package benchmarks

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/internal/base/outputfile"
)

// What [Run] and [Diff] return where a gate can neither pass nor fail.
var (
	// ErrTooNoisy says that the measurements allow both for a regression and for none. The report is written.
	ErrTooNoisy = errors.New("too noisy to tell")
	// ErrIncomparable says that the baseline is of another scene, camera, size or device. Nothing is written.
	ErrIncomparable = errors.New("the baseline is not of the same work")
)

// DiffOptions has the limits of [Diff], which mean what they do in [Options].
type DiffOptions struct {
	MaxMissed, MinMeanScale                              *float64
	MaxRegression, MaxCPURegression, MaxMemoryRegression *float64
}

// Validate reports a wrong option, so that a command can tell a wrong call from a failed gate.
func (o DiffOptions) Validate() error { return report.Limits(o).Validate() }

// Diff compares the report.json of a run with that of its baseline, and writes report.html and
// report.md into dir and a summary to out. It needs no device, and returns the errors that [Run] would
// for the same limits.
func Diff(baselinePath, path, dir string, out io.Writer, o DiffOptions) error {
	limits := report.Limits(o)
	if err := cmp.Or(limits.Validate(), outputfile.Check(outputfile.Diff(dir), []string{baselinePath, path})); err != nil {
		return err
	}
	baseline, err := report.Load(baselinePath)
	if err != nil {
		return err
	}
	r, err := report.Load(path)
	if err != nil {
		return err
	}
	if limits.NeedBaseline() {
		if err := cmp.Or(checkMeasured(baseline, baselinePath), checkMeasured(r, path), checkComparable(baseline, r)); err != nil {
			return err
		}
	}
	switch {
	case r.CutShort && limits != report.Limits{}:
		return fmt.Errorf("%s: that run was cut short, so no limit can be judged; run it again", path)
	case limits.MaxMissed != nil && r.BudgetMS == 0:
		return fmt.Errorf("%s: a limit on missed frames needs a budget, and that run had none", path)
	}
	r.Judge(baseline, limits)
	if err := r.WriteDiff(dir); err != nil {
		return err
	}
	return cmp.Or(r.WriteDiffText(out), announce(dir, out), gateError(r))
}

func checkMeasured(r *report.Report, path string) error {
	if r.Cost == nil {
		return fmt.Errorf("%s: that run was cut short before its cost was measured; record it again", path)
	}
	return nil
}

func checkComparable(baseline, r *report.Report) error {
	var list []string
	for _, d := range r.Mismatches(baseline) {
		list = append(list, d.String())
	}
	if len(list) > 0 {
		return fmt.Errorf("%w: %s; record a new one, or compare with no limit on regression", ErrIncomparable, strings.Join(list, "; "))
	}
	return nil
}

func pageIn(dir string) string { return filepath.Join(dir, "report.html") }

func announce(dir string, out io.Writer) error {
	_, err := fmt.Fprintln(out, "Report:", pageIn(dir))
	return err
}

func gateError(r *report.Report) error {
	switch r.Gate {
	case report.Failed:
		return errors.New(strings.Join(r.Failures, "; "))
	case report.TooNoisy:
		return fmt.Errorf("%w: %s. %s", ErrTooNoisy, strings.Join(r.Doubts, "; "), r.Advice())
	}
	return nil
}
