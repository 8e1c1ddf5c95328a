package viewer

import (
	"cmp"
	"image"
	"strings"

	"github.com/keel/keel/internal/app/keymap"
)

// helpColumns are the groups of actions that help shows. The menu and calibration show their own keys.
var helpColumns = [][]struct {
	heading     string
	first, last keymap.Action
}{
	{{"Camera", keymap.Forward, keymap.PrintCamera}, {"Display", keymap.HDR, keymap.FullScreen}},
	{{"Picture", keymap.NextView, keymap.Scopes}, {"Time", keymap.Pause, keymap.Later}, {"Viewer", keymap.Help, keymap.Quit}},
}

// drawHelp lists the keys as they are bound, in the middle of an area.
func (v *Viewer) drawHelp(area image.Rectangle) {
	const (
		keyWidth    = 14 * charWidth
		columnWidth = keyWidth + 27*charWidth
		rows        = 29
	)
	c := &v.overlay.Canvas
	size := image.Pt(len(helpColumns)*columnWidth+2*padding, rows*lineHeight+2*padding)
	corner := area.Min.Add(area.Size().Sub(size).Div(2))
	corner = image.Pt(max(min(corner.X, area.Max.X-size.X), 0), max(corner.Y, 0))
	c.Fill(image.Rectangle{corner, corner.Add(size)}, panelColor)
	var x, y int
	for i, groups := range helpColumns {
		x, y = corner.X+padding+i*columnWidth, corner.Y+padding
		for _, group := range groups {
			c.Text(x, y, group.heading, headingColor)
			for a := group.first; a <= group.last; a++ {
				y += lineHeight
				buttons := cmp.Or(strings.Join(v.Keys.Buttons(a), " "), "(none)")
				c.Text(x, y, wrap(buttons, keyWidth/charWidth-1, 1)[0], keyColor)
				c.Text(x+keyWidth, y, a.Help(), textColor)
			}
			y += 2 * lineHeight
		}
	}
	const files = "Drop a model, a stage, a panorama or a .cube on the window. Files reload when they are saved. demo view --print-keys shows how to change keys."
	for i, line := range wrap(files, columnWidth/charWidth-1, 5) {
		c.Text(x, y+i*lineHeight, line, labelColor)
	}
}
