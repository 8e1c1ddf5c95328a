package viewer

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/keel/keel/internal/app/keymap"
)

// helpGroups are the actions that help shows. The menu and calibration show their own keys.
var helpGroups = []struct {
	heading     string
	first, last keymap.Action
}{
	{"Camera", keymap.Forward, keymap.PrintCamera}, {"Display", keymap.HDR, keymap.FullScreen}, {"Time", keymap.Pause, keymap.Later},
	{"Picture", keymap.NextView, keymap.Scopes}, {"Viewer", keymap.Help, keymap.Quit},
}

const helpOnFiles = "Drop a model, a stage, a panorama or a .cube on the window. Files reload when they are saved. demo view --print-keys shows how to change keys."

// helpLine is a heading, an action with its keys, or a line of text.
type helpLine struct{ heading, keys, text string }

// helpColumns lays the lines into columns of some size. It splits a group only if no column could hold it.
func (v *Viewer) helpColumns(width, height int) [][]helpLine {
	var groups [][]helpLine
	for _, group := range helpGroups {
		lines := []helpLine{{heading: group.heading}}
		for a := group.first; a <= group.last; a++ {
			lines = append(lines, helpLine{keys: cmp.Or(strings.Join(v.Keys.Buttons(a), " "), "(none)"), text: a.Help()})
		}
		groups = append(groups, lines)
	}
	files := []helpLine{{heading: "Files"}}
	for _, line := range wrap(helpOnFiles, width-1, len(helpOnFiles)) {
		files = append(files, helpLine{text: line})
	}

	var columns [][]helpLine
	for _, lines := range append(groups, files) {
		if last := len(columns) - 1; last >= 0 && len(columns[last])+1+len(lines) <= height {
			columns[last] = slices.Concat(columns[last], []helpLine{{}}, lines)
		} else {
			columns = slices.AppendSeq(columns, slices.Chunk(lines, height))
		}
	}
	return columns
}

// drawHelp lists the keys as they are bound, in the middle of an area, on as many pages as that needs.
func (v *Viewer) drawHelp(area image.Rectangle) {
	const keyWidth, widest, tallest = 13, 38, 29
	o, across := &v.overlay, max((area.Dx()-padding)/charWidth, keyWidth+1)
	width, height := min(across, widest), min(max((area.Dy()-padding)/lineHeight-1, 1), tallest)
	pages := slices.Collect(slices.Chunk(v.helpColumns(width, height), across/width))
	o.page, o.pages = min(o.page, len(pages)-1), len(pages)

	size := image.Pt(len(pages[0])*width*charWidth+padding, (height+1)*lineHeight+padding)
	box := image.Rectangle{Max: size}.Add(area.Min.Add(area.Size().Sub(size).Div(2)))
	o.Fill(box, panelColor)
	v.onPress(box, o.turnHelp)
	corner := box.Min.Add(image.Pt(padding/2, padding/2))
	for i, column := range pages[o.page] {
		for k, line := range column {
			x, y, indent := corner.X+i*width*charWidth, corner.Y+k*lineHeight, min(len(line.keys), 1)*keyWidth
			o.Text(x, y, line.heading, headingColor)
			o.Text(x, y, shortened(line.keys, keyWidth-1), keyColor)
			o.Text(x+indent*charWidth, y, shortened(line.text, width-indent), textColor)
		}
	}
	if len(pages) > 1 {
		o.Text(corner.X, corner.Y+height*lineHeight, shortened(fmt.Sprintf("Page %d of %d: %s or click", o.page+1, len(pages), v.key(keymap.Help)), across), labelColor)
	}
}
