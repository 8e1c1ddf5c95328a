package engine

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/colorref"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// bands is four upright emissive bands, each 160 of 640 × 360 pixels, above where legends go.
func bands(colors ...vec3) shot {
	s := shot{world: &scene.Scene{}, camera: fromFront, outputs: SDR | HDR10, width: 640, height: 360}
	for i, c := range colors {
		place(s.world, glowing(c), card(2, 9), 2*float32(i)-3, 0, 0)
	}
	return s
}

// screens draws a shot with a preview, and returns what SDR and HDR screens show.
func (s shot) screens(t *testing.T, changes string) (*image.RGBA, *image.RGBA64) {
	t.Helper()
	s.using(plain(changes)).play(t)
	return must(shared.SDR()), must(shared.HDR10())
}

func nitsAt(m *image.RGBA64, x, y int) float64 {
	c := codes(m, x, y)
	return hdr.DecodePQ(slices.Max(c[:]) / 1023)
}

func TestSplitAndSweepShowWhatLDRClips(t *testing.T) {
	slow.Test(t)
	s := bands(grey(0.25), grey(8), grey(8), grey(0.25))
	reference := colorref.Look{ToneMap: hdr.PBRNeutral}
	mid, ldr, high := 0.21, reference.SDR(widened(grey(8)))[0], reference.HDR(widened(grey(8)), 1000.0/203)[0]
	s.screens(t, "preview=split")
	runner := shared.passes.Runner()
	for changes, c := range map[string]struct{ sdr, hdr [4]float64 }{
		"preview=split preview-stops=2":                    {[4]float64{mid / 4, ldr / 4, high / 4, mid / 4}, [4]float64{mid, ldr, high, mid}},
		"preview=split preview-stops=0 preview-split=0.25": {[4]float64{mid, 1, 1, mid}, [4]float64{mid, high, high, mid}},
		"preview=sweep preview-stops=3":                    {[4]float64{mid / 8, high / 8, high / 8, mid / 8}, [4]float64{mid / 8, high / 8, high / 8, mid / 8}},
	} {
		sdr, pq := s.screens(t, changes)
		for i := range 4 {
			if got, want := float64(sdr.RGBAAt(80+160*i, 20).G), 255*hdr.EncodeSRGB(c.sdr[i]); math.Abs(got-want) > 0.6 {
				t.Errorf("%s: band %d has the sRGB code %v, want %.1f", changes, i, got, want)
			}
			if got, want := nitsAt(pq, 80+160*i, 20), 203*c.hdr[i]; math.Abs(got/want-1) > 0.005 {
				t.Errorf("%s: band %d has %.1f nits, want %.1f", changes, i, got, want)
			}
		}
	}
	if shared.passes.Runner() != runner {
		t.Error("the mode, the divider or the stops compiled the frame again")
	}
	if got := must(shared.Linear()).At(320, 340); got != grey(8) {
		t.Errorf("the linear output has %v", got)
	}
}

func TestFalseColourAgreesWithItsLegend(t *testing.T) {
	s := bands(grey(0.125), grey(0.25), grey(1), grey(8))
	s.view = "nits"
	asView, _ := s.screens(t, "")
	nits := must(shared.Linear())
	s.view = ""
	sdr, _ := s.screens(t, "preview=false-color")
	if !slices.Equal(sdr.Pix, asView.Pix) {
		t.Error("the nits view is another picture")
	}
	const rampLeft, rampWidth, rampY = 204, 384, 320
	for x := 80; x < 640; x += 160 {
		level := float64(nits.At(x, 20)[0])
		got, key := sdr.RGBAAt(x, 20), sdr.RGBAAt(rampLeft+int(rampWidth*math.Log10(level)/3), rampY)
		if gap := (vec3{float32(got.R), float32(got.G), float32(got.B)}).Sub(vec3{float32(key.R), float32(key.G), float32(key.B)}); gap.Len() > 3 {
			t.Errorf("%.0f nits are %v, and %v in the legend", level, got, key)
		}
	}
}

func TestWarningsMarkEachFault(t *testing.T) {
	sdr, _ := bands(grey(0.108), grey(8), grey(1000), vec3{0, 0.1, 0}).screens(t, "preview=warnings tonemap=aces")
	for i, want := range []color.RGBA{{65, 65, 65, 255}, {255, 200, 32, 255}, {255, 48, 64, 255}, {32, 128, 255, 255}} {
		if got := sdr.RGBAAt(80+160*i, 20); got != want {
			t.Errorf("band %d is %v, want %v", i, got, want)
		}
	}
}

func TestCalibrationPatchesHaveTheirNits(t *testing.T) {
	_, pq := bands(grey(1)).screens(t, "preview=calibration peak-nits=750 paper-white-nits=120")
	for y, want := range map[int][]float64{
		108: {0, 10000, 300, 10000, 400, 10000, 600, 10000, 1000, 10000, 1500, 10000, 2000, 10000, 4000, 10000, 750, 10000},
		251: {0, 80, 100, 150, 203, 250, 300, 400, 120},
	} {
		var got []float64 // Without the black between patches, so neighbouring frames merge.
		for x := range 640 {
			if nits := nitsAt(pq, x, y); x == 0 || nits > 1 {
				got = append(got, nits)
			}
		}
		if got = slices.Compact(got); !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= b/1000 }) {
			t.Errorf("row %d has %.0f, want %v", y, got, want)
		}
	}
}

func TestScopesPlotEachLevelWhereItIs(t *testing.T) {
	s := bands(grey(0.125), grey(0.125), grey(0.125), grey(8))
	sdr, pq := s.screens(t, "scopes=on ui-nits=100")
	waveform, histogram := image.Rect(66, 227, 304, 340), image.Rect(336, 221, 602, 330)
	traced := func(x, y int) bool { c := sdr.RGBAAt(x, y); return c.G > 200 && c.R < 150 && c.B < 200 }
	dim, bright := hdr.EncodePQ(nitsAt(pq, 80, 20)), hdr.EncodePQ(nitsAt(pq, 560, 20))
	const slack = 0.015 // A level of the scopes, and a pixel.
	for x, want := range map[int]float64{waveform.Min.X + 10: dim, waveform.Max.X - 10: bright} {
		found := false
		for y := waveform.Min.Y; y < waveform.Max.Y; y++ {
			level := 1 - (float64(y-waveform.Min.Y)+0.5)/float64(waveform.Dy())
			if found = found || traced(x, y); traced(x, y) && math.Abs(level-want) > slack {
				t.Errorf("the waveform's column %d has a trace at %.3f, want %.3f", x, level, want)
			}
		}
		if !found {
			t.Errorf("the waveform's column %d is empty", x)
		}
	}
	bars := map[float64]int{}
	for x := histogram.Min.X; x < histogram.Max.X; x++ {
		height := 0
		for traced(x, histogram.Max.Y-1-height) {
			height++
		}
		level := (float64(x-histogram.Min.X) + 0.5) / float64(histogram.Dx())
		for _, want := range []float64{dim, bright} {
			if math.Abs(level-want) <= slack {
				level = want
			}
		}
		if height > 0 {
			bars[level] = height
		}
	}
	if len(bars) != 2 || bars[bright] == 0 || bars[dim] <= bars[bright] {
		t.Errorf("the histogram has the bars %v, want a taller at %.3f than at %.3f", bars, dim, bright)
	}
	for i := range 304 * 130 { // The histogram's panel lies over the bright band.
		if x, y := 326+i%304, 220+i/304; nitsAt(pq, x, y) > 100.1 {
			t.Fatalf("the scopes have %.1f nits at %d, %d", nitsAt(pq, x, y), x, y)
		}
	}
}

func TestPreviewsFitAnySizeAndAllocateNothing(t *testing.T) {
	slow.Test(t)
	for _, size := range [][2]int{{1, 1}, {1, 700}, {400, 120}} {
		for _, mode := range []string{"off", "split", "sweep", "false-color", "warnings", "calibration"} {
			s := shot{world: uniform(1), settings: plain("scopes=on preview=" + mode), width: size[0], height: size[1], outputs: SDR}
			if s.play(t); size[0] != 400 {
				continue
			}
			if n := testing.AllocsPerRun(1, func() {
				s.settings.PreviewSplit, s.settings.PreviewStops = s.settings.PreviewSplit/2, s.settings.PreviewStops/2
				check(t, shared.SetSettings(s.settings))
				must(shared.Render(s.world, s.camera, step))
			}); n != 0 {
				t.Errorf("a frame of %s made %v allocations", mode, n)
			}
		}
	}
}

func TestDitherStaysUnderThePeak(t *testing.T) {
	_, pq := shot{world: uniform(60000), outputs: SDR | HDR10}.screens(t, "dither=on")
	for x := range 128 {
		if nits := nitsAt(pq, x, 36); nits < 995 || nits > 1000.1 {
			t.Fatalf("a pixel has %.2f nits", nits)
		}
	}
}
