package keymap

// Action is something that a key or a mouse button does.
type Action uint8

// The actions, in the order that help lists them.
const (
	Forward Action = iota
	Back
	Left
	Right
	Rise
	Sink
	Hurry
	Look
	Orbit
	Pan
	ZoomIn
	ZoomOut
	NextCamera
	FrameScene
	PrintCamera

	Pause
	Sequence
	Earlier
	Later

	NextView
	NextToneMap
	Darker
	Brighter
	NextPreview
	Divider
	FewerStops
	MoreStops
	Scopes

	HDR
	Calibrate
	NextSync
	NextPace
	FullScreen

	Help
	Menu
	HUD
	Screenshot
	SaveLook
	Reload
	Quit

	Close

	MenuUp
	MenuDown
	MenuGroupUp
	MenuGroupDown
	MenuLess
	MenuMore
	MenuReset
	Measure
	MeasureAll

	PeakUp
	PeakDown
	WhiteUp
	WhiteDown

	// Count is the number of actions.
	Count
)

// Layer is a state of the viewer in which actions apply. A key may do one thing in each.
type Layer uint8

// The layers.
const (
	Always Layer = iota
	InPanel
	InMenu
	InCalibration
)

var actions = [Count]struct {
	name, keys, help string
	layer            Layer
}{
	Forward:     {"forward", "w", "fly forward", Always},
	Back:        {"back", "s", "fly back", Always},
	Left:        {"left", "a", "fly left", Always},
	Right:       {"right", "d", "fly right", Always},
	Rise:        {"rise", "e", "fly up", Always},
	Sink:        {"sink", "q", "fly down", Always},
	Hurry:       {"hurry", "left-shift", "hold to fly faster", Always},
	Look:        {"look", "mouse-right", "drag to look around", Always},
	Orbit:       {"orbit", "mouse-left", "drag to orbit", Always},
	Pan:         {"pan", "mouse-middle", "drag to pan", Always},
	ZoomIn:      {"zoom-in", "wheel-up", "closer, and slower", Always},
	ZoomOut:     {"zoom-out", "wheel-down", "further, and faster", Always},
	NextCamera:  {"camera", "c", "the scene's next camera", Always},
	FrameScene:  {"frame", "f", "see the whole scene", Always},
	PrintCamera: {"print-camera", "i", "print it as --camera", Always},

	Pause:    {"pause", "space", "pause animations", Always},
	Sequence: {"sequence", "g", "follow the sequence", Always},
	Earlier:  {"earlier", ",", "half a second earlier", Always},
	Later:    {"later", ".", "half a second later", Always},

	NextView:    {"view", "v", "next G-buffer view", Always},
	NextToneMap: {"tonemap", "t", "next tone mapper", Always},
	Darker:      {"darker", "-", "half a stop darker", Always},
	Brighter:    {"brighter", "=", "half a stop brighter", Always},
	NextPreview: {"preview", "p", "next HDR preview", Always},
	Divider:     {"divider", "mouse-left", "drag the split's divider", Always},
	FewerStops:  {"fewer-stops", "[", "sweep towards shadows", Always},
	MoreStops:   {"more-stops", "]", "sweep towards highlights", Always},
	Scopes:      {"scopes", "o", "waveform and histogram", Always},

	HDR:        {"hdr", "h", "switch SDR and HDR", Always},
	Calibrate:  {"calibrate", "k", "calibrate an HDR display", Always},
	NextSync:   {"sync", "y", "vsync, mailbox, unlocked", Always},
	NextPace:   {"pace", "r", "30 fps, 60 fps, no limit", Always},
	FullScreen: {"full-screen", "f11", "full screen", Always},

	Help:       {"help", "f1", "this help", Always},
	Menu:       {"menu", "tab", "settings and their costs", Always},
	HUD:        {"hud", "f3", "frame and pass times", Always},
	Screenshot: {"screenshot", "f12", "save a screenshot", Always},
	SaveLook:   {"save-look", "f2", "save the look", Always},
	Reload:     {"reload", "f5", "load the files again", Always},
	Quit:       {"quit", "escape", "quit", Always},

	Close: {"close", "escape", "close what is open", InPanel},

	MenuUp:        {"menu-up", "up wheel-up", "the setting above", InMenu},
	MenuDown:      {"menu-down", "down wheel-down", "the setting below", InMenu},
	MenuGroupUp:   {"menu-group-up", "page-up", "the group above", InMenu},
	MenuGroupDown: {"menu-group-down", "page-down", "the group below", InMenu},
	MenuLess:      {"menu-less", "left", "the value before", InMenu},
	MenuMore:      {"menu-more", "right", "the value after", InMenu},
	MenuReset:     {"menu-reset", "backspace", "the default value", InMenu},
	Measure:       {"measure", "enter", "measure this setting's cost", InMenu},
	MeasureAll:    {"measure-all", "m", "measure every setting's cost", InMenu},

	PeakUp:    {"peak-up", "up", "raise the peak", InCalibration},
	PeakDown:  {"peak-down", "down", "lower the peak", InCalibration},
	WhiteUp:   {"white-up", "right", "raise paper white", InCalibration},
	WhiteDown: {"white-down", "left", "lower paper white", InCalibration},
}

// yielding are the actions whose default keys give way to a file's, which may have been written before there were such actions.
var yielding = []Action{SaveLook, MenuGroupUp, MenuGroupDown}

// String returns the action's name in a file.
func (a Action) String() string { return actions[a].name }

// Help says in a few words what the action does.
func (a Action) Help() string { return actions[a].help }
