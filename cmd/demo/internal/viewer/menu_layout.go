package viewer

import (
	"fmt"
	"image"
	"slices"
	"strconv"

	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/app/settingcost"
	"github.com/keel/keel/internal/app/settingrange"
	"github.com/keel/keel/internal/render/hud"
)

// The widths of the menu's columns, in characters.
const (
	nameWidth, arrowWidth, valueWidth = 30, 2, 15
	controlWidth                      = valueWidth + 2*arrowWidth
	costWidth                         = 8
)

var costHeadings = [...]string{"GPU ms", "CPU ms", "MiB"}

// menuLayout draws the menu from the top down. In a narrow window it leaves out costs and shortens
// names, and in a low one it leaves out the explanations.
type menuLayout struct {
	*Viewer
	*hud.Canvas
	known          map[string]settingcost.Cost
	x, y           int
	columns, costs int // How many characters and how many costs fit.
}

// A menuLine is a row, or the heading of the group that starts at one.
type menuLine struct {
	row     int
	heading bool
}

const ruleHeight = 8

// drawMenu draws at the right of an area, opposite the HUD.
func (v *Viewer) drawMenu(area image.Rectangle) {
	const widest, fewestLines = nameWidth + controlWidth + len(costHeadings)*costWidth, 8
	l := menuLayout{Viewer: v, Canvas: &v.overlay.Canvas, known: v.costs.known[v.conditions()]}
	l.columns = min(max((area.Dx()-2*padding)/charWidth, controlWidth+1), widest)
	l.costs = max(l.columns-nameWidth-controlWidth, 0) / costWidth
	box := area
	if l.columns == widest {
		box.Min.X = box.Max.X - widest*charWidth - 2*padding
	} else {
		box.Min.X, box.Max.X = box.Min.X-margin, box.Max.X+margin
	}

	const chrome = lineHeight + 2*ruleHeight + padding
	free, buttons := (area.Dy()-chrome)/lineHeight, l.buttons()
	buttons = buttons[:min(max(free-fewestLines, 1), len(buttons))]
	explained := min(max(free-len(buttons)-fewestLines, 0), 5)
	lines, longest := v.menu.lines()
	shown := min(max(free-len(buttons)-explained, 1), longest)
	box.Max.Y = box.Min.Y + chrome + (shown+explained+len(buttons))*lineHeight

	l.Fill(box, panelColor)
	l.onPress(box, func() {})
	l.x, l.y = (box.Min.X+box.Max.X-l.columns*charWidth)/2, box.Min.Y+padding/2
	l.Text(l.x, l.y, "Settings", headingColor)
	for i, heading := range costHeadings[:l.costs] {
		l.TextRight(l.costEdge(i), l.y, heading, labelColor)
	}
	l.y += lineHeight
	l.rule()
	l.list(lines, shown, box.Max.X)
	l.rule()
	l.explain(explained)
	for _, line := range buttons {
		x := l.x
		for _, b := range line {
			end := l.Text(l.Text(x, l.y, b.keys, keyColor), l.y, b.label, labelColor)
			l.onPress(image.Rect(x, l.y, end, l.y+lineHeight), func() { v.do(b.action) })
			x = end + 2*charWidth
		}
		l.y += lineHeight
	}
}

// lines also returns how many there are when the largest group is open.
func (m *menu) lines() (lines []menuLine, longest int) {
	sizes := map[string]int{}
	for i, r := range m.rows {
		if m.startsGroup(i) {
			lines = append(lines, menuLine{i, true})
		}
		if r.Group == m.rows[m.selected].Group {
			lines = append(lines, menuLine{i, false})
		}
		sizes[r.Group]++
		longest = max(longest, sizes[r.Group])
	}
	return lines, len(sizes) + longest
}

func (l *menuLayout) right() int         { return l.x + l.columns*charWidth }
func (l *menuLayout) costEdge(i int) int { return l.right() - (l.costs-1-i)*costWidth*charWidth }

func (l *menuLayout) rule() {
	l.Fill(image.Rect(l.x, l.y+ruleHeight/2, l.right(), l.y+ruleHeight/2+1), ruleColor)
	l.y += ruleHeight
}

// list scrolls as little as shows the open group, or else the selected row.
func (l *menuLayout) list(lines []menuLine, shown, edge int) {
	m := &l.menu
	heading, selected := slices.IndexFunc(lines, func(line menuLine) bool { return !line.heading })-1, slices.Index(lines, menuLine{m.selected, false})
	end := selected + 1
	for end < len(lines) && !lines[end].heading {
		end++
	}
	m.first = min(max(m.first, min(heading, end-shown)), max(heading, end-shown))
	m.first = max(min(m.first, selected-1, len(lines)-shown), selected-shown+1, 0)

	bottom := l.y + shown*lineHeight
	if height := shown * lineHeight; shown < len(lines) {
		l.Fill(image.Rect(edge-5, l.y+height*m.first/len(lines), edge-2, l.y+height*(m.first+shown)/len(lines)), faintColor)
	}
	for _, line := range lines[m.first:min(m.first+shown, len(lines))] {
		band := image.Rect(l.x-padding/2, l.y, l.right()+padding/2, l.y+lineHeight)
		l.onPress(band, func() { m.selected = line.row })
		if line.heading {
			l.heading(m.rows[line.row].Group)
		} else {
			if line.row == m.selected {
				l.Fill(band, selectedColor)
			}
			l.setting(line.row)
		}
		l.y += lineHeight
	}
	l.y = bottom
}

func (l *menuLayout) heading(group string) {
	mark, changed := "+ ", 0
	if group == l.menu.rows[l.menu.selected].Group {
		mark = "- "
	}
	for _, r := range l.menu.rows {
		if value, _ := l.Config.Settings.Get(r.Name); r.Group == group && r.channel == 0 && value != r.Default {
			changed++
		}
	}
	if end := l.Text(l.x, l.y, mark+group, headingColor); changed > 0 {
		l.Text(end+charWidth, l.y, strconv.Itoa(changed), keyColor)
	}
}

func (l *menuLayout) setting(index int) {
	r, room := l.menu.rows[index], l.columns-controlWidth-l.costs*costWidth
	whole, _ := l.Config.Settings.Get(r.Name)
	name, value, usual, tint := "  "+r.Name, whole, r.Default, textColor
	if r.channel > 0 {
		name, value, usual = [...]string{"    red", "    green", "    blue"}[r.channel-1], r.part(whole), r.part(r.Default)
	}
	if value != usual {
		tint = keyColor
	}
	if x, err := strconv.ParseFloat(value, 64); err == nil {
		value = strconv.FormatFloat(x, 'g', 5, 64)
	}
	l.Text(l.x, l.y, shortened(name, room), textColor)

	x := l.x + room*charWidth
	field := image.Rect(x+arrowWidth*charWidth, l.y, x+(arrowWidth+valueWidth)*charWidth, l.y+lineHeight)
	bar := image.Rect(field.Min.X, field.Min.Y+1, field.Max.X, field.Max.Y-1)
	l.Fill(bar, fieldColor)
	if settingrange.Of(r.Info).HasEnds() {
		bar.Max.X = bar.Min.X + int(sliderShare(r.Info, r.part(whole))*float64(bar.Dx()))
		l.Fill(bar, sliderColor)
		l.onDrag(field, func(x int) { l.menu.selected = index; l.slide(r, field, x) })
	} else {
		l.onPress(field, func() { l.menu.selected = index; l.cycle(r.Name) })
	}
	value = shortened(value, valueWidth)
	l.Text(field.Min.X+(field.Dx()-hud.TextWidth(value))/2, l.y, value, tint)
	arrow := func(x int, text string, a keymap.Action) {
		l.Text(x+charWidth/2, l.y, text, labelColor)
		l.onPress(image.Rect(x, l.y, x+arrowWidth*charWidth, l.y+lineHeight), func() { l.menu.selected = index; l.doInMenu(a) })
	}
	arrow(x, "<", keymap.MenuLess)
	arrow(field.Max.X, ">", keymap.MenuMore)
	l.cost(r)
}

func (l *menuLayout) cost(r row) {
	cost, ok := l.known[r.Name]
	if !ok {
		if r.Cheapest != "" && l.costs > 0 {
			l.TextRight(l.costEdge(0), l.y, "?", faintColor)
		}
		return
	}
	for i, e := range []settingcost.Estimate{cost.GPUMS, cost.CPUMS}[:min(l.costs, 2)] {
		text, tint := fmt.Sprintf("%+.2f", e.Mean), costColor
		if !e.Clear() {
			text, tint = "("+text+")", labelColor
		}
		l.TextRight(l.costEdge(i), l.y, text, tint)
	}
	if l.costs > 2 {
		l.TextRight(l.costEdge(2), l.y, cost.MemoryMiB(), labelColor)
	}
}

// explain says what the selected setting does and costs, in so many lines.
func (l *menuLayout) explain(lines int) {
	r, bottom := l.menu.rows[l.menu.selected], l.y+lines*lineHeight
	paragraph := func(text string, tint rgba) {
		for _, line := range wrap(text, l.columns, (bottom-l.y)/lineHeight) {
			l.Text(l.x, l.y, line, tint)
			l.y += lineHeight
		}
	}
	paragraph(r.Help, textColor)
	switch cost, ok := l.known[r.Name]; {
	case ok:
		paragraph(fmt.Sprintf("From %s to %s at %dx%d: %+.2f ms on the GPU, give or take %.2f. Brackets mean within the noise.",
			r.Cheapest, r.Costliest, l.Config.Width, l.Config.Height, cost.GPUMS.Mean, cost.GPUMS.Noise), labelColor)
	case r.Cheapest != "":
		paragraph(fmt.Sprintf("Its cost from %s to %s has not been measured for this scene, size and device.", r.Cheapest, r.Costliest), labelColor)
	default:
		paragraph("It takes "+r.Range+".", labelColor)
	}
	l.y = bottom
}

// A button is a key's hint, which a click also works.
type button struct {
	action      keymap.Action
	keys, label string
}

// buttons breaks them into lines, with the most needed first.
func (l *menuLayout) buttons() (lines [][]button) {
	used := l.columns
	for _, b := range []button{
		{action: keymap.Close, label: "close"}, {action: keymap.SaveLook, label: "save"}, {action: keymap.MenuReset, label: "default"},
		{action: keymap.MenuGroupDown, label: "next group"}, {action: keymap.Measure, label: "measure"}, {action: keymap.MeasureAll, label: "measure all"},
	} {
		if keys := l.Keys.Buttons(b.action); len(keys) > 0 {
			b.keys = keys[0] + " "
		}
		width := len(b.keys) + len(b.label)
		if used+width > l.columns {
			lines, used = append(lines, nil), 0
		}
		lines[len(lines)-1], used = append(lines[len(lines)-1], b), used+width+2
	}
	return lines
}
