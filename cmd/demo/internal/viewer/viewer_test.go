package viewer

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// noWindow leaves the renderer headless. Package main's tests use a real window.
type noWindow struct {
	grabbed, full bool
	size          image.Point // Zero means 128×72.
}

func (w *noWindow) Size() (width, height int) { return cmp.Or(w.size.X, 128), cmp.Or(w.size.Y, 72) }
func (*noWindow) RefreshHz() int              { return 0 }
func (*noWindow) SetTitle(string)             {}
func (w *noWindow) SetFullScreen(full bool)   { w.full = full }
func (w *noWindow) GrabPointer(grab bool)     { w.grabbed = grab }

type lockedLog struct {
	sync.Mutex
	text bytes.Buffer
}

func (l *lockedLog) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(p)
}

// take drops the log up to a piece of text, if it is there.
func (l *lockedLog) take(text string) bool {
	l.Lock()
	defer l.Unlock()
	i := strings.Index(l.text.String(), text)
	if i >= 0 {
		l.text.Next(i + len(text))
	}
	return i >= 0
}

// loadGrey reads a file that holds the radiance of a sky. A negative one makes a scene that the renderer refuses.
func loadGrey(files Files) (*playback.Content, error) {
	text, _ := os.ReadFile(files.Scene)
	x, err := strconv.ParseFloat(string(text), 32)
	if err != nil {
		return nil, fmt.Errorf("%s: not a number", filepath.Base(files.Scene))
	}
	world := &scene.Scene{Name: filepath.Base(files.Scene), Files: []string{files.Scene}}
	if world.Environment.Color = (mgl32.Vec3{1, 1, 1}).Mul(float32(x)); x < 0 {
		broken := meshgen.Box(1, 1, 1)
		broken.Indices[0] = 1e6
		world.Add(scene.Node{Mesh: &scene.Mesh{Primitives: []scene.Primitive{broken}}})
	}
	return &playback.Content{World: world}, nil
}

type session struct {
	*Viewer
	t   *testing.T
	log lockedLog
}

func (s *session) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// save writes as editors do: to another name, and then over the file.
func (s *session) save(path, text string) {
	s.check(os.WriteFile(path+"~", []byte(text), 0o666))
	s.check(os.Rename(path+"~", path))
}

func start(t *testing.T) *session {
	t.Chdir(t.TempDir())
	s := &session{t: t}
	s.save("sky", "0.24")
	o := Options{
		Config: engine.Config{Settings: settings.Neutral()}, Files: Files{Scene: "sky"}, Load: loadGrey, Preset: settings.Neutral(), Keys: keymap.Default(),
		Camera: scene.Camera{Eye: mgl32.Vec3{0, 0, 2}}, CostFile: "costs.json", Out: &s.log, Log: &s.log,
	}
	for _, name := range []string{"shadows", "ssao", "ssr", "taa", "decals"} {
		s.check(o.Config.Settings.Set(name, "off"))
	}
	var err error
	o.Content, err = loadGrey(o.Files)
	s.check(err)
	s.Viewer, err = New(&noWindow{}, o)
	s.check(err)
	t.Cleanup(func() { s.check(s.Close()) })
	return s
}

func (s *session) tap(buttons ...string) {
	for _, button := range buttons {
		s.Press(button)
		s.Release(button)
	}
}

// until runs frames until a message has been logged.
func (s *session) until(message string) {
	s.t.Helper()
	for giveUp := time.Now().Add(2 * time.Minute); !s.log.take(message); s.Frame() {
		if s.Wait(); !s.Running() || time.Now().After(giveUp) {
			s.t.Fatalf("no %q (%v) in:\n%s", message, s.err, &s.log.text)
		}
	}
}

// sky checks the colour of a corner that no panel covers. The tone mapper takes 0.04 off these greys.
func (s *session) sky(want color.RGBA) {
	s.t.Helper()
	s.Frame()
	m, err := s.renderer.SDR()
	s.check(err)
	if got := m.RGBAAt(127, 0); max(int(got.R)-int(want.R), int(want.R)-int(got.R), int(got.B)-int(want.B), int(want.B)-int(got.B)) > 1 {
		s.t.Errorf("the sky is %v, want %v", got, want)
	}
}

func TestBrokenSavesKeepTheLastGoodFiles(t *testing.T) {
	slow.Test(t)
	dim, bright := color.RGBA{R: 124, B: 124}, color.RGBA{R: 188, B: 188} // 0.2 and 0.5 in sRGB.
	s := start(t)
	s.sky(dim)
	for text, why := range map[string]string{"oops": "sky: not a number", "-1": "sky: "} {
		s.save("sky", text)
		s.until("not loaded: " + why)
		s.sky(dim)
	}
	s.tap("wheel-up")
	eye := s.rig.Eye
	s.save("sky", "0.54")
	s.until("loaded sky")
	if s.sky(bright); s.reloads.problem() != nil || s.rig.Eye != eye {
		t.Errorf("after a good save, the problem is %v, and the camera went from %v to %v", s.reloads.problem(), eye, s.rig.Eye)
	}

	s.Drop("notes.txt")
	s.until("not loaded: notes.txt")
	s.tap("escape")
	s.save("sky", "0.54")
	s.until("loaded sky")

	other := filepath.Join(t.TempDir(), "other")
	s.Drop(other)
	s.until("not loaded: other")
	s.sky(bright)
	s.save(other, "0.24")
	s.until("loaded other")
	s.sky(dim)

	s.save("no-blue.CUBE", "LUT_1D_SIZE 2\n0 0 0\n1 1 0\n")
	s.Drop("no-blue.CUBE")
	s.sky(color.RGBA{R: dim.R})
	s.save("no-blue.CUBE", "LUT_1D_SIZE 2\n0 0 0\n")
	s.until("not loaded: no-blue.CUBE")
	s.sky(color.RGBA{R: dim.R})
	s.save("no-blue.CUBE", "LUT_1D_SIZE 2\n0 0 0\n0 1 1\n")
	s.until("loaded no-blue.CUBE")
	s.sky(color.RGBA{B: dim.B})
}

func TestDividerAndCalibration(t *testing.T) {
	s := start(t)
	drag := func(button string, from, to float32) {
		s.Point(from, 30)
		s.Press(button)
		s.Point(from, 30)
		s.Point(to, 30)
		s.Release(button)
	}
	s.tap("p")
	eye, now := s.rig.Eye, &s.Config.Settings
	if drag("mouse-left", 66, 32); now.PreviewSplit != 0.25 || s.rig.Eye != eye {
		t.Errorf("a drag on the divider left it at %v, and the camera at %v", now.PreviewSplit, s.rig.Eye)
	}
	if drag("mouse-left", 100, 90); now.PreviewSplit != 0.25 || s.rig.Eye == eye {
		t.Errorf("a drag beside the divider left it at %v, and the camera at %v", now.PreviewSplit, s.rig.Eye)
	}
	s.tap("f11")
	s.Press("mouse-right")
	if w := *s.window.(*noWindow); w != (noWindow{grabbed: true, full: true}) {
		t.Errorf("looking around in full screen, the window is %+v", w)
	}
	s.tap("mouse-right", "k", "up", "left", "left", "escape")
	s.until("--set peak-nits=1100 --set paper-white-nits=180\n")
	if now.Preview != settings.NoPreview || !s.Running() || s.window.(*noWindow).grabbed {
		t.Errorf("after calibrating, the preview is %v, running is %v, and the window is %+v", now.Preview, s.Running(), s.window)
	}
}

func TestMenuShowsOnlyCostsThatWereMeasured(t *testing.T) {
	slow.Test(t)
	s := start(t)
	s.tap("tab")
	for s.menu.rows[s.menu.selected].Name != "supersample" {
		s.tap("down")
	}
	if known := s.costs.known[s.conditions()]; len(known) > 0 {
		t.Errorf("before measuring, it knows %v", known)
	}
	s.tap("enter")
	s.until("measured supersample")
	var cached costs
	cached.read("costs.json")
	known := cached.known[s.conditions()]
	if c := known["supersample"]; len(known) != 1 || c.MemoryBytes <= 0 || c.GPUMS.Noise <= 0 || c != s.costs.known[s.conditions()][c.Name] {
		t.Errorf("the cache holds %+v", known)
	}
	if s.Config.Width++; len(s.costs.known[s.conditions()]) > 0 {
		t.Error("a cost is offered for another size")
	}
}
