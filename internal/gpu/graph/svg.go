package graph

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// The drawing's measures, in pixels. Each step has one column in all three of its charts.
const (
	svgLeft      = 290
	svgColumn    = 84
	svgLane      = 64
	svgRow       = 20
	svgHeapChart = 320
)

var (
	queueColors    = [...]string{"#2f6fb3", "#c26a12"}
	resourceColors = [...]string{"#8fc1e8", "#a5d6a0", "#f3c178", "#d5aee4", "#f2a6a0", "#8ed8d0", "#d9d47e"}
)

type drawing struct {
	*Plan
	bytes.Buffer
	y int // Where the next chart starts.
}

// SVG draws the plan: its passes by queue with their waits, the lifetime of each resource,
// and how the transient ones share memory.
func (p *Plan) SVG() []byte {
	d := drawing{Plan: p}
	d.queues()
	d.lifetimes()
	d.heapMap()
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="11">
<defs><marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z" fill="#b3261e"/></marker></defs>
<rect width="100%%" height="100%%" fill="#fff"/>
%[3]s</svg>
`, max(column(len(p.steps)), 800)+20, d.y+20, d.Bytes())
}

func column(step int) int { return svgLeft + step*svgColumn }

func mebibytes(bytes uint64) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20)) }

func (d *drawing) text(x, y int, attributes, text string) {
	fmt.Fprintf(d, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, html.EscapeString(text))
}

func (d *drawing) box(x, y, width, height int, color string) {
	fmt.Fprintf(d, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" fill=\"%s\" stroke=\"#fff\"/>\n", x, y, width, height, color)
}

func (d *drawing) heading(text string) {
	d.text(16, d.y+34, `font-size="15" font-weight="bold"`, text)
	d.y += 48
}

func (d *drawing) queues() {
	d.heading("Passes by queue. An arrow is a semaphore wait; a dashed one is on an earlier frame.")
	const height = 38
	lane := func(q gpu.Queue) int { return d.y + int(q)*svgLane }
	for q := range gpu.Queue(gpu.MaxQueues) {
		d.box(svgLeft, lane(q), len(d.steps)*svgColumn, height, "#f3f3f3")
		d.text(16, lane(q)+23, `font-size="13"`, q.String())
	}
	for i, s := range d.steps {
		middle := column(i) + svgColumn/2
		d.box(column(i), lane(s.queue), svgColumn, height, queueColors[s.queue])
		d.text(middle, lane(s.queue)+16, `text-anchor="middle" fill="#fff" font-size="10"`, s.name)
		d.text(middle, lane(s.queue)+30, `text-anchor="middle" fill="#fff" font-size="9" opacity=".8"`, fmt.Sprintf("barriers: %d", len(s.barriers)))
		if w := s.wait; w != nil {
			edge := func(q gpu.Queue) int { return lane(q) + height*int(q.Other()) }
			fmt.Fprintf(d, "<path d=\"M%d %dL%d %d\" stroke=\"#b3261e\" stroke-width=\"1.5\" stroke-dasharray=\"%d\" marker-end=\"url(#tip)\"/>\n",
				column(w.step+1)-8, edge(s.queue.Other()), column(i)+8, edge(s.queue), 4*min(w.framesAgo, 1))
		}
	}
	d.y += svgLane + height
}

func (d *drawing) lifetimes() {
	d.heading("Lifetimes. W is a write and R is a read; a grey resource outlives the frame.")
	for r, at := range d.placements {
		if at.usage == 0 {
			continue
		}
		d.text(16, d.y+14, "", at.name)
		if at.lifetime != imported {
			d.text(svgLeft-12, d.y+14, `text-anchor="end" fill="#666"`, mebibytes(at.needs.Size))
		}
		if at.aliasable() {
			d.span(r, d.y, svgRow)
		} else {
			d.box(svgLeft, d.y, len(d.steps)*svgColumn, svgRow, "#e2e2e2")
		}
		for i, s := range d.steps {
			if mark := s.mark(r); mark != "" {
				d.text(column(i)+svgColumn/2, d.y+14, `text-anchor="middle"`, mark)
			}
		}
		d.y += svgRow
	}
}

// mark says whether a step reads a resource, writes it, or reads one part and writes another.
func (s *step) mark(resource int) (mark string) {
	if slices.ContainsFunc(s.accesses, func(a access) bool { return a.index() == resource && !a.usage.Writes() }) {
		mark = "R"
	}
	if slices.ContainsFunc(s.accesses, func(a access) bool { return a.index() == resource && a.usage.Writes() }) {
		mark += "W"
	}
	return mark
}

// span draws a transient resource from its first step to its last.
func (d *drawing) span(r, y, height int) {
	at := &d.placements[r]
	d.box(column(at.first), y, column(slices.Max(at.last[:])+1)-column(at.first), height, resourceColors[r%len(resourceColors)])
}

func (d *drawing) heapMap() {
	m := d.Memory()
	d.heading(fmt.Sprintf("Transient memory by address: %s, against %s unaliased and %s alive at once. %s more is persistent.",
		mebibytes(m.Transient), mebibytes(m.Unaliased), mebibytes(m.Peak), mebibytes(m.Persistent)))
	pixels := func(bytes uint64) int { return int(bytes * svgHeapChart / m.Transient) }
	for _, kind := range slices.Sorted(maps.Keys(d.heaps)) {
		height := pixels(d.heaps[kind].Size)
		d.box(svgLeft, d.y, len(d.steps)*svgColumn, height, "#f3f3f3")
		d.text(16, d.y+14, "", fmt.Sprintf("Memory type %d, %s", kind, mebibytes(d.heaps[kind].Size)))
		for r, at := range d.placements {
			if at.aliasable() && at.needs.Type == kind {
				top := d.y + pixels(at.offset)
				d.span(r, top, max(pixels(at.needs.Size), 2))
				if pixels(at.needs.Size) >= 12 {
					d.text(column(at.first)+4, top+11, `font-size="10"`, at.name)
				}
			}
		}
		d.y += height + 8
	}
}
