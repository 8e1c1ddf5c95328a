package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/keel/keel/internal/app/workload"
)

// plotWidth is in the units of the SVG, which are about pixels.
const plotWidth = 1000

// A chart is ready for the template of the same name. Y runs down from the top of the plot.
type chart struct {
	Title          string
	Height         float64
	XTicks, YTicks []mark
	Budget         *mark
	Shots          []mark
	Spikes         []band
	Named          bool // Whether shots and spikes are labelled.
	Lines          []line
	Missed         string // A path of strokes along the top.

	low, high float64
}

type mark struct {
	At    float64
	Label string
}

type band struct {
	X, Width float64
	Phase    workload.Phase
}

type line struct{ Class, Path string }

// newChart spans at least low to high, and ends on round numbers.
func newChart(title string, height, low, high float64) *chart {
	step := roundStep((high - low) * 50 / height)
	c := &chart{Title: title, Height: height, low: step * math.Floor(low/step), high: step * math.Ceil(high/step)}
	for i := range int((c.high-c.low)/step+0.5) + 1 {
		value := c.low + step*float64(i)
		c.YTicks = append(c.YTicks, mark{c.y(value), fmt.Sprintf("%.6g", value)})
	}
	return c
}

// roundStep returns the next of 1, 2, 5, 10, 20 and so on.
func roundStep(least float64) float64 {
	decade := math.Pow(10, math.Floor(math.Log10(least)))
	for _, step := range []float64{1, 2, 5} {
		if step*decade >= least {
			return step * decade
		}
	}
	return 10 * decade
}

func (c *chart) y(value float64) float64 {
	return tenths(c.Height * (c.high - value) / (c.high - c.low))
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

// plot adds a line through values, from edge to edge. Where several fall in one column, it
// visits the least and the most: so the path has a bounded length, and keeps every spike.
func (c *chart) plot(class string, values []float64) {
	var path strings.Builder
	columns := min(len(values), plotWidth)
	for i := range columns {
		column := values[i*len(values)/columns : (i+1)*len(values)/columns]
		first, second := slices.Min(column), slices.Max(column)
		if slices.Index(column, second) < slices.Index(column, first) {
			first, second = second, first
		}
		x := tenths(plotWidth * (float64(i) + 0.5) / float64(columns))
		fmt.Fprintf(&path, " %v,%v", x, c.y(first))
		if second != first || columns == 1 {
			fmt.Fprintf(&path, " %v,%v", x, c.y(second))
		}
	}
	c.Lines = append(c.Lines, line{class, "M" + path.String()})
}

// millisecondsChart has room for the budget too, unless that would flatten the lines.
func (r *Report) millisecondsChart(title string, height, mostMS float64) *chart {
	showsBudget := r.BudgetMS > 0 && r.BudgetMS < 4*mostMS
	if showsBudget {
		mostMS = max(mostMS, r.BudgetMS)
	}
	c := newChart(title, height, 0, 1.1*cmp.Or(mostMS, 1))
	if showsBudget {
		c.Budget = &mark{c.y(r.BudgetMS), fmt.Sprintf("%.1f", r.BudgetMS)}
	}
	return c
}

func (r *Report) timeChart() *chart {
	full := Series(r.Rows, (*Row).fullWidthMS)
	c := r.millisecondsChart("Frame time in milliseconds, by frame", 280, max(slices.Max(full), r.GPUMS.Max, r.CPUMS.Max))
	if r.LeastScale < 1 {
		c.plot("full", full)
	}
	c.plot("cpu", Series(r.Rows, func(f *Row) float64 { return f.CPUMS }))
	c.plot("gpu", Series(r.Rows, func(f *Row) float64 { return f.GPUMS }))
	r.markTimeline(c)
	c.Named = true

	var missed strings.Builder
	last := -1
	for i := range r.Rows {
		if x := int(r.x(float64(i) + 0.5)); x != last && r.Rows[i].missed(r.BudgetMS) {
			fmt.Fprintf(&missed, "M%d,1v7", x)
			last = x
		}
	}
	c.Missed = missed.String()
	return c
}

func (r *Report) scaleChart() *chart {
	c := newChart("Scale, by frame", 130, min(r.LeastScale, 0.75), 1)
	c.plot("scale", Series(r.Rows, func(f *Row) float64 { return f.Scale }))
	r.markTimeline(c)
	return c
}

// occludedChart is nil if nothing ever was.
func (r *Report) occludedChart() *chart {
	if r.MostOccluded == 0 {
		return nil
	}
	c := newChart("Occluded instances, by frame", 130, 0, max(1.05*float64(r.MostOccluded), 3))
	c.plot("scale", Series(r.Rows, func(f *Row) float64 { return float64(f.Occluded) }))
	r.markTimeline(c)
	return c
}

func (r *Report) x(frame float64) float64 { return tenths(plotWidth * frame / float64(len(r.Rows))) }

func (r *Report) markTimeline(c *chart) {
	step := int(roundStep(max(float64(len(r.Rows))/10, 1)))
	for frame := 0; frame <= len(r.Rows); frame += step {
		c.XTicks = append(c.XTicks, mark{r.x(float64(frame)), fmt.Sprint(frame)})
	}
	for i := range r.Rows {
		f, x := &r.Rows[i], r.x(float64(i))
		if i == 0 || f.Cut || f.Shot != r.Rows[i-1].Shot {
			c.Shots = append(c.Shots, mark{x, r.Workload.Shots[f.Shot].Name})
		}
		if f.Phase == workload.Calm {
			continue
		}
		if i == 0 || r.Rows[i-1].Phase != f.Phase {
			c.Spikes = append(c.Spikes, band{X: x, Phase: f.Phase})
		}
		spike := &c.Spikes[len(c.Spikes)-1]
		spike.Width = tenths(r.x(float64(i+1)) - spike.X)
	}
	fitLabels(c.Shots)
}

// fitLabels shortens each to the room before the next mark.
func fitLabels(marks []mark) {
	const letterWidth = 7
	end := float64(plotWidth + 40)
	for i := len(marks) - 1; i >= 0; i-- {
		m := &marks[i]
		m.Label, end = fmt.Sprintf("%.*s", max(int(end-m.At)/letterWidth-1, 0), m.Label), m.At
	}
}

func (r *Report) percentileChart() *chart {
	c := r.millisecondsChart("Frame time in milliseconds, by percentile", 200, max(r.GPUMS.Max, r.CPUMS.Max))
	c.plot("cpu", slices.Sorted(slices.Values(Series(r.Rows, func(f *Row) float64 { return f.CPUMS }))))
	c.plot("gpu", slices.Sorted(slices.Values(Series(r.Rows, func(f *Row) float64 { return f.GPUMS }))))
	for _, percent := range []float64{0, 25, 50, 75, 90, 95, 100} {
		c.XTicks = append(c.XTicks, mark{plotWidth * percent / 100, fmt.Sprint(percent, "%")})
	}
	return c
}

// A lane is the passes of one queue, laid out in percent of the mean frame.
type lane struct {
	Queue string
	Bars  []bar
}

type bar struct {
	Pass
	Left, Width float64
	FullWidthMS float64
}

func (r *Report) lanes() (lanes []lane) {
	endMS := math.SmallestNonzeroFloat32
	for _, p := range r.Passes {
		endMS = max(endMS, p.StartMS+p.MS)
	}
	for _, p := range r.Passes {
		i := slices.IndexFunc(lanes, func(l lane) bool { return l.Queue == p.Queue })
		if i < 0 {
			i, lanes = len(lanes), append(lanes, lane{Queue: p.Queue})
		}
		b := bar{Pass: p, Left: tenths(99.8 * p.StartMS / endMS), Width: max(tenths(99.8*p.MS/endMS), 0.2)}
		if r.Cost != nil {
			b.FullWidthMS = r.Cost.passMS(p.Name)
		}
		lanes[i].Bars = append(lanes[i].Bars, b)
	}
	return lanes
}
