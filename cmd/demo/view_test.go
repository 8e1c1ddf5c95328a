//go:build linux && !nowindow && !wayland

package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keel/keel/cmd/demo/internal/viewer"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/window"
)

// viewTriangle shows the triangle in flat colours against a white sky.
const viewTriangle = "view triangle.gltf --validate --size 160x120 --env 1,1,1 --preset classic --set taa=off --set decals=off"

func isRed(c color.RGBA) bool   { return c.R > 200 && c.G < 100 && c.B < 100 }
func isGreen(c color.RGBA) bool { return c.G > 200 && c.R < 100 && c.B < 100 }
func isSky(c color.RGBA) bool   { return min(c.R, c.G, c.B) > 200 }
func isPanel(c color.RGBA) bool { return max(c.R, c.G, c.B) < 60 && c.B > c.R }

// save writes as editors do: to another name, and then over the file.
func save(t *testing.T, path, text string) {
	check(t, os.WriteFile(path+"~", []byte(text), 0o666))
	check(t, os.Rename(path+"~", path))
}

func readPNG(t *testing.T, path string) image.Image {
	data, err := os.ReadFile(path)
	check(t, err)
	m, err := png.Decode(bytes.NewReader(data))
	check(t, err)
	return m
}

func TestViewOnX11(t *testing.T) {
	slow.Test(t)
	x := startX(t)
	save(t, "keys.toml", `back = "j"`)
	demo := launch(t, exec.Command("demo", strings.Fields(viewTriangle+" --keys keys.toml")...))
	demo.says("f1 for help")
	id := x.do("search --name triangle.gltf")
	x.do("windowmove " + id + " 0 0 mousemove 80 60")
	x.shows("the triangle", image.Pt(80, 60), isRed)

	eye := func() (at [3]float64) {
		t.Helper()
		x.do("key i")
		_, err := fmt.Sscanf(demo.says("--camera "), "%g,%g,%g", &at[0], &at[1], &at[2])
		check(t, err)
		return at
	}
	flies := func(key string, axis int, direction float64) {
		t.Helper()
		from := eye()
		x.do("key " + key)
		eventually(t, key+" to move the camera", func() bool { return (eye()[axis]-from[axis])*direction > 0 })
	}
	flies("w", 2, -1)
	flies("j", 2, 1)
	save(t, "keys.toml", `back = "w"`)
	demo.says(`not loaded: keys.toml: "w" is bound to both back and, by default, forward`)
	save(t, "keys.toml", `right = "j"`)
	demo.says("loaded keys.toml")
	flies("j", 0, 1)
	x.do("key c mousedown 1 mousemove 90 60 mouseup 1")
	if at := eye(); at[0] >= -0.5 {
		t.Errorf("after orbiting to the right, the eye is at %v", at)
	}
	x.do("key c click 4")
	if at := eye(); at[0] != 0 || at[2] < 2.5 || at[2] > 2.7 {
		t.Errorf("after one notch of the wheel from 3 m away, the eye is at %v", at)
	}

	x.do("key c key Tab")
	x.shows("the menu", image.Pt(3, 30), isPanel)
	x.do("key Page_Down key Right")
	demo.says("light-strength: 1.1")
	x.do("key F12")
	demo.says("saved keel-001.png")
	x.do("mousemove 150 60 click 1") // The row's right arrow, now that a frame has laid the menu out.
	demo.says("light-strength: 1.2")
	if m := readPNG(t, "keel-001.png"); m.Bounds().Max != image.Pt(160, 120) || !isRed(color.RGBAModel.Convert(m.At(80, 60)).(color.RGBA)) {
		t.Errorf("the screenshot is %v, with %v in the middle, where the menu should not be", m.Bounds(), m.At(80, 60))
	}
	x.do("key Escape key h key y key y")
	demo.says("no HDR: ")
	demo.says("sRGB, mailbox")
	demo.says("sRGB, unlocked")

	x.do("mousemove 0 0") // Keys go to the window under the pointer.
	for i := range 50 {
		size := [...]image.Point{{1, 1}, {15, 15}, {1, 300}, {200, 3}, {97 + i, 61 + i}}[i%5]
		x.do(fmt.Sprintf("windowsize --sync %s %d %d", id, size.X, size.Y))
		eye() // Its answer shows that the viewer has met this size, and not skipped to the next.
		if i%5 == 4 {
			x.shows("the sky in the new corner", size.Sub(image.Pt(1, 1)), isSky)
		}
	}
	x.do("windowsize --sync " + id + " 240 200")
	top := image.Pt(120, 50)
	x.shows("the triangle at the new size", top, isRed)

	model, err := os.ReadFile("triangle.gltf")
	check(t, err)
	save(t, "triangle.gltf", string(model[:100]))
	demo.says("not loaded: triangle.gltf")
	x.shows("the reason", image.Pt(15, 190), isPanel)
	x.shows("the last good scene", top, isRed)
	save(t, "triangle.gltf", strings.Replace(string(model), "0.8, 0.1", "0.1, 0.8", 1))
	x.shows("the saved colour", top, isGreen)

	x.do("key Escape")
	demo.succeeds()
}

// openWindow opens one of the test's own, on a new display.
func openWindow(t *testing.T) (xServer, *window.Window) {
	x := startX(t)
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	w, err := window.Open(window.Options{Width: 400, Height: 300})
	check(t, err)
	t.Cleanup(w.Close)
	return x, w
}

func TestHeldButtons(t *testing.T) {
	x, w := openWindow(t)
	await := func(action string, last window.Event) {
		t.Helper()
		x.do(action)
		for deadline := time.Now().Add(20 * time.Second); !slices.Contains(w.Poll(), last); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("after %s, there was no %v", action, last)
			}
		}
	}
	await("mousemove 99 99 keydown a", window.Event{Kind: window.Press, Name: "a"})
	if w.Poll(); !w.Held("left", "a") || w.Held("left") {
		t.Error("a alone should be held")
	}
	await("keyup a", window.Event{Kind: window.Release, Name: "a"})
	await("click 4", window.Event{Kind: window.Release, Name: "wheel-up"}) // A tap within one poll.
	if w.Held("a") || !w.Held("wheel-up") {
		t.Error("the tap alone should be held")
	}
	if w.Poll(); w.Held("wheel-up") {
		t.Error("a tap outlasted its poll")
	}
}

func TestSteadyFrameInAWindowAllocatesNothing(t *testing.T) {
	slow.Test(t)
	startX(t)
	runtime.LockOSThread() // X11 takes calls from any one thread.
	defer runtime.UnlockOSThread()
	w, err := window.Open(window.Options{Width: 64, Height: 48})
	check(t, err)
	defer w.Close()
	for a := range keymap.Count {
		for _, button := range keymap.Default().Buttons(a) {
			if !slices.Contains(window.Buttons(), button) {
				t.Errorf("%v is bound to %q, which the window does not have", a, button)
			}
		}
	}
	config := engine.Config{Width: 64, Height: 48, Settings: settings.Classic(), Window: w.Surface(), Validate: true}
	config.Settings.HUD, config.Settings.TAA, config.Settings.Decals = true, false, false
	world := &scene.Scene{}

	r, err := engine.New(config)
	check(t, err)
	frames := func(n int) (last engine.Stats) {
		for range n {
			last, err = r.Render(world, scene.Camera{}, frameStep)
			check(t, err)
		}
		return last
	}
	warm := frames(6)
	check(t, r.Resize(0, 0))
	if minimised := frames(3); minimised.Frame != 0 {
		t.Errorf("minimised, it drew frame %d", minimised.Frame)
	}
	check(t, r.Resize(64, 48))
	if steady := frames(10); steady.Frame != warm.Frame+10 || steady.VulkanAllocations != warm.VulkanAllocations {
		t.Errorf("Vulkan allocations went from %d in frame %d to %d in frame %d", warm.VulkanAllocations, warm.Frame, steady.VulkanAllocations, steady.Frame)
	}
	undo := gpu.Inject(func(command string) error { return map[string]error{"QueuePresentKHR": engine.ErrDeviceLost}[command] })
	_, err = r.Render(world, scene.Camera{}, frameStep)
	if undo(); !errors.Is(err, engine.ErrDeviceLost) {
		t.Errorf("the device was lost in presenting, and that gave %v", err)
	}
	check(t, r.Close())

	v, err := viewer.New(w, viewer.Options{Config: config, Content: &playback.Content{World: world}, Keys: keymap.Default(), Out: io.Discard, Log: io.Discard})
	check(t, err)
	v.Press("tab")
	v.Press("w")
	for range 6 {
		turn(v, w)
	}
	if n := testing.AllocsPerRun(20, func() { turn(v, w) }); n > 0 {
		t.Errorf("a frame of flight, with the menu and the HUD, allocates %v times", n)
	}
	check(t, v.Close())
}

func TestBareDemoOpensAWindowAndDevicesExplainsX11(t *testing.T) {
	startX(t)
	if out, err := exec.Command("demo", "devices").Output(); err != nil || !strings.Contains(string(out), "no: X11 has no HDR") {
		t.Errorf("demo devices: %v: %s", err, out)
	}
	// The user's own keys are the first thing that view reads, and nothing else reads them.
	check(t, os.Mkdir("keel", 0o777))
	save(t, "keel/keys.toml", `fly = "w"`)
	launch(t, exec.Command("demo")).says(`keys.toml: there is no action "fly"`)
}

func TestViewOnWayland(t *testing.T) {
	slow.Test(t)
	need(t, "weston", "weston-screenshooter")
	if os.Getenv("KEEL_DRIVER_LACKS_WAYLAND") != "" { // Then the machine's own driver and layer are used.
		for _, name := range []string{"VK_DRIVER_FILES", "VK_LAYER_PATH"} {
			t.Setenv(name, "") // Restores it afterwards.
			check(t, os.Unsetenv(name))
		}
	}
	program := filepath.Join(t.TempDir(), "demo")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-tags", "wayland", "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	folder := enterFolder(t)
	check(t, os.Chmod(folder, 0o700))
	t.Setenv("XDG_RUNTIME_DIR", folder)
	t.Setenv("DISPLAY", "")
	viewIn := func(shell string) *process {
		t.Setenv("WAYLAND_DISPLAY", shell)
		launch(t, exec.Command("weston", strings.Fields("--backend=headless-backend.so --use-pixman --debug --no-config --width=320 --height=240 --socket="+shell+" --shell="+shell+"-shell.so")...))
		eventually(t, "Weston's socket", func() bool { _, err := os.Stat(shell); return err == nil })
		demo := launch(t, exec.Command(program, strings.Fields(viewTriangle+" --keys keys.toml")...))
		demo.says("f1 for help")
		return demo
	}
	save(t, "keys.toml", "")

	// With no keyboard, Weston 10's kiosk shell never shows a window, and so never asks for its next frame.
	hidden := viewIn("kiosk")
	for range 4 { // Each takes a frame.
		save(t, "keys.toml", "")
		hidden.says("loaded keys.toml")
	}
	check(t, hidden.Process.Signal(os.Interrupt))
	hidden.succeeds()

	demo := viewIn("desktop")
	eventually(t, "the triangle on Weston's screen", func() bool {
		check(t, exec.Command("weston-screenshooter").Run())
		shots, _ := filepath.Glob("wayland-screenshot*.png")
		if len(shots) != 1 || demo.ended() {
			t.Fatalf("the screenshots are %v, and the demo ended with %v", shots, demo.ProcessState)
		}
		m, red := readPNG(t, shots[0]), 0
		check(t, os.Remove(shots[0]))
		for i := range 320 * 240 {
			if isRed(color.RGBAModel.Convert(m.At(i%320, i/320)).(color.RGBA)) {
				red++
			}
		}
		return red > 1000
	})
	check(t, demo.Process.Signal(os.Interrupt))
	demo.succeeds()
}
