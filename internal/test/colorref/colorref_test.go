package colorref

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/assettest"
)

const (
	paperWhite    = 203
	usualHeadroom = 1000.0 / paperWhite
)

var (
	curves = []hdr.ToneMap{hdr.ACES, hdr.AgX, hdr.PBRNeutral}
	hues   = [][3]float64{{1, 0.1, 0.1}, {1, 0.4, 0.1}, {1, 1, 0.1}, {0.1, 1, 0.3}, {0.1, 0.8, 1}, {0.2, 0.4, 1}, {0.9, 0.1, 1}}
)

func near(got, want [3]float64, tolerance float64) bool {
	return math.Abs(got[0]-want[0]) <= tolerance && math.Abs(got[1]-want[1]) <= tolerance && math.Abs(got[2]-want[2]) <= tolerance
}

func gray(v float64) [3]float64 { return [3]float64{v, v, v} }

func scaled(rgb [3]float64, factor float64) [3]float64 {
	return each(rgb, func(v float64) float64 { return v * factor })
}

func level(rgb [3]float64) float64 { return slices.Max(rgb[:]) }

// itp is BT.2124's form of ICtCp, for linear BT.2020 nits.
func itp(nits [3]float64) [3]float64 {
	toLMS := matrix{{1688, 2146, 262}, {683, 2951, 462}, {99, 309, 3688}}
	toITP := matrix{{2048, 2048, 0}, {6610 / 2, -13613.0 / 2, 7003.0 / 2}, {17933, -17390, -543}}
	return scaled(toITP.times(each(scaled(toLMS.times(nits), 1.0/4096), hdr.EncodePQ)), 1.0/4096)
}

func distanceITP(a, b [3]float64) float64 {
	a, b = itp(a), itp(b)
	return 720 * math.Hypot(math.Hypot(a[0]-b[0], a[1]-b[1]), a[2]-b[2])
}

// deltaE is ΔE ITP between BT.709 colours in units of paper white.
func deltaE(a, b [3]float64) float64 {
	return distanceITP(ToBT2020(scaled(a, paperWhite)), ToBT2020(scaled(b, paperWhite)))
}

// hueGap is the angle between two colours around the grey axis, in degrees.
func hueGap(a, b [3]float64) float64 {
	hue := func(c [3]float64) float64 { return math.Atan2(math.Sqrt(3)*(c[1]-c[2]), 2*c[0]-c[1]-c[2]) }
	return math.Abs(math.Remainder(hue(a)-hue(b), 2*math.Pi)) * 180 / math.Pi
}

func saturation(c [3]float64) float64 { return 1 - slices.Min(c[:])/level(c) }

func TestDeltaEHasThePublishedValues(t *testing.T) {
	got := [3]float64{distanceITP(gray(100), gray(101)), distanceITP(gray(100), [3]float64{110, 100, 100})}
	if !near(got, [3]float64{0.7193, 7.9821}, 1e-4) {
		t.Errorf("got %v", got[:2])
	}
}

func TestHDRValue(t *testing.T) {
	// The excess over the knee is 2.7²/3 = 2.43, so the gain is 1 + 4·2.43/6.43 = 2.511664.
	// The curve takes 3.5 / gain = 1.393498 to 1 - 0.0576/(1.393498 - 0.04 - 0.52) = 0.930894.
	if got := (Look{ToneMap: hdr.PBRNeutral}).HDR(gray(3.5), 5); !near(got, gray(2.511664*0.930894), 1e-5) {
		t.Errorf("got %v", got)
	}
}

func TestHDRRisesToThePeak(t *testing.T) {
	for _, curve := range curves {
		look := Look{ToneMap: curve}
		for _, headroom := range []float64{1, 1.2, usualHeadroom, 50} {
			for _, hue := range append(hues, gray(1)) {
				previous := 0.0
				for v := 1e-3; v < 1e6; v *= 1.05 {
					ldr, got := look.SDR(scaled(hue, v)), look.HDR(scaled(hue, v), headroom)
					y := 0.2126*got[0] + 0.7152*got[1] + 0.0722*got[2]
					if !(y >= previous && level(got) <= headroom) || (v <= 0.8 || headroom == 1) && got != ldr {
						t.Fatalf("curve %d, headroom %g: %g × %v goes to %v from %v, after %g", curve, headroom, v, hue, got, ldr, previous)
					}
					previous = y
				}
			}
			if got := look.HDR(gray(math.Inf(1)), headroom); !near(got, gray(headroom), headroom/100) {
				t.Errorf("curve %d, headroom %g: infinity goes to %v", curve, headroom, got)
			}
		}
	}
}

func TestHDRHighlightsKeepTheirColour(t *testing.T) {
	for _, curve := range curves {
		look := Look{ToneMap: curve}
		var worst, worstSDR, kept, keptSDR float64
		for _, hue := range hues {
			for v := 0.6; v < 8; v *= 1.1 {
				ldr, got := look.SDR(scaled(hue, v)), look.HDR(scaled(hue, v), usualHeadroom)
				worst, worstSDR = max(worst, hueGap(got, hue)), max(worstSDR, hueGap(ldr, hue))
				if saturation(got) < saturation(ldr)-0.02 {
					t.Errorf("curve %d: %g × %v is %v in HDR, paler than %v", curve, v, hue, got, ldr)
				}
			}
			kept += 100 * saturation(look.HDR(scaled(hue, 8), usualHeadroom)) / saturation(hue) / float64(len(hues))
			keptSDR += 100 * saturation(look.SDR(scaled(hue, 8))) / saturation(hue) / float64(len(hues))
		}
		t.Logf("curve %d: hue is at most %.1f° from the scene's (SDR %.1f°); at 8, %.0f%% of the saturation is left (SDR %.0f%%)", curve, worst, worstSDR, kept, keptSDR)
		if worst > worstSDR+1e-9 || kept < 1.5*keptSDR {
			t.Fail()
		}
	}
}

func TestHDRKeepsMidTonesAndPartsHighlights(t *testing.T) {
	check := func(t *testing.T, grade *hdr.LUT) {
		worst, closest := 0.0, math.Inf(1)
		for _, curve := range curves {
			look := Look{curve, grade}
			for _, hue := range append(hues, gray(1)) {
				for v := 0.01; v <= 0.85; v *= 1.01 { // To 2.2 stops over mid-grey.
					worst = max(worst, deltaE(look.SDR(scaled(hue, v)), look.HDR(scaled(hue, v), usualHeadroom)))
				}
			}
			for v := 1.0; v <= 32; v *= 2 {
				dim, bright := look.HDR(gray(v), usualHeadroom), look.HDR(gray(2*v), usualHeadroom)
				if closest = min(closest, deltaE(dim, bright)); level(bright) <= level(dim) || level(bright) > usualHeadroom {
					t.Errorf("curve %d takes %g to %v, and twice that to %v", curve, v, dim, bright)
				}
			}
		}
		t.Logf("mid-tones differ by at most %.2f ΔE ITP; highlights a stop apart, up to 64, by at least %.1f", worst, closest)
		if worst > 2 || closest < 2 {
			t.Fail()
		}
	}
	t.Run("ungraded", func(t *testing.T) { check(t, nil) })
	t.Run("graded", func(t *testing.T) {
		paths, _ := filepath.Glob(assettest.Path(t, "lut", "*.cube"))
		if len(paths) == 0 {
			t.Fatal("the assets hold no grade")
		}
		for _, path := range paths {
			grade, err := hdr.LoadCube(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Run(filepath.Base(path), func(t *testing.T) { check(t, grade) })
		}
	})
}

func TestHDR10Codes(t *testing.T) {
	for rgb, want := range map[[3]float64][3]float64{{1, 0, 0}: {473, 278, 181}, {1, 1, 1}: gray(520)} {
		if got := each(ToBT2020(rgb), func(v float64) float64 { return math.Round(1023 * hdr.EncodePQ(100*v)) }); got != want {
			t.Errorf("%v at 100 nits is %v, want %v", rgb, got, want)
		}
	}
}

func TestAnIdentityLUTChangesNothing(t *testing.T) {
	text := "LUT_1D_SIZE 2\nLUT_3D_SIZE 5\n0 0 0\n1 1 1\n"
	for i := range 125 {
		text += fmt.Sprintln(float64(i%5)/4, float64(i/5%5)/4, float64(i/25)/4)
	}
	identity, err := hdr.LoadCubeFS(fstest.MapFS{"a.cube": {Data: []byte(text)}}, "a.cube")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, lut := range []*hdr.LUT{nil, {}, identity} {
		for range 1000 {
			c := each(gray(0), func(float64) float64 { return math.Exp2(16*random.Float64() - 10) })
			if got, want := (Look{Grade: lut}).HDR(c, 5), (Look{}).HDR(c, 5); !near(got, want, 1e-12) {
				t.Fatalf("%v goes to %v, want %v", c, got, want)
			}
		}
	}
}
