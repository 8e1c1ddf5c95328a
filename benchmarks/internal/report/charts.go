package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/keel/keel/internal/app/workload"
)

// plotWidth is in the units of the SVG, which are about pixels.
const plotWidth = 1000

// A chart is ready for the template of the same name. Y runs down from the top of the plot.
type chart struct {
	Title, Unit    string
	Height         float64
	Frames         int // Along the X axis, or 0 if that has percentiles.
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
	Whole string // What Label was shortened from.
}

type band struct {
	X, Width float64
	Phase    string
}

// A line has a column and a value in each point, which hover.js reads back. Its transform places them.
type line struct{ Class, Name, Points, Transform string }

// newChart spans at least low to high, and ends on round numbers.
func newChart(title string, height, low, high float64) *chart {
	step := roundStep((high - low) * 50 / height)
	c := &chart{Title: title, Height: height, low: step * math.Floor(low/step), high: step * math.Ceil(high/step)}
	for i := range int((c.high-c.low)/step+0.5) + 1 {
		value := c.low + step*float64(i)
		c.YTicks = append(c.YTicks, mark{At: c.y(value), Label: fmt.Sprintf("%.6g", value)})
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

// plot adds a line from edge to edge, unless the curve is empty.
func (c *chart) plot(class, name string, curve Curve) {
	var points strings.Builder
	for i, most := range curve.Most {
		if i < len(curve.Least) && curve.Least[i] != most {
			fmt.Fprintf(&points, "%d,%v ", i, curve.Least[i])
		} else if len(curve.Most) == 1 { // One point alone would not show.
			fmt.Fprintf(&points, "%d,%v ", i, most)
		}
		fmt.Fprintf(&points, "%d,%v ", i, most)
	}
	if points.Len() > 0 {
		across, up := plotWidth/float64(len(curve.Most)), c.Height/(c.high-c.low)
		c.Lines = append(c.Lines, line{class, name, points.String(), fmt.Sprintf("matrix(%g 0 0 %g %g %g)", across, -up, across/2, up*c.high)})
	}
}

// baselineCurves are empty if there are none.
func (v view) baselineCurves() Curves {
	if was := v.Baseline(); was != nil {
		return was.Curves
	}
	return Curves{}
}

// millisecondsChart has room for the budget too, unless that would flatten the lines.
func (v view) millisecondsChart(title string, height float64, curves ...Curve) *chart {
	mostMS := max(highest(curves...), 0.01)
	showsBudget := v.BudgetMS > 0 && v.BudgetMS < 4*mostMS
	if showsBudget {
		mostMS = max(mostMS, v.BudgetMS)
	}
	c := newChart(title, height, 0, 1.1*mostMS)
	if c.Unit = "ms"; showsBudget {
		c.Budget = &mark{At: c.y(v.BudgetMS), Label: fmt.Sprintf("%.1f", v.BudgetMS)}
	}
	return c
}

func (v view) TimeChart() *chart {
	own, was := &v.Curves, v.baselineCurves().GPUMS
	c := v.millisecondsChart("Frame time in milliseconds, by frame", 280, own.FullWidthMS, own.GPUMS, own.CPUMS, own.UpdateMS, was)
	c.plot("baseline", "GPU in the baseline", was)
	if v.LeastScale < 1 {
		c.plot("full", "GPU at full width, estimated", own.FullWidthMS)
	}
	c.plot("update", "Scene update", own.UpdateMS)
	c.plot("cpu", "CPU", own.CPUMS)
	c.plot("gpu", "GPU", own.GPUMS)
	v.markTimeline(c)
	c.Named = true

	var missed strings.Builder
	for _, column := range own.Missed {
		fmt.Fprintf(&missed, "M%v,1v7", tenths(plotWidth*(float64(column)+0.5)/float64(max(len(own.GPUMS.Most), 1))))
	}
	c.Missed = missed.String()
	return c
}

func (v view) ScaleChart() *chart {
	least := v.LeastScale
	if v.Baseline() != nil {
		least = min(least, v.Comparison.baseline.LeastScale)
	}
	c := newChart("Scale, by frame", 130, min(max(least, 0), 0.75), 1)
	c.plot("baseline", "In the baseline", v.baselineCurves().Scale)
	c.plot("scale", "Scale", v.Curves.Scale)
	v.markTimeline(c)
	return c
}

// ShedChart is nil if nothing was, in either run.
func (v view) ShedChart() *chart {
	was := v.baselineCurves().Shed
	if highest(v.Curves.Shed, was) == 0 {
		return nil
	}
	c := newChart("Work shed, by frame", 100, 0, 1)
	c.plot("baseline", "In the baseline", was)
	c.plot("full", "Shed", v.Curves.Shed)
	v.markTimeline(c)
	return c
}

// OccludedChart is nil if nothing ever was.
func (v view) OccludedChart() *chart {
	if v.MostOccluded == 0 {
		return nil
	}
	was := v.baselineCurves().Occluded
	c := newChart("Occluded instances, by frame", 130, 0, max(1.05*highest(v.Curves.Occluded, was), 3))
	c.plot("baseline", "In the baseline", was)
	c.plot("scale", "Occluded", v.Curves.Occluded)
	v.markTimeline(c)
	return c
}

func (v view) markTimeline(c *chart) {
	c.Frames = max(v.Frames, 1)
	x := func(frame int) float64 { return tenths(plotWidth * float64(frame) / float64(c.Frames)) }
	step := int(roundStep(max(float64(c.Frames)/10, 1)))
	for frame := 0; frame <= c.Frames; frame += step {
		c.XTicks = append(c.XTicks, mark{At: x(frame), Label: fmt.Sprint(frame)})
	}
	spans := v.Curves.Spans
	for i, span := range spans {
		if i == 0 || span.Cut || span.Shot != spans[i-1].Shot {
			c.Shots = append(c.Shots, mark{At: x(span.Frame), Whole: v.Shot(span.Shot).Name})
		}
		end := c.Frames
		if i+1 < len(spans) {
			end = spans[i+1].Frame
		}
		if span.Phase != workload.Calm.String() {
			c.Spikes = append(c.Spikes, band{x(span.Frame), tenths(x(end) - x(span.Frame)), span.Phase})
		}
	}
	fitLabels(c.Shots)
}

// fitLabels shortens each to the room before the next mark.
func fitLabels(marks []mark) {
	const letterWidth = 7
	end := float64(plotWidth + 40)
	for i := len(marks) - 1; i >= 0; i-- {
		m := &marks[i]
		m.Label, end = fmt.Sprintf("%.*s", min(max(int(end-m.At)/letterWidth-1, 0), plotWidth), m.Whole), m.At
	}
}

func (v view) PercentileChart() *chart {
	own, was := &v.Curves, v.baselineCurves().SortedGPUMS
	c := v.millisecondsChart("Frame time in milliseconds, by percentile", 200, own.SortedGPUMS, own.SortedCPUMS, was)
	c.plot("baseline", "GPU in the baseline", was)
	c.plot("cpu", "CPU", own.SortedCPUMS)
	c.plot("gpu", "GPU", own.SortedGPUMS)
	for _, percent := range []float64{0, 25, 50, 75, 90, 95, 100} {
		c.XTicks = append(c.XTicks, mark{At: plotWidth * percent / 100, Label: fmt.Sprint(percent, "%")})
	}
	return c
}
