package viewer

import (
	"image"
	"slices"

	"github.com/keel/keel/internal/render/hud"
)

// clickButton works the panels while the pointer is over one, whatever else it is bound to.
const clickButton = "mouse-left"

// A target is a part of a panel that takes clicks. One that takes drags hears of each move too.
type target struct {
	bounds image.Rectangle
	act    func(x int)
	drags  bool
}

// onPress adds a target to the panel that is being drawn, over those before it.
func (v *Viewer) onPress(bounds image.Rectangle, act func()) {
	v.overlay.targets = append(v.overlay.targets, target{bounds, func(int) { act() }, false})
}

func (v *Viewer) onDrag(bounds image.Rectangle, act func(x int)) {
	v.overlay.targets = append(v.overlay.targets, target{bounds, act, true})
}

// pointerOnCanvas is in texels of the font.
func (v *Viewer) pointerOnCanvas() image.Point {
	return image.Pt(int(v.input.pointer.X()), int(v.input.pointer.Y())).Div(hud.Zoom(v.Config.Width, v.Config.Height))
}

// click reports whether the pointer was over a panel.
func (v *Viewer) click() bool {
	at := v.pointerOnCanvas()
	for _, t := range slices.Backward(v.overlay.targets) {
		if v.overlay.panel == noPanel || !at.In(t.bounds) {
			continue
		}
		if v.costs.measuring() {
			return true // The window stands still, and would not show it.
		}
		if t.act(at.X); t.drags {
			v.input.drag = t.act
		}
		v.overlay.stale = true
		return true
	}
	return false
}
