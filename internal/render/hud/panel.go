package hud

import (
	"image"
	"image/color"
)

// The layout, in texels of the font.
const (
	inset   = 8 // From the corner of the output.
	padding = 8
	gap     = 6
	line    = GlyphHeight

	barWidth    = 2 // Of one frame in a graph.
	timeHeight  = 60
	scaleHeight = 28

	left  = inset + padding
	right = left + historyFrames*barWidth

	timesTop    = inset + padding
	scaleTop    = timesTop + 2*line + timeHeight + 2*gap
	occludedTop = scaleTop + line + scaleHeight + 2*gap
	passesTop   = occludedTop + line + scaleHeight + 2*gap

	passNameLength = 12
)

// Width is how far the panel reaches from the left of the output, in texels of the font.
const Width = right + padding

var (
	panelColor    = color.NRGBA{18, 20, 25, 255}
	wellColor     = color.NRGBA{31, 35, 43, 255}
	textColor     = color.NRGBA{232, 235, 240, 255}
	labelColor    = color.NRGBA{152, 161, 176, 255}
	gpuColor      = color.NRGBA{78, 184, 134, 255}
	gpuFill       = color.NRGBA{38, 88, 70, 255}
	cpuColor      = color.NRGBA{240, 200, 110, 255}
	missedColor   = color.NRGBA{244, 82, 82, 255}
	scaleColor    = color.NRGBA{104, 170, 250, 255}
	scaleFill     = color.NRGBA{42, 66, 101, 255}
	occludedColor = color.NRGBA{240, 150, 90, 255}
	occludedFill  = color.NRGBA{96, 62, 42, 255}
	asyncColor    = color.NRGBA{184, 146, 250, 255}
)

// drawPanel returns the area that it covers.
func (h *HUD) drawPanel() image.Rectangle {
	c, rows := &h.canvas, min(len(h.groups), maxGroups)
	top := passesTop
	if h.latest.Signal != "" {
		top += line + gap
	}
	panel := image.Rect(inset, inset, Width, top+(rows+1)*line+padding)
	c.Fill(panel, panelColor)
	h.drawTimes(timesTop)
	h.drawScale(scaleTop)
	h.drawOccluded(occludedTop)
	if f := &h.latest; f.Signal != "" {
		c.Text(c.Text(left, passesTop, "display ", labelColor), passesTop, f.Signal, textColor)
		c.TextRight(right, passesTop, f.Sync, textColor)
	}
	h.drawPasses(top, h.groups[:rows])
	return panel
}

func (h *HUD) drawTimes(y int) {
	c, f := &h.canvas, &h.latest
	reading := func(x, y int, label string, ms float32, tint color.NRGBA) {
		x = c.Text(x, y, label, tint) + 6*GlyphWidth
		tint = textColor
		if f.BudgetMS > 0 && ms > f.BudgetMS {
			tint = missedColor
		}
		c.number(x, y, ms, 2, tint)
		c.Text(x, y, " ms", labelColor)
	}
	reading(left, y, "GPU", f.GPUMS, gpuColor)
	reading(right-12*GlyphWidth, y, "CPU", f.CPUMS, cpuColor)

	graph := h.drawWell(y, timeHeight)
	missed := h.drawTimeGraph(graph)

	y = graph.Max.Y + gap/2
	if f.BudgetMS == 0 {
		c.Text(left, y, "no budget", labelColor)
		return
	}
	reading(left, y, "budget", f.BudgetMS, labelColor)
	switch {
	case f.Overloaded:
		c.TextRight(right, y, "OVERLOADED", missedColor)
	case missed > 0:
		c.number(c.TextRight(right, y, " missed", missedColor), y, float32(missed), 0, missedColor)
	default:
		c.TextRight(right, y, "0 missed", labelColor)
	}
}

// drawTimeGraph returns how many of the frames in it were missed.
func (h *HUD) drawTimeGraph(graph image.Rectangle) (missed int) {
	c := &h.canvas
	// A budget pins the axis, so that one hitch does not flatten the rest.
	topMS := h.latest.BudgetMS * 4 / 3
	if topMS == 0 {
		for _, p := range h.history {
			topMS = max(topMS, 1.1*p.gpuMS, 1.1*p.cpuMS)
		}
	}
	heightOf := func(ms float32) int { return graph.Max.Y - length(ms, topMS, graph.Dy()) }

	for n, p := range h.recent {
		x, edge, fill := graph.Max.X-n*barWidth, gpuColor, gpuFill
		if p.missed {
			edge, fill = missedColor, missedColor
			missed++
		}
		h.drawColumn(graph, n, heightOf(p.gpuMS), edge, fill)
		if y := heightOf(p.cpuMS); p.cpuMS > 0 {
			c.Fill(image.Rect(x-barWidth, y, x, y+1), cpuColor)
		}
	}
	if y := heightOf(h.latest.BudgetMS); h.latest.BudgetMS > 0 {
		c.Fill(image.Rect(graph.Min.X, y-1, graph.Max.X, y), textColor)
	}
	return missed
}

func (h *HUD) drawScale(y int) {
	c, f := &h.canvas, &h.latest
	x := c.Text(left, y, "scale", scaleColor) + 4*GlyphWidth
	c.number(x, y, 100*f.Scale, 0, textColor)
	c.Text(x, y, "%", labelColor)
	if f.Shed > 0 {
		c.number(c.TextRight(right, y, "% shed", cpuColor), y, 100*f.Shed, 0, cpuColor)
	} else {
		x = c.number(right, y, float32(max(f.SceneHeight, 0)), 0, textColor)
		c.number(c.TextRight(x, y, " x ", labelColor), y, float32(max(f.SceneWidth, 0)), 0, textColor)
	}

	graph := h.drawWell(y, scaleHeight)
	for n, p := range h.recent {
		h.drawColumn(graph, n, graph.Max.Y-length(p.scale, 1, graph.Dy()), scaleColor, scaleFill)
	}
}

// drawOccluded plots the count against its recent peak, so that a dip at a cut stands out.
func (h *HUD) drawOccluded(y int) {
	c, f := &h.canvas, &h.latest
	c.Text(left, y, "occluded", occludedColor)
	x := c.count(right, y, f.Instances, textColor)
	c.count(c.TextRight(x, y, " of ", labelColor), y, f.Occluded, textColor)

	graph := h.drawWell(y, scaleHeight)
	var most float32
	for _, p := range h.history {
		most = max(most, p.occluded)
	}
	for n, p := range h.recent {
		if p.occluded > 0 {
			h.drawColumn(graph, n, graph.Max.Y-length(p.occluded, most, graph.Dy()), occludedColor, occludedFill)
		}
	}
}

// drawWell draws the ground of a graph under the heading at y, and returns it.
func (h *HUD) drawWell(y, height int) image.Rectangle {
	graph := image.Rect(left, 0, right, height).Add(image.Pt(0, y+line+gap/2))
	h.canvas.Fill(graph, wellColor)
	return graph
}

// drawColumn fills a graph up to y for the frame n before the latest.
func (h *HUD) drawColumn(graph image.Rectangle, n, y int, edge, fill color.NRGBA) {
	x := graph.Max.X - n*barWidth
	h.canvas.Fill(image.Rect(x-barWidth, y, x, graph.Max.Y), fill)
	h.canvas.Fill(image.Rect(x-barWidth, y, x, min(y+1, graph.Max.Y)), edge)
}

func (h *HUD) drawPasses(y int, groups []group) {
	const (
		barLeft  = left + (passNameLength+1)*GlyphWidth
		barRight = right - 6*GlyphWidth
	)
	c := &h.canvas
	c.Text(left, y, "pass", labelColor)
	c.TextRight(right, y, "ms", labelColor)
	var longestMS float32
	anyAsync := false
	for _, g := range groups {
		longestMS, anyAsync = max(longestMS, g.ms), anyAsync || g.async
	}
	if anyAsync {
		c.Text(barLeft, y, "* async", asyncColor)
	}
	for _, g := range groups {
		y += line
		x := c.Text(left, y, g.name[:min(len(g.name), passNameLength)], textColor)
		color := gpuColor
		if g.async {
			color = asyncColor
			c.Text(x, y, "*", color)
		}
		c.Fill(image.Rect(barLeft, y+4, barRight, y+12), wellColor)
		c.Fill(image.Rect(barLeft, y+4, barLeft+length(g.ms, longestMS, barRight-barLeft), y+12), color)
		c.number(right, y, g.ms, 2, textColor)
	}
}

// length maps 0..most to 0..units. Anything above zero shows.
func length(value, most float32, units int) int {
	if value <= 0 {
		return 0
	}
	return max(1, int(min(value/most, 1)*float32(units)+0.5))
}
