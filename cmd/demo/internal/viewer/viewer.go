// Package viewer is the interactive side of demo view: what keys do, the panels, and files that
// reload. It knows no windowing library.
package viewer

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/keel/keel/cmd/demo/internal/rig"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/base/clock"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Window is what the viewer asks of the window that it is in.
type Window interface {
	Size() (width, height int)
	RefreshHz() int
	SetTitle(string)
	SetFullScreen(bool)
	GrabPointer(bool)
}

// Options are what a viewer starts with.
type Options struct {
	// Config makes the renderer, at the window's size.
	Config engine.Config
	// Files are where Content, Config.Grade, Keys and some of Config.Settings came from.
	Files Files
	// Preset is what a stage's settings change, and Sets are the valid NAME=VALUE of the flags, which no file holds yet.
	Preset settings.Settings
	Sets   []string
	*playback.Content
	// Load reads a scene as Content was read. It is called from other goroutines.
	Load func(Files) (*playback.Content, error)
	// Camera is the first view, unless Follow gives it to the scene's sequence.
	Camera scene.Camera
	Follow bool
	// Time is where animations and the sequence start.
	Time time.Duration
	Keys *keymap.Map
	// Buttons are the names that a file of keys may use.
	Buttons []string
	// CostFile keeps the measured costs of settings between runs. Empty means nowhere.
	CostFile string
	// Out gets what the user asks to have printed, and Log a copy of each message in the window.
	Out, Log io.Writer
}

// Viewer shows a scene in a window. Its owner passes on the window's events, and calls Frame.
type Viewer struct {
	Options
	window   Window
	renderer *engine.Renderer
	err      error // What ends the viewer.
	quit     bool

	rig              rig.Rig
	cameraIndex      int
	fullScreen       bool
	presentation     engine.Presentation
	reshaped, hidden bool
	wantsScreenshot  bool
	lastFrame        time.Time

	playback transport
	input    input
	pacer    pacer
	reloads  reloads
	overlay  overlay
	menu     menu
	costs    costs
	look     look
}

// New makes the renderer, and starts watching the files.
func New(window Window, o Options) (*Viewer, error) {
	v := &Viewer{Options: o, window: window, rig: newRig(o.World, o.Camera), reshaped: true}
	if width, height := window.Size(); min(width, height) > 0 {
		v.Config.Width, v.Config.Height = width, height
	}
	v.Config.Outputs, v.Config.View = engine.SDR, cmp.Or(v.Config.View, "final") // Screenshots need SDR on any display.
	err := v.startContent(o.Content)
	if err != nil {
		return nil, err
	}
	if o.Follow {
		v.follow()
	}
	if v.renderer, err = engine.New(v.Config); err != nil {
		return nil, err
	}
	v.input.pressed, v.menu = map[string][]keymap.Action{}, newMenu()
	v.look.saved = v.Config.Settings
	v.look.staged, _ = v.readLook()
	v.costs.read(o.CostFile)
	v.watchFiles()
	v.retitle()
	v.say("%s on %s: %s for help, %s for settings", o.World.Name, v.renderer.Device().Name, v.key(keymap.Help), v.key(keymap.Menu))
	return v, nil
}

// Close frees everything, and returns what went wrong, if that is why the viewer ended.
func (v *Viewer) Close() error {
	v.costs.stop()
	v.reloads.close()
	return cmp.Or(v.err, v.renderer.Close())
}

// Quit ends the viewer.
func (v *Viewer) Quit() { v.quit = true }

// Running reports whether Frame should be called again.
func (v *Viewer) Running() bool { return !v.quit && v.err == nil }

// Reshape tells the viewer that the window's size or monitor may have changed.
func (v *Viewer) Reshape() { v.reshaped = true }

// Wait returns when the next frame is due. Events that are gathered after it are the freshest.
func (v *Viewer) Wait() {
	if v.hidden || v.costs.measuring() {
		const idle = 50 * time.Millisecond
		time.Sleep(idle)
	} else {
		time.Sleep(v.pacer.delay(clock.Now()))
	}
}

// Frame moves the world on and draws it. When nothing else is happening, it allocates nothing.
func (v *Viewer) Frame() {
	const longestStep = 250 * time.Millisecond // After a hitch, the camera does not leap.
	now := clock.Now()
	elapsed := min(now.Sub(v.lastFrame), longestStep)
	v.lastFrame = now
	if !v.Running() || v.awaitCosts() {
		return
	}
	if v.reshaped {
		v.reshape()
	}
	v.pollFiles()
	v.fly(elapsed)
	v.play(elapsed)
	if v.wantsScreenshot && !v.hidden {
		v.screenshot(elapsed)
	}
	v.updateOverlay(now)
	v.draw(elapsed)
	v.startMeasuring()
}

func (v *Viewer) draw(elapsed time.Duration) {
	stats, err := v.renderer.Render(v.World, v.rig.Camera, elapsed)
	if v.hidden {
		return
	}
	v.rig.Cut = false
	v.err = cmp.Or(v.err, v.settleScene(err))
	if stats.Frame == 0 { // It may have been skipped, and then nothing else would hold the loop back.
		time.Sleep(time.Millisecond)
	}
}

func (v *Viewer) reshape() {
	width, height := v.window.Size()
	v.reshaped, v.hidden = false, min(width, height) == 0
	if v.accepted(v.renderer.Resize(width, height)) && !v.hidden {
		v.Config.Width, v.Config.Height = width, height
	}
	v.apply(v.Config.Settings) // The monitor may have another refresh rate.
}

// apply makes settings the current ones, or says why it cannot.
func (v *Viewer) apply(s settings.Settings) bool {
	if err := s.Validate(); err != nil {
		v.say("%v", err)
		return false
	}
	if !v.accepted(v.renderer.SetSettings(s)) {
		return false
	}
	pace := newPacer(s.BudgetMS, v.window.RefreshHz(), v.renderer.Display().Sync)
	pace.due = v.pacer.due
	v.Config.Settings, v.pacer, v.overlay.stale = s, pace, true
	return true
}

// accepted shows the renderer's refusal of a change, after which it goes on as it was. Under
// validation, the refusal may be a complaint, and so ends the viewer.
func (v *Viewer) accepted(err error) bool {
	if err != nil && v.Config.Validate {
		v.err = cmp.Or(v.err, err)
	} else if err != nil {
		v.say("%v", err)
	}
	return err == nil
}

func (v *Viewer) retitle() {
	v.window.SetTitle(fmt.Sprintf("%s - Keel", v.World.Name))
}
