package viewer

import (
	"slices"
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/settings"
)

const (
	radiansPerScreen = 3   // Of a drag over the window's height.
	flySpeed         = 0.7 // In distances to the target each second.
	hurryFactor      = 4
	dividerReach     = 16 // In pixels.
)

// input is the state of the buttons and the pointer.
type input struct {
	pressed map[string][]keymap.Action // What each button that is down began.
	held    [keymap.Count]int
	tapped  [keymap.Count]bool // Pressed since the last frame, which may be longer ago than a tap lasts.
	pointer mgl32.Vec2
	jumps   bool        // Whether the pointer's next position may not follow from its last.
	drag    func(x int) // What a slider that is held does.
}

// Press tells the viewer that a key or a mouse button went down.
func (v *Viewer) Press(button string) {
	if v.Release(button); button == clickButton && v.click() {
		return
	}
	actions := v.Keys.Actions(button, v.layers()...)
	if slices.Contains(actions, keymap.Divider) && len(actions) > 1 {
		onDivider := v.onDivider() // A shared button moves either the divider or the camera.
		actions = slices.DeleteFunc(actions, func(a keymap.Action) bool { return (a == keymap.Divider) != onDivider })
	}
	v.input.pressed[button] = actions
	for _, a := range actions {
		v.hold(a, 1)
		v.input.tapped[a] = true
		v.do(a)
	}
}

// Repeat tells the viewer that a key has stayed down.
func (v *Viewer) Repeat(button string) {
	for _, a := range v.input.pressed[button] {
		if slices.Contains(repeating, a) {
			v.do(a)
		}
	}
}

var repeating = []keymap.Action{
	keymap.ZoomIn, keymap.ZoomOut, keymap.Earlier, keymap.Later, keymap.Darker, keymap.Brighter, keymap.FewerStops, keymap.MoreStops,
	keymap.MenuUp, keymap.MenuDown, keymap.MenuGroupUp, keymap.MenuGroupDown, keymap.MenuLess, keymap.MenuMore,
	keymap.PeakUp, keymap.PeakDown, keymap.WhiteUp, keymap.WhiteDown,
}

// Release tells the viewer that a key or a mouse button came up.
func (v *Viewer) Release(button string) {
	for _, a := range v.input.pressed[button] {
		v.hold(a, -1)
	}
	if delete(v.input.pressed, button); button == clickButton {
		v.input.drag = nil
	}
}

func (v *Viewer) hold(a keymap.Action, change int) {
	if v.input.held[a] += change; a == keymap.Look {
		v.window.GrabPointer(v.input.held[a] > 0)
		v.input.jumps = true
	}
}

// Point tells the viewer where the pointer is, in pixels.
func (v *Viewer) Point(x, y float32) {
	in := &v.input
	moved := mgl32.Vec2{x, y}.Sub(in.pointer).Mul(1 / float32(v.Config.Height))
	in.pointer = mgl32.Vec2{x, y}
	switch turn := moved.Mul(radiansPerScreen); {
	case in.drag != nil:
		in.drag(v.pointerOnCanvas().X)
	case in.jumps:
		in.jumps = false
	case in.held[keymap.Divider] > 0 && v.Config.Settings.Preview == settings.SplitPreview:
		s := v.Config.Settings
		s.PreviewSplit = mgl32.Clamp(x/float32(v.Config.Width), 0, 1)
		v.apply(s)
	case in.held[keymap.Look] > 0:
		v.rig.Look(turn.Elem())
	case in.held[keymap.Orbit] > 0:
		v.rig.Orbit(turn.Elem())
	case in.held[keymap.Pan] > 0:
		v.rig.Pan(moved.Elem())
	}
}

func (v *Viewer) onDivider() bool {
	s := &v.Config.Settings
	return s.Preview == settings.SplitPreview && mgl32.Abs(v.input.pointer.X()-s.PreviewSplit*float32(v.Config.Width)) <= dividerReach
}

// layers lists those whose keys apply, the uppermost first.
func (v *Viewer) layers() []keymap.Layer {
	switch {
	case v.overlay.panel == menuPanel:
		return []keymap.Layer{keymap.InMenu, keymap.InPanel, keymap.Always}
	case v.calibrating():
		return []keymap.Layer{keymap.InCalibration, keymap.InPanel, keymap.Always}
	case v.overlay.panel == helpPanel || v.reloads.problem() != nil:
		return []keymap.Layer{keymap.InPanel, keymap.Always}
	}
	return []keymap.Layer{keymap.Always}
}

func (v *Viewer) fly(elapsed time.Duration) {
	in := &v.input
	down := func(a keymap.Action) float32 {
		if in.held[a] > 0 || in.tapped[a] {
			return 1
		}
		return 0
	}
	way := mgl32.Vec3{down(keymap.Right) - down(keymap.Left), down(keymap.Rise) - down(keymap.Sink), down(keymap.Forward) - down(keymap.Back)}
	if way != (mgl32.Vec3{}) {
		speed := flySpeed * (1 + (hurryFactor-1)*down(keymap.Hurry))
		v.rig.Fly(way.Normalize().Mul(speed * float32(elapsed.Seconds())).Elem())
	}
	clear(in.tapped[:])
}

// key names the first button of an action, for a message.
func (v *Viewer) key(a keymap.Action) string {
	if buttons := v.Keys.Buttons(a); len(buttons) > 0 {
		return buttons[0]
	}
	return "(no key for " + strconv.Quote(a.String()) + ")"
}
