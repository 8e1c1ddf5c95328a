package viewer

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

var pictures = flag.String("pictures", "", "save the panels in this absolute `folder`")

// layOut lays out the panels for a window's size, and draws no frame.
func (s *session) layOut(size image.Point) {
	s.Config.Width, s.Config.Height, s.overlay.stale = size.X, size.Y, true
	s.updateOverlay(time.Now())
}

func (s *session) clickAt(p image.Point) {
	s.Point(float32(p.X), float32(p.Y))
	s.tap(clickButton)
	s.updateOverlay(time.Now())
}

func TestClicksWorkTheMenu(t *testing.T) {
	s := start(t)
	s.tap("tab")
	s.layOut(image.Pt(1280, 720))
	// The list starts at 676, 38, and a line is 16 high. Its sliders run from 932 to 1052.
	line := func(x int, name string, channel int, heading bool) image.Point {
		lines, _ := s.menu.lines()
		i := slices.IndexFunc(lines, func(l menuLine) bool {
			return s.menu.rows[l.row].Name == name && s.menu.rows[l.row].channel == channel && l.heading == heading
		})
		return image.Pt(x, 46+16*i)
	}
	eye, now := s.rig.Eye, &s.Config.Settings
	s.clickAt(line(700, "tonemap", 0, true))
	s.clickAt(line(990, "tonemap", 0, false))
	s.clickAt(line(1060, "temperature", 0, false))
	s.clickAt(line(924, "gain", 3, false))
	s.clickAt(line(1060, "gain", 0, false))
	if got, _ := now.Get("tonemap"); got != "aces" || now.Temperature != 6600 || now.Gain != [3]float32{1.0167, 1.0167, 0.9667} {
		t.Errorf("the tone map is %s, the temperature %v and the gain %v", got, now.Temperature, now.Gain)
	}

	at := line(962, "saturation", 0, false)
	s.Point(float32(at.X), float32(at.Y))
	s.Press(clickButton)
	pressed := now.Saturation
	s.Point(1022, 700) // A drag may leave its row.
	s.Release(clickButton)
	if s.Point(900, 700); pressed != 0.5 || now.Saturation != 1.5 || s.rig.Eye != eye {
		t.Errorf("a drag took the saturation from %v to %v, and the camera to %v", pressed, now.Saturation, s.rig.Eye)
	}
	if s.tap("backspace", "page-down"); now.Saturation != 1 || s.menu.rows[s.menu.selected].Name != "hdr-exposure" {
		t.Errorf("the saturation is %v, and the next group starts with %s", now.Saturation, s.menu.rows[s.menu.selected].Name)
	}

	s.Point(100, 100)
	s.Press(clickButton)
	if s.Point(200, 100); s.rig.Eye == eye {
		t.Error("a drag beside the menu does not orbit")
	}
}

func TestThePanelsFitTheWindow(t *testing.T) {
	s := start(t)
	s.overlay.show("")
	for _, size := range []image.Point{{320, 180}, {400, 300}, {640, 360}, {960, 540}, {1280, 720}} {
		window := image.Rectangle{Max: size}
		fits := func(name string, save bool) {
			s.layOut(size)
			box := s.overlay.targets[0].bounds
			for _, v := range s.overlay.Vertices {
				if p := image.Pt(int(v.X), int(v.Y)); !box.In(window) || !p.In(image.Rectangle{box.Min, box.Max.Add(image.Pt(1, 1))}) {
					t.Fatalf("%s is at %v in a window of %v, and has a corner at %v", name, box, size, p)
				}
			}
			if save && *pictures != "" {
				s.window.(*noWindow).size, s.reshaped = size, true
				s.Frame()
				s.check(playback.Save(s.renderer, engine.SDR, filepath.Join(*pictures, fmt.Sprintf("%s-%d.png", name, size.X)), 0))
			}
		}
		s.tap("tab")
		for range s.menu.rows {
			r := s.menu.rows[s.menu.selected]
			fits(r.Name, r.Name == "gamma" && r.channel == 0 || r.Name == "occlusion-culling")
			lines, _ := s.menu.lines()
			if at := slices.Index(lines, menuLine{s.menu.selected, false}); at < s.menu.first || !slices.ContainsFunc(s.overlay.Vertices, isSelection) {
				t.Fatalf("%s is selected, and not shown in a window of %v", r.Name, size)
			}
			s.tap("down")
		}
		pages := 0
		for s.tap("f1"); s.overlay.panel == helpPanel; s.clickAt(size.Div(2)) {
			fits("help", pages == 0)
			pages++
		}
		if pages != s.overlay.pages || (pages == 1) != (size.X >= 960) {
			t.Errorf("help has %d pages of %d in a window of %v", pages, s.overlay.pages, size)
		}
	}
	for _, size := range []image.Point{{1, 1}, {40, 900}, {900, 20}} { // Nothing could fit these.
		for _, key := range []string{"tab", "f1"} {
			s.tap(key)
			s.layOut(size)
		}
	}
}

func isSelection(v hud.Vertex) bool { return v.Color == selectedColor }

func TestTheLookIsSavedAndFollowed(t *testing.T) {
	s := start(t)
	holds := func(path, want string) {
		t.Helper()
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q: %v", path, got, want, err)
		}
	}
	s.tap("f2")
	s.until("no setting has changed")
	s.Sets = []string{"TAA=False"}
	s.set("gain", "1,0.9,0.8")
	s.set("preview-stops", "1")
	s.tap("t", "f2")
	s.until("saved keel-001.toml; to see it again, give --settings keel-001.toml")
	holds("keel-001.toml", "gain = [1, 0.9, 0.8]\ntaa = false\ntonemap = \"aces\"\n")
	loaded := settings.Neutral()
	if s.check(loaded.Load("keel-001.toml")); loaded.Gain != s.Config.Settings.Gain {
		t.Errorf("the gain reads back as %v", loaded.Gain)
	}

	s.save("keel-001.toml", "# Mine.\nContrast = 1 # Flat.\nbloom = true\n")
	s.set("contrast", "1.2")
	s.tap("f2")
	holds("keel-001.toml", "# Mine.\nContrast = 1.2 # Flat.\nbloom = true\n")
	s.save("keel-001.toml", "oops")
	s.set("contrast", "1.3")
	s.tap("f2")
	s.until("not saved: keel-001.toml:1: ")

	s.Files.Settings, s.Load = "", func(f Files) (*playback.Content, error) {
		return &playback.Content{World: &scene.Scene{Name: f.Scene, Files: []string{f.Scene}}}, nil
	}
	s.save("dusk.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 0\n")
	s.save("hall.toml", "[settings] # Mine.\ntint = 0.5\n")
	s.Drop("hall.toml")
	s.until("loaded hall.toml")
	s.Drop("dusk.cube")
	s.tap("f2")
	s.until("loaded hall.toml")
	holds("hall.toml", "lut = \"dusk.cube\"\n\n[settings] # Mine.\ntint = 0.5\ncontrast = 1.3\n")
	if now := s.Config.Settings; now.Tint != 0.5 || now.Contrast != 1.3 || s.Config.Grade == nil {
		t.Errorf("with the stage, the tint is %v, the contrast %v and the LUT %v", now.Tint, now.Contrast, s.Config.Grade)
	}
	s.save("hall.toml", "[settings]\ncontrast = 0.8\n")
	s.until("loaded hall.toml")
	if now := s.Config.Settings; now.Tint != 0 || now.Contrast != 0.8 || now.Gain[2] != 0.8 || s.Config.Grade != nil {
		t.Errorf("after an edit, the tint is %v, the contrast %v, the gain %v and the LUT %v", now.Tint, now.Contrast, now.Gain, s.Config.Grade)
	}
}
