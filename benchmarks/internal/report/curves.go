package report

import (
	"math"
	"slices"

	"github.com/keel/keel/internal/app/workload"
)

// mostColumns bounds the size of a report, however long its run.
const mostColumns = 1000

// Curves are what the charts draw, kept so that a report.json can be drawn again, or under another run.
type Curves struct {
	GPUMS       Curve `json:"gpu_ms"`
	FullWidthMS Curve `json:"full_width_ms"`
	CPUMS       Curve `json:"cpu_ms"`
	UpdateMS    Curve `json:"update_ms"`
	Scale       Curve `json:"scale"`
	Shed        Curve `json:"shed"`
	Occluded    Curve `json:"occluded"`
	// SortedGPUMS and SortedCPUMS run from the fastest frame to the slowest.
	SortedGPUMS Curve `json:"sorted_gpu_ms"`
	SortedCPUMS Curve `json:"sorted_cpu_ms"`
	// Missed lists the columns in which a frame missed the budget.
	Missed []int  `json:"missed,omitempty"`
	Spans  []Span `json:"spans"`
}

// A Curve has a column for each frame, or for each equal share of them in a long run. With the most
// and the least of each, it keeps every spike. Least is nil where it would equal Most.
type Curve struct {
	Most  []float64 `json:"most"`
	Least []float64 `json:"least,omitempty"`
}

// A Span starts where the shot or the phase changes, or at a cut.
type Span struct {
	Frame int    `json:"frame"`
	Shot  int    `json:"shot"`
	Phase string `json:"phase"`
	Cut   bool   `json:"cut,omitempty"`
}

func curvesOf(rows []Row, budgetMS float64) Curves {
	curve := func(of func(*Row) float64) Curve { return curveOf(Series(rows, of)) }
	sorted := func(of func(*Row) float64) Curve {
		return Curve{Most: curveOf(slices.Sorted(slices.Values(Series(rows, of)))).Most}
	}
	c := Curves{
		GPUMS: curve(gpuMS), FullWidthMS: curve((*Row).fullWidthMS), CPUMS: curve(cpuMS), SortedGPUMS: sorted(gpuMS), SortedCPUMS: sorted(cpuMS),
		UpdateMS: curve(func(f *Row) float64 { return f.UpdateMS }),
		Scale:    curve(func(f *Row) float64 { return f.Scale }),
		Shed:     curve(func(f *Row) float64 { return f.Shed }),
		Occluded: curve(func(f *Row) float64 { return float64(f.Occluded) }),
	}
	for i, column := range columnsOf(rows) {
		if slices.ContainsFunc(column, func(f Row) bool { return f.missed(budgetMS) }) {
			c.Missed = append(c.Missed, i)
		}
	}
	var last workload.Moment
	for i := range rows {
		if f := &rows[i]; i == 0 || f.Cut || f.Shot != last.Shot || f.Phase != last.Phase {
			c.Spans, last = append(c.Spans, Span{i, f.Shot, f.Phase.String(), f.Cut}), f.Moment
		}
	}
	return c
}

func columnsOf[T any](values []T) [][]T {
	columns := make([][]T, min(len(values), mostColumns))
	for i := range columns {
		columns[i] = values[i*len(values)/len(columns) : (i+1)*len(values)/len(columns)]
	}
	return columns
}

func curveOf(values []float64) (c Curve) {
	round := func(x float64) float64 { return math.Round(1000*x) / 1000 }
	for _, column := range columnsOf(values) {
		c.Most, c.Least = append(c.Most, round(slices.Max(column))), append(c.Least, round(slices.Min(column)))
	}
	if slices.Equal(c.Most, c.Least) {
		c.Least = nil
	}
	return c
}

// highest is 0 for curves with no columns.
func highest(curves ...Curve) (most float64) {
	for _, c := range curves {
		for _, x := range c.Most {
			most = max(most, x)
		}
	}
	return most
}
