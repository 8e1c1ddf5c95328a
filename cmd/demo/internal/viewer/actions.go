package viewer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/cmd/demo/internal/rig"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

const zoomStep = 1.15

// do does what happens once for each press. What lasts while a button is held is in fly and Point.
func (v *Viewer) do(a keymap.Action) {
	if v.costs.measuring() && a != keymap.Close && a != keymap.Quit {
		return // The window stands still, and would not show it.
	}
	v.overlay.stale = true
	switch a {
	case keymap.ZoomIn:
		v.rig.Zoom(1 / zoomStep)
	case keymap.ZoomOut:
		v.rig.Zoom(zoomStep)
	case keymap.NextCamera:
		v.showCamera(v.cameraIndex + 1)
	case keymap.FrameScene:
		v.rig = newRig(v.World, v.World.Overview(v.aspect()))
	case keymap.PrintCamera:
		v.printCamera()
	case keymap.Pause:
		v.playback.paused = !v.playback.paused
	case keymap.Sequence:
		v.resumeSequence()
	case keymap.Earlier:
		v.scrub(-scrubStep)
	case keymap.Later:
		v.scrub(scrubStep)

	case keymap.NextView:
		v.nextView()
	case keymap.NextToneMap:
		v.cycle("tonemap")
	case keymap.Darker:
		v.step(v.exposureSetting(), -1)
	case keymap.Brighter:
		v.step(v.exposureSetting(), 1)
	case keymap.NextPreview:
		v.cycle("preview", "calibration")
	case keymap.FewerStops:
		v.step("preview-stops", -1)
	case keymap.MoreStops:
		v.step("preview-stops", 1)
	case keymap.Scopes:
		v.cycle("scopes")

	case keymap.HDR:
		v.present(engine.Presentation{Sync: v.presentation.Sync, SDR: !v.presentation.SDR})
	case keymap.Calibrate:
		v.calibrate(!v.calibrating())
	case keymap.NextSync:
		v.present(engine.Presentation{Sync: (v.presentation.Sync + 1) % (engine.Unlocked + 1), SDR: v.presentation.SDR})
	case keymap.NextPace:
		v.nextPace()
	case keymap.FullScreen:
		v.fullScreen = !v.fullScreen
		v.window.SetFullScreen(v.fullScreen)

	case keymap.Help:
		v.overlay.turnHelp()
	case keymap.Menu:
		v.overlay.toggle(menuPanel)
	case keymap.HUD:
		v.cycle("hud")
	case keymap.Screenshot:
		v.wantsScreenshot = true
	case keymap.SaveLook:
		v.saveLook()
	case keymap.Reload:
		v.reload(sceneFiles | gradeFile | keysFile)
	case keymap.Quit:
		v.Quit()
	case keymap.Close:
		v.closeTopmost()

	case keymap.PeakUp:
		v.step("peak-nits", 1)
	case keymap.PeakDown:
		v.step("peak-nits", -1)
	case keymap.WhiteUp:
		v.step("paper-white-nits", 1)
	case keymap.WhiteDown:
		v.step("paper-white-nits", -1)
	default:
		v.doInMenu(a)
	}
}

func (v *Viewer) closeTopmost() {
	switch {
	case v.costs.measuring():
		v.costs.cancel()
	case v.overlay.panel != noPanel:
		v.overlay.panel = noPanel
	case v.calibrating():
		v.calibrate(false)
	default:
		v.dismissProblems()
	}
}

func (v *Viewer) aspect() float32 { return float32(v.Config.Width) / float32(v.Config.Height) }

// showCamera cuts to one of the scene's cameras, or to the whole scene if it has none.
func (v *Viewer) showCamera(index int) {
	camera := v.World.Overview(v.aspect())
	if cameras := v.World.Cameras(); len(cameras) > 0 {
		v.cameraIndex = index % len(cameras)
		camera = cameras[v.cameraIndex].Fit(v.aspect())
		v.say("camera %d of %d: %s", v.cameraIndex+1, len(cameras), camera.Name)
	}
	v.rig, v.playback.following = newRig(v.World, camera), false
}

func newRig(world *scene.Scene, c scene.Camera) rig.Rig {
	return rig.New(c, world.BoundsFrom(scene.NodeID{}, c.Origin))
}

func (v *Viewer) printCamera() {
	flag, digits := "--camera ", 6
	if vecmath.IsFar(v.rig.Position()) {
		digits = 12
	}
	for _, point := range [...]mgl32.Vec3{v.rig.Eye, v.rig.Target} {
		for _, x := range v.rig.Origin.Add(vecmath.To64(point)) {
			flag += fmt.Sprintf("%.*g,", digits, x)
		}
	}
	flag += fmt.Sprintf("%.4g", cmp.Or(v.rig.FieldOfView, 60))
	fmt.Fprintln(v.Out, flag)
	v.overlay.show(flag)
}

func (v *Viewer) nextView() {
	views := engine.Views()
	if view := views[(slices.Index(views, v.Config.View)+1)%len(views)]; v.accepted(v.renderer.SetView(view)) {
		v.Config.View = view
		v.say("view: %s", view)
	}
}

func (v *Viewer) exposureSetting() string {
	if v.Config.Settings.AutoExposure {
		return "exposure-compensation"
	}
	return "exposure"
}

func (v *Viewer) present(p engine.Presentation) {
	if !v.accepted(v.renderer.SetPresentation(p)) {
		return
	}
	d, asked := v.renderer.Display(), v.presentation
	v.presentation = p
	v.apply(v.Config.Settings) // The pace depends on the sync.
	switch {
	case p.SDR != asked.SDR && d.NoHDR != "":
		v.presentation.SDR = false
		v.say("no HDR: %s", d.NoHDR)
	case p.Sync != d.Sync:
		v.say("%s, %v: the window does not offer %v", d.Signal, d.Sync, p.Sync)
	default:
		v.say("%s, %v", d.Signal, d.Sync)
	}
}

func (v *Viewer) nextPace() {
	s := v.Config.Settings
	switch {
	case s.BudgetMS == 0:
		s.BudgetMS = 1000.0 / 30
	case s.BudgetMS > 1000.0/60:
		s.BudgetMS = 1000.0 / 60
	default:
		s.BudgetMS = 0
	}
	if !v.apply(s) {
		return
	}
	if s.BudgetMS == 0 {
		v.say("no limit on the frame rate")
	} else {
		v.say("holding %.0f fps", 1000/s.BudgetMS)
	}
}

func (v *Viewer) calibrating() bool { return v.Config.Settings.Preview == settings.CalibrationPreview }

func (v *Viewer) calibrate(on bool) {
	s := v.Config.Settings
	if s.Preview = settings.NoPreview; on {
		s.Preview, v.overlay.panel = settings.CalibrationPreview, noPanel
	}
	if v.apply(s) && !on {
		fmt.Fprintf(v.Out, "--set peak-nits=%v --set paper-white-nits=%v\n", s.PeakNits, s.PaperWhiteNits)
	}
}
