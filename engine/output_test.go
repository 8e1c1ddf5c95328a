package engine

import (
	"errors"
	"image"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/colorref"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// swatches is 128 columns of emissive colours, from 10^-5.5 to 10^4.5 times white.
func swatches() shot {
	s := shot{world: &scene.Scene{}, camera: fromFront, outputs: SDR | HDR10}
	hues := []vec3{{1, 1, 1}, {1, 0, 0}, {0.1, 1, 0.3}, {0.2, 0.4, 1}}
	for x := range 128 {
		place(s.world, glowing(hues[x%4].Mul(float32(math.Pow(10, float64(x/4)/3.1-5.5)))), card(1.0/16, 9), (float32(x)-63.5)/16, 0, 0)
	}
	return s
}

func codes(m *image.RGBA64, x, y int) [3]float64 {
	c := m.RGBA64At(x, y)
	return [3]float64{float64(c.R) / 65535 * 1023, float64(c.G) / 65535 * 1023, float64(c.B) / 65535 * 1023}
}

func widened(c [3]float32) [3]float64 { return [3]float64{float64(c[0]), float64(c[1]), float64(c[2])} }

func TestOutputsMatchTheFloat64Path(t *testing.T) { matchFloat64(t, nil) }

func matchFloat64(t *testing.T, lut *hdr.LUT) {
	grade(t, lut)
	var worst, brightest float64
	darkest, s := math.Inf(1), swatches()
	for _, curve := range []string{"aces", "agx", "pbr-neutral"} {
		s.settings = plain("peak-nits=10000 tonemap=" + curve)
		linear, sdr, pq := s.draw(t), must(shared.SDR()), must(shared.HDR10())
		reference := colorref.Look{ToneMap: s.settings.ToneMap, Grade: lut}
		for x := range 128 {
			c := widened(linear.At(x, 36))
			ldr, wide := reference.SDR(c), colorref.ToBT2020(reference.HDR(c, 10000.0/203))
			darkest, brightest = min(darkest, 203*wide[1]), max(brightest, 203*wide[1])
			for i := range 3 {
				if got, want := float64(sdr.Pix[sdr.PixOffset(x, 36)+i]), 255*hdr.EncodeSRGB(ldr[i]); math.Abs(got-want) > 0.6 {
					t.Errorf("%s of %v: the sRGB code is %v, want %.2f", curve, c, got, want)
				}
				got, want := codes(pq, x, 36)[i], 1023*hdr.EncodePQ(203*wide[i])
				if worst = max(worst, math.Abs(got-want)); math.Abs(got-want) > 1 {
					t.Errorf("%s of %v: the ST 2084 code is %.2f, want %.2f", curve, c, got, want)
				}
			}
		}
	}
	if lut == nil && (darkest > 0.001 || brightest < 9900) {
		t.Error("the swatches do not span ST 2084")
	}
	t.Logf("ST 2084 is at most %.3f of a 10-bit code off, from %.2g to %.0f nits", worst, darkest, brightest)
}

func TestST2084GivesThePublishedCodes(t *testing.T) {
	// The base-color view passes a colour to the encoder as it is, in units of paper white.
	for _, c := range []struct {
		color vec3
		white string
		want  [3]float64
	}{
		{vec3{1, 0, 0}, "100", [3]float64{473, 278, 181}}, {grey(1), "80", [3]float64{497, 497, 497}},
		{grey(1), "203", [3]float64{594, 594, 594}}, {grey(1), "1000", [3]float64{769, 769, 769}}, {vec3{}, "203", [3]float64{}},
	} {
		s := shot{world: &scene.Scene{}, camera: fromFront, outputs: HDR10, view: "base-color", settings: plain("paper-white-nits=" + c.white)}
		place(s.world, matte(c.color), card(9, 9), 0, 0, 0)
		s.play(t)
		for i, got := range codes(must(shared.HDR10()), 5, 5) {
			if math.Abs(got-c.want[i]) > 1 {
				t.Errorf("%v at %s nits: channel %d is %.1f, want %v", c.color, c.white, i, got, c.want[i])
			}
		}
	}
}

func TestTheHUDIgnoresTheScaleAndKeepsToItsBrightness(t *testing.T) {
	var panels [][]byte
	for _, scale := range []string{"scale=1", "scale=0.73", "scale=0.5"} {
		s := yard().using(campaign("hud=on ui-nits=150 exposure=4", scale))
		s.width, s.height, s.outputs = 320, 180, SDR|HDR10
		s.before = func(int, *shot) { // The same figures each time.
			shared.hud = hud.HUD{}
			shared.hud.Add(hud.Frame{GPUMS: 12, CPUMS: 1, BudgetMS: 16, Scale: 0.8, Passes: []hud.Pass{{Name: "taa", MS: 3}}})
		}
		s.play(t)
		s.before(0, nil)
		vertices, bounds := shared.hud.Triangles(320, 180)
		sdr, pq := must(shared.SDR()), must(shared.HDR10())
		var panel []byte
		var brightest float64
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			panel = append(panel, sdr.Pix[sdr.PixOffset(bounds.Min.X, y):sdr.PixOffset(bounds.Max.X, y)]...)
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				if c := sdr.RGBAAt(x, y); c.R > 0 {
					brightest = max(brightest, hdr.DecodePQ(codes(pq, x, y)[1]/1023))
				}
			}
		}
		var whitest float64
		for _, v := range vertices {
			c := [3]float64{hdr.DecodeSRGB(float64(v.Color.R) / 255), hdr.DecodeSRGB(float64(v.Color.G) / 255), hdr.DecodeSRGB(float64(v.Color.B) / 255)}
			whitest = max(whitest, 150*colorref.ToBT2020(c)[1])
		}
		if math.Abs(brightest/whitest-1) > 0.01 {
			t.Errorf("the HUD's brightest pixel has %.1f nits, want %.1f", brightest, whitest)
		}
		panels = append(panels, panel)
	}
	if !slices.Equal(panels[0], panels[1]) || !slices.Equal(panels[0], panels[2]) {
		t.Error("the HUD's pixels depend on the scale")
	}
}

func TestAutomaticExposureShowsAnyBrightnessAlike(t *testing.T) {
	for _, radiance := range []float32{0.001, 1, 100000} {
		s := shot{world: uniform(radiance), settings: plain("exposure=auto"), frames: 4}
		near(t, "the image", s.draw(t).At(5, 5), grey(0.26), 0.1)
		near(t, "it, one stop up", s.using(plain("exposure=auto exposure-compensation=1")).draw(t).At(5, 5), grey(0.52), 0.1)
	}
	// Half a second after the light rises by four stops, 1/e of them remain.
	s := shot{world: uniform(1), settings: plain("exposure=auto"), frames: 4 + 30, width: 8, height: 8}
	s.before = func(frame int, s *shot) { s.world.Environment.Color = grey(1 + 15*float32(min(frame/4, 1))) }
	near(t, "the image while it adapts", s.draw(t).At(5, 5), grey(0.26*float32(math.Exp2(4/math.E))), 0.1)
}

func TestABadPixelDoesNotLinger(t *testing.T) {
	slow.Test(t)
	for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(1)), -5} {
		s := shot{world: &scene.Scene{}, camera: fromFront, settings: campaign("gi=on"), width: 64, height: 36, frames: 12}
		place(s.world, material(grey(0.5), 0, 0.2), card(20, 20), 0, 0, -1)
		var flash scene.NodeID
		s.before = func(frame int, s *shot) {
			switch frame { // Black, then one bad frame, then light.
			case 2:
				flash = place(s.world, glowing(grey(bad)), meshgen.Sphere(0.2, 4), 0, 0, 0)
			case 3:
				check(t, s.world.Remove(flash))
				s.world.Environment.Color = grey(0.3)
			}
		}
		m := s.draw(t)
		if low, high := slices.Min(m.Pix), slices.Max(m.Pix); !(low > 0.13 && high < 0.52 && high < 1.1*low) {
			t.Errorf("after %v, an even wall runs from %v to %v", bad, low, high)
		}
	}
}

func TestStatisticsBelongToTheirOwnFrame(t *testing.T) {
	s := yard()
	base := s.play(t).Frame
	var all []Stats
	for i := range 5 {
		s.settings = plain()
		s.settings.Scale, s.camera.Cut = float32(128-8*i)/128, i == 3
		check(t, shared.SetSettings(s.settings))
		if stats := must(shared.Render(s.world, s.camera, step)); stats.Frame != 0 {
			all = append(all, stats.Clone())
		}
	}
	all = append(all, must(shared.Finish())...)
	if len(all) != 5 {
		t.Fatalf("%d of 5 frames were reported", len(all))
	}
	for i, got := range all {
		if got.Frame != base+i+1 || got.SceneSize[0] != 128-8*i || got.Cut != (i == 3) || got.Instances != 13 || got.Lights != 2 {
			t.Errorf("frame %d: %+v", i, got)
		}
		if sum := got.FixedMS + got.Scale*got.ScaledMS; got.GPUMS <= 0 || math.Abs(sum-got.GPUMS) > 1e-6 {
			t.Errorf("frame %d took %v ms, and its parts %v", i, got.GPUMS, sum)
		}
	}
}

func TestMistakesAreErrorsAndTheRendererSurvivesThem(t *testing.T) {
	s := yard()
	want := s.draw(t)
	broken := meshgen.Floor(1)
	broken.Indices[2] = 812
	door := s.world.Add(scene.Node{Mesh: &scene.Mesh{Name: "Door", Primitives: []scene.Primitive{broken}}})
	render := func(world *scene.Scene, c scene.Camera) error { _, err := shared.Render(world, c, step); return err }
	wrong := plain()
	wrong.MinScale = 7
	_, unasked := shared.HDR10()
	_, absent := New(Config{Width: 1, Height: 1, Device: "no such chip", CacheDir: os.DevNull})
	for text, err := range map[string]error{
		`mesh "Door": primitive 0: index 812 is past its 4 vertices`: render(s.world, s.camera),
		"scene is nil":   render(nil, s.camera),
		"not finite":     render(s.world, scene.Camera{Eye: grey(float32(math.NaN()))}),
		"field of view":  render(s.world, scene.Camera{FieldOfView: 180}),
		"inside out":     render(s.world, scene.Camera{OrthoHeight: 1, Near: 5, Far: 2}),
		"min-scale":      shared.SetSettings(wrong),
		`no view "nope"`: shared.SetView("nope"),
		"Config.Outputs": unasked,
		"no such chip":   absent,
	} {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want an error with %q", err, text)
		}
	}
	if !errors.Is(absent, ErrNoDevice) {
		t.Errorf("%v is not ErrNoDevice", absent)
	}
	check(t, s.world.Remove(door))
	if !slices.Equal(s.draw(t).Pix, want.Pix) {
		t.Error("the image changed")
	}
}

func TestAClosedRendererRefusesCalls(t *testing.T) {
	r := must(New(Config{Width: 1, Height: 1, Settings: plain(), CacheDir: os.DevNull}))
	check(t, r.Close())
	check(t, r.Close())
	_, rendering := r.Render(uniform(1), scene.Camera{}, step)
	_, reading := r.SDR()
	_, finishing := r.Finish()
	for _, err := range []error{rendering, reading, finishing, r.Resize(2, 2)} {
		if !errors.Is(err, errClosed) {
			t.Errorf("got %v", err)
		}
	}
}
