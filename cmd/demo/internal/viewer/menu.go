package viewer

import (
	"fmt"
	"image"
	"strconv"

	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/app/settingcost"
	"github.com/keel/keel/settings"
)

// menu is the list of settings.
type menu struct {
	rows            []settings.Info
	selected, first int // first is the topmost row on screen.
}

func (v *Viewer) doInMenu(a keymap.Action) {
	m := &v.menu
	switch row := m.rows[m.selected]; a {
	case keymap.MenuUp:
		m.selected = (m.selected + len(m.rows) - 1) % len(m.rows)
	case keymap.MenuDown:
		m.selected = (m.selected + 1) % len(m.rows)
	case keymap.MenuLess:
		v.step(row.Name, -1)
	case keymap.MenuMore:
		v.step(row.Name, 1)
	case keymap.MenuReset:
		v.set(row.Name, row.Default)
	case keymap.Measure:
		if row.Cheapest == "" {
			v.say("%s has no cost to measure", row.Name)
			return
		}
		v.costs.asked = []string{row.Name}
		v.say("measuring %s, with the picture paused; %s stops", row.Name, v.key(keymap.Close))
	case keymap.MeasureAll:
		v.costs.asked = []string{}
		v.say("measuring every setting, with the picture paused; %s stops", v.key(keymap.Close))
	}
}

// The menu's columns, from its left edge. The figures end at theirs.
const (
	valueColumn  = 24 * charWidth
	gpuColumn    = 46 * charWidth
	cpuColumn    = 55 * charWidth
	memoryColumn = 62 * charWidth
)

// drawMenu draws at the right of an area, opposite the HUD.
func (v *Viewer) drawMenu(area image.Rectangle) {
	const gap, headLines, footLines = 6, 1, 6
	c, m, known := &v.overlay.Canvas, &v.menu, v.costs.known[v.conditions()]
	const frame = (headLines+footLines)*lineHeight + 4*gap + 2*padding
	shown := min(max((area.Dy()-frame)/lineHeight, 1), len(m.rows))
	m.first = min(max(m.first, m.selected-shown+1), m.selected, len(m.rows)-shown)

	box := image.Rect(0, 0, memoryColumn+2*padding, shown*lineHeight+frame)
	box = box.Add(image.Pt(max(area.Max.X-box.Dx(), 0), area.Min.Y))
	c.Fill(box, panelColor)
	x, y := box.Min.X+padding, box.Min.Y+padding
	rule := func() {
		c.Fill(image.Rect(x, y+gap, x+memoryColumn, y+gap+1), ruleColor)
		y += 2 * gap
	}
	c.Text(x, y, "Settings", headingColor)
	c.TextRight(x+gpuColumn, y, "GPU ms", labelColor)
	c.TextRight(x+cpuColumn, y, "CPU ms", labelColor)
	c.TextRight(x+memoryColumn, y, "MiB", labelColor)
	y += lineHeight
	rule()
	if list := shown * lineHeight; shown < len(m.rows) {
		c.Fill(image.Rect(box.Max.X-5, y+list*m.first/len(m.rows), box.Max.X-2, y+list*(m.first+shown)/len(m.rows)), faintColor)
	}
	for i := m.first; i < m.first+shown; i++ {
		if i == m.selected {
			c.Fill(image.Rect(x-gap, y, x+memoryColumn+gap, y+lineHeight), selectedColor)
		}
		v.drawMenuRow(x, y, m.rows[i], known)
		y += lineHeight
	}
	rule()
	v.drawMenuFoot(x, y, m.rows[m.selected], known)
}

func (v *Viewer) drawMenuRow(x, y int, row settings.Info, known map[string]settingcost.Cost) {
	c := &v.overlay.Canvas
	value, _ := v.Config.Settings.Get(row.Name)
	tint := textColor
	if value != row.Default {
		tint = keyColor
	}
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		value = strconv.FormatFloat(number, 'g', 5, 64)
	}
	c.Text(x, y, row.Name, textColor)
	c.Text(x+valueColumn, y, value, tint)
	cost, ok := known[row.Name]
	if !ok {
		if row.Cheapest != "" {
			c.TextRight(x+gpuColumn, y, "?", faintColor)
		}
		return
	}
	for column, e := range [...]settingcost.Estimate{cost.GPUMS, cost.CPUMS} {
		text, tint := fmt.Sprintf("%+.2f", e.Mean), costColor
		if !e.Clear() {
			text, tint = "("+text+")", labelColor
		}
		c.TextRight(x+gpuColumn+column*(cpuColumn-gpuColumn), y, text, tint)
	}
	c.TextRight(x+memoryColumn, y, cost.MemoryMiB(), labelColor)
}

// drawMenuFoot explains the selected setting and its cost, and the keys.
func (v *Viewer) drawMenuFoot(x, y int, row settings.Info, known map[string]settingcost.Cost) {
	c := &v.overlay.Canvas
	paragraph := func(text string, tint rgba) {
		const lines = 2
		for i, line := range wrap(text, memoryColumn/charWidth, lines) {
			c.Text(x, y+i*lineHeight, line, tint)
		}
		y += lines * lineHeight
	}
	paragraph(row.Help, textColor)
	switch cost, ok := known[row.Name]; {
	case ok:
		paragraph(fmt.Sprintf("From %s to %s at %dx%d: %+.2f ms on the GPU, give or take %.2f. Brackets mean within the noise.",
			row.Cheapest, row.Costliest, v.Config.Width, v.Config.Height, cost.GPUMS.Mean, cost.GPUMS.Noise), labelColor)
	case row.Cheapest != "":
		paragraph(fmt.Sprintf("Its cost from %s to %s has not been measured for this scene, size and device.", row.Cheapest, row.Costliest), labelColor)
	default:
		paragraph("It takes "+row.Range+".", labelColor)
	}
	hint := func(x, y int, label string, actions ...keymap.Action) int {
		for _, a := range actions {
			x = c.Text(x, y, v.key(a)+" ", keyColor)
		}
		return c.Text(x, y, label+"   ", labelColor)
	}
	hint(hint(hint(x, y, "choose", keymap.MenuUp, keymap.MenuDown), y, "change", keymap.MenuLess, keymap.MenuMore), y, "default", keymap.MenuReset)
	y += lineHeight
	hint(hint(hint(x, y, "measure", keymap.Measure), y, "measure all", keymap.MeasureAll), y, "close", keymap.Close)
}
