package viewer

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/render/hud"
)

type panel uint8

const (
	noPanel panel = iota
	helpPanel
	menuPanel
)

const messageTime = 4 * time.Second

// overlay is all that the viewer draws over the image. It is laid out only when it changes.
type overlay struct {
	hud.Canvas
	list    engine.UIList
	stale   bool
	panel   panel
	targets []target
	// The page of help that is shown, and how many the window needs.
	page, pages int
	message     string
	expires     time.Time // Zero until a frame has shown the message.
}

func (o *overlay) toggle(p panel) {
	if o.panel == p {
		p = noPanel
	}
	o.panel, o.page = p, 0
}

// turnHelp opens help, or goes to its next page, or closes it after the last.
func (o *overlay) turnHelp() {
	if o.panel == helpPanel && o.page+1 < o.pages {
		o.page++
	} else {
		o.toggle(helpPanel)
	}
}

func (o *overlay) show(message string) { o.message, o.expires, o.stale = message, time.Time{}, true }

// say shows a message for a moment, and logs it.
func (v *Viewer) say(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	v.log(message)
	v.overlay.show(message)
}

func (v *Viewer) log(message string) { fmt.Fprintln(v.Log, strings.Join(strings.Fields(message), " ")) }

func (v *Viewer) updateOverlay(now time.Time) {
	o := &v.overlay
	if o.message != "" && !o.expires.IsZero() && now.After(o.expires) {
		o.show("")
	}
	if !o.stale {
		return
	}
	if o.stale = false; o.expires.IsZero() {
		o.expires = now.Add(messageTime)
	}
	size := o.Reset(v.Config.Width, v.Config.Height)
	o.targets = o.targets[:0]
	free := image.Rectangle{Max: size}.Inset(margin)
	if v.Config.Settings.HUD && size.X > 2*hud.Width {
		free.Min.X += hud.Width
	}
	if err := v.reloads.problem(); err != nil {
		heading := fmt.Sprintf("Not loaded; the last good one stays. Save it again, or %s to dismiss.", v.key(keymap.Close))
		free.Max.Y = o.banner(free, problemColor, heading, err.Error())
	}
	switch {
	case o.panel == helpPanel:
		v.drawHelp(free)
	case o.panel == menuPanel:
		const messageRoom, roomyHeight = lineHeight + padding + margin, 400
		area := free
		if area.Dy() >= roomyHeight {
			area.Max.Y -= messageRoom
		}
		v.drawMenu(area)
	case v.calibrating():
		free.Max.Y = v.drawCalibration(free)
	}
	if o.message != "" {
		o.banner(free, headingColor, "", o.message)
	}
	v.accepted(v.renderer.SetUI(o.triangles()))
}

// banner draws a box of text at the bottom left of an area, and returns the y at which the area now ends.
func (o *overlay) banner(area image.Rectangle, accent rgba, heading, text string) int {
	const stripe, mostColumns = 3, 110
	columns := min((area.Dx()-2*padding)/charWidth, mostColumns)
	headings := wrap(heading, columns, 2)
	lines := slices.Concat(headings, wrap(text, columns, 6))
	box := image.Rect(area.Min.X, area.Max.Y-len(lines)*lineHeight-padding, area.Min.X, area.Max.Y)
	for _, line := range lines {
		box.Max.X = max(box.Max.X, box.Min.X+hud.TextWidth(line)+2*padding)
	}
	o.Fill(box, panelColor)
	o.Fill(image.Rect(box.Min.X, box.Min.Y, box.Min.X+stripe, box.Max.Y), accent)
	for i, line := range lines {
		tint := textColor
		if i < len(headings) {
			tint = accent
		}
		o.Text(box.Min.X+padding, box.Min.Y+padding/2+i*lineHeight, line, tint)
	}
	return box.Min.Y - margin
}

func (v *Viewer) drawCalibration(area image.Rectangle) int {
	s, d := &v.Config.Settings, v.renderer.Display()
	heading := fmt.Sprintf("Peak %v nits (%s, %s), and paper white %v nits (%s, %s)",
		s.PeakNits, v.key(keymap.PeakDown), v.key(keymap.PeakUp), s.PaperWhiteNits, v.key(keymap.WhiteDown), v.key(keymap.WhiteUp))
	advice := fmt.Sprintf("%s closes the pattern, and prints both as flags.", v.key(keymap.Close))
	if d.Signal == "sRGB" {
		advice = "The window is in SDR, so this pattern says nothing about the display."
	}
	return v.overlay.banner(area, keyColor, heading, advice)
}
