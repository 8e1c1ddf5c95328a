package report

import (
	"path/filepath"

	"github.com/keel/keel/internal/base/atomicfile"
)

// A view is a report as its page and its Markdown show it.
type view struct {
	*Report
	// Diff says that it is about the comparison, and not about the run.
	Diff bool
}

func (v view) files(dir string) []atomicfile.File {
	return []atomicfile.File{
		{Path: filepath.Join(dir, "report.html"), Fill: v.writePage},
		{Path: filepath.Join(dir, "report.md"), Fill: v.writeMarkdown},
	}
}

func (v view) Headline() string {
	if v.Diff {
		return v.ChangeHeadline()
	}
	return v.Verdict()
}

// Shot returns one of the workload's, or an empty one for an index that a damaged file has.
func (v view) Shot(index int) Shot {
	if index < 0 || index >= len(v.Workload.Shots) {
		return Shot{}
	}
	return v.Workload.Shots[index]
}

// Baseline returns the pacing of the run that this is compared with, or nil if there is none to show.
func (v view) Baseline() *Pacing {
	if v.Comparison == nil {
		return nil
	}
	return v.Comparison.baseline.Pacing
}

// ShotChange returns that of a shot's median GPU time, or "" if the baseline has no such shot.
func (v view) ShotChange(now ShotSummary) string {
	if was := v.Baseline(); was != nil && now.Shot >= 0 && now.Shot < len(was.Shots) && (view{Report: v.Comparison.baseline}).Shot(now.Shot).Name == v.Shot(now.Shot).Name {
		return Change{Baseline: was.Shots[now.Shot].GPUMS.P50, Now: now.GPUMS.P50}.Percent()
	}
	return ""
}
