package report

import (
	"math"
	"slices"
)

// These are the pictures within the page's tables. All their places are in percent of a cell's width.

// A lane is the passes of one queue, laid out over the mean frame.
type lane struct {
	Queue string
	Bars  []bar
}

type bar struct {
	Pass
	Left, Width float64
	FullWidthMS float64
}

// Lanes leaves out the passes that never ran.
func (v view) Lanes() (lanes []lane) {
	endMS := math.SmallestNonzeroFloat32
	for _, p := range v.Passes {
		endMS = max(endMS, p.StartMS+p.MS)
	}
	for _, p := range v.Passes {
		if p.MS <= 0 {
			continue
		}
		i := slices.IndexFunc(lanes, func(l lane) bool { return l.Queue == p.Queue })
		if i < 0 {
			i, lanes = len(lanes), append(lanes, lane{Queue: p.Queue})
		}
		b := bar{Pass: p, Left: tenths(99.8 * p.StartMS / endMS), Width: max(tenths(99.8*p.MS/endMS), 0.2)}
		if v.Cost != nil {
			b.FullWidthMS = v.Cost.pass(p.Name).MS
		}
		lanes[i].Bars = append(lanes[i].Bars, b)
	}
	return lanes
}

type memoryBar struct {
	Name  string
	Bytes uint64
	Width float64
}

func (v view) MemoryBars() []memoryBar {
	m := &v.Memory
	bars := []memoryBar{
		{Name: "Vulkan, in all", Bytes: m.Device},
		{Name: "Transient targets", Bytes: m.Transient},
		{Name: "The same, if none were aliased", Bytes: m.Unaliased},
		{Name: "Go heap", Bytes: m.GoHeap},
	}
	for i := range bars {
		bars[i].Width = tenths(100 * float64(bars[i].Bytes) / float64(max(m.Device, m.Unaliased, m.GoHeap, 1)))
	}
	return bars
}

// An errorBar shows a change, its interval and its limit, with no change in the middle.
type errorBar struct {
	Change
	Tone                  string
	At, From, To, LimitAt float64
}

// TotalBars are in shares of each figure, and PassBars in milliseconds.
func (v view) TotalBars() []errorBar {
	return errorBars(v.Comparison.Totals(), func(c Change) float64 { return c.Baseline })
}

func (v view) PassBars() []errorBar {
	return errorBars(v.Comparison.Passes(), func(Change) float64 { return 1 })
}

func errorBars(changes []Change, unit func(Change) float64) (bars []errorBar) {
	offset := func(c Change, value float64) float64 { return (value - c.Baseline) / max(unit(c), 1e-6) }
	reach := 1e-3
	for _, c := range changes {
		if reach = max(reach, math.Abs(offset(c, c.Now))); c.High > 0 {
			reach = max(reach, -offset(c, c.Low), offset(c, c.High))
		}
	}
	if len(changes) > 0 && changes[0].Limit > 0 {
		reach = max(reach, offset(changes[0], changes[0].Limit))
	}
	for _, c := range changes {
		place := func(value float64) float64 { return tenths(50 + 46*offset(c, value)/reach) }
		bars = append(bars, errorBar{c, c.tone(), place(c.Now), place(c.Low), place(c.High), place(c.Limit)})
	}
	return bars
}
