package engine

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/colorspace"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/internal/test/colorref"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// table samples a function over a cube of some size, or along a curve.
func table(size, dimensions int, f func(vec3) vec3) hdr.Table {
	t := hdr.Table{Size: size, Max: grey(1)}
	for i := range int(math.Pow(float64(size), float64(dimensions))) {
		at := vec3{float32(i % size), float32(i / size % size), float32(i / size / size)}
		if dimensions == 1 {
			at = grey(float32(i))
		}
		t.Values = append(t.Values, f(at.Mul(1/float32(size-1))))
	}
	return t
}

func grade(t *testing.T, lut *hdr.LUT) {
	t.Helper()
	check(t, shared.SetGrade(lut))
	t.Cleanup(func() { check(t, shared.SetGrade(nil)) })
}

func TestGradesMatchTheFloat64Path(t *testing.T) {
	// Noise tells every tetrahedron from the others, and leaves 0 to 1.
	random := rand.New(rand.NewPCG(3, 4))
	noisy := func(c vec3) vec3 {
		return c.Add(vec3{random.Float32(), random.Float32(), random.Float32()}.Mul(0.3)).Sub(grey(0.1))
	}
	curve, cube := table(7, 1, noisy), table(4, 3, noisy)
	curve.Min, cube.Max = vec3{-0.2, 0, 0.1}, vec3{1.2, 0.9, 1}
	for name, lut := range map[string]*hdr.LUT{"curve": {Curve: curve}, "cube": {Cube: cube}, "both": {Curve: curve, Cube: cube}} {
		t.Run(name, func(t *testing.T) { matchFloat64(t, lut) })
	}
	t.Run("real", func(t *testing.T) {
		paths := must(filepath.Glob(assettest.Path(t, "lut", "*.cube")))
		if len(paths) == 0 {
			t.Fatal("the assets hold no grade")
		}
		for _, path := range paths {
			matchFloat64(t, must(hdr.LoadCube(path)))
		}
	})
}

func TestGradesComeAndGoWithoutATrace(t *testing.T) {
	s := swatches()
	linear, sdr, pq := s.draw(t), must(shared.SDR()), must(shared.HDR10())
	runner := shared.passes.Runner()
	same := func(c vec3) vec3 { return c }
	for _, c := range []struct {
		lut     *hdr.LUT
		changes bool
	}{
		{&hdr.LUT{Curve: table(9, 1, same), Cube: table(33, 3, same)}, false},
		{&hdr.LUT{Cube: table(2, 3, grey(1).Sub)}, true},
		{nil, false},
	} {
		grade(t, c.lut)
		if !slices.Equal(s.draw(t).Pix, linear.Pix) || shared.passes.Runner() != runner {
			t.Error("a grade changed the linear output, or compiled the frame again")
		}
		graded, worst := must(shared.HDR10()), 0.0
		for x := range 128 {
			for i, code := range codes(graded, x, 36) {
				worst = max(worst, math.Abs(code-codes(pq, x, 36)[i]))
			}
		}
		if changed := !slices.Equal(must(shared.SDR()).Pix, sdr.Pix); changed != c.changes || worst > 0.05 != c.changes {
			t.Errorf("SDR changed: %v; HDR10 moved by %.3f codes; want a change: %v", changed, worst, c.changes)
		}
	}
	short := &hdr.LUT{Cube: table(3, 1, same)}
	if err := shared.SetGrade(short); err == nil || !strings.Contains(err.Error(), "has 3 values, and its size calls for 27") {
		t.Errorf("a short table: %v", err)
	}
}

func isOfTheGrade(info settings.Info) bool { return info.Group == "Grade" || info.Group == "HDR trim" }

// palette is 128 columns of colours from pure to pale, over 16 stops.
func palette() shot {
	s := shot{world: &scene.Scene{}, camera: fromFront, outputs: SDR | HDR10}
	hues := []vec3{{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0.6, 1}, {1, 0.6, 0.4}, {0.1, 1, 0.3}, {0.5, 0.4, 1}, {1, 0.9, 0.1}}
	for x := range 128 {
		place(s.world, glowing(hues[x%8].Mul(float32(math.Exp2(float64(x/8-9))))), card(1.0/16, 9), (float32(x)-63.5)/16, 0, 0)
	}
	return s
}

// drawGraded holds both outputs to float64, and returns their pixels, and how many 10-bit codes HDR10 is off.
func drawGraded(t *testing.T, s shot, lut *hdr.LUT, changes string) (pixels [2]string, worst float64) {
	t.Helper()
	grade(t, lut)
	s.settings = plain(changes)
	linear, sdr, pq := s.draw(t), must(shared.SDR()), must(shared.HDR10())
	for x := range 128 {
		c := widened(linear.At(x, 36))
		ldr, wide := colorref.Graded(c, s.settings, lut, false), colorref.ToBT2020(colorref.Graded(c, s.settings, lut, true))
		for i := range 3 {
			if got, want := float64(sdr.Pix[sdr.PixOffset(x, 36)+i]), 255*hdr.EncodeSRGB(ldr[i]); math.Abs(got-want) > 0.6 {
				t.Fatalf("%s, of %v: the sRGB code is %v, want %.2f", changes, c, got, want)
			}
			got, want := codes(pq, x, 36)[i], 1023*hdr.EncodePQ(203*wide[i])
			if worst = max(worst, math.Abs(got-want)); math.Abs(got-want) > 1 || got > 769.2 {
				t.Fatalf("%s, of %v: the ST 2084 code is %.2f, want %.2f, and no more than the peak", changes, c, got, want)
			}
		}
	}
	return [2]string{string(sdr.Pix), string(pq.Pix)}, worst
}

func TestEachSettingOfTheGradeMatchesFloat64(t *testing.T) {
	slow.Test(t)
	// What each needs beside it, and its value. The rest are tried at otherValue.
	trials := map[string][2]string{
		"tonemap": {"", "agx"}, "lift": {"", "0.1,0,-0.1"}, "gamma": {"", "0.8,1,1.5"}, "gain": {"", "1.3,1,0.7"}, "saturation": {"", "1.6"},
		"lut-input": {"", "slog3"}, "lut-output": {"lut-input=logc3", "display"}, "hdr-gamut": {"saturation=2", "bt2020"},
	}
	s, dim := palette(), &hdr.LUT{Cube: table(5, 3, func(c vec3) vec3 { return vec3{c[0] * 0.95, (c[0] + 9*c[1]) / 10, c[2] * c[2]} })}
	var worst float64
	draw := func(lut *hdr.LUT, changes string) [2]string {
		pixels, off := drawGraded(t, s, lut, changes)
		worst = max(worst, off)
		return pixels
	}
	neutral, runner := draw(nil, ""), shared.passes.Runner()
	for _, info := range settings.All() {
		if !isOfTheGrade(info) {
			continue
		}
		trial, listed := trials[info.Name]
		if !listed {
			trial[1] = otherValue(info)
		}
		before, lut := neutral, (*hdr.LUT)(nil)
		if strings.HasPrefix(info.Name, "lut-") {
			lut = dim
		}
		if lut != nil || trial[0] != "" {
			before = draw(lut, trial[0])
		}
		after := draw(lut, trial[0]+" "+info.Name+"="+trial[1])
		if sdr, pq := after[0] != before[0], after[1] != before[1]; !pq || sdr == (info.Group == "HDR trim") {
			t.Errorf("%s changes SDR: %v, and HDR10: %v", info.Name, sdr, pq)
		}
	}
	const all = "tonemap=aces temperature=9000 tint=0.3 contrast=2 saturation=1.4 lift=-0.02,0,0.05 gamma=1.2 gain=1.1,1,0.9 hdr-exposure=0.5 hdr-contrast=2 hdr-highlights=0.8"
	for _, input := range strings.Fields("srgb acescct davinci-intermediate logc4 vlog log3g10 cineon") {
		draw(dim, all+" lut-input="+input)
	}
	if draw(nil, "hdr-gamut=bt2020 lut-input=slog3 lut-output=display") != neutral || shared.passes.Runner() != runner {
		t.Error("a neutral grade changed a pixel, or a grade compiled the frame again")
	}
	t.Logf("ST 2084 is at most %.3f of a 10-bit code off", worst)
}

func TestThePathTracerHasTheSameGrade(t *testing.T) {
	slow.Test(t)
	s := palette()
	s.reference = true
	drawGraded(t, s, nil, "temperature=4000 saturation=1.5 gain=1,0.9,0.8")
}

func TestSaturationFillsTheChosenGamut(t *testing.T) {
	s := palette()
	for name, gamut := range map[string]colorspace.Primaries{"bt709": colorspace.BT709, "p3": colorspace.P3, "bt2020": colorspace.BT2020} {
		s.using(plain("saturation=2 hdr-gamut=" + name)).play(t)
		// Column 66 is BT.709's green, whose weakest channel is 7% of its strongest in P3, and 10% in BT.2020.
		var nits [3]float64
		for i, code := range codes(must(shared.HDR10()), 66, 36) {
			nits[i] = hdr.DecodePQ(code / 1023)
		}
		if c := colorspace.BT2020.To(gamut).Mul3x1(nits); math.Abs(min(c[0], c[2])/c[1]) > 0.005 {
			t.Errorf("green is %v in %s, which is not at its edge", c, name)
		}
	}
}

func TestScRGBIsLinearWithOneAt80Nits(t *testing.T) {
	s := swatches().using(plain("saturation=1.5")) // Colours outside BT.709 have negative channels.
	s.outputs = 0
	linear := s.draw(t)
	config := shared.config
	config.Outputs = 1 << spirv.EncodeScRGB
	must(shared.passes.Configure(config))
	shared.stats.restart(shared.passes.Runner(), false)
	must(shared.Render(s.world, s.camera, step))
	texels, _, err := shared.read(spirv.EncodeScRGB)
	check(t, err)
	for x := range 128 {
		for i, want := range colorref.Graded(widened(linear.At(x, 36)), s.settings, nil, true) {
			half := binary.LittleEndian.Uint16(texels[8*(36*128+x)+2*i:])
			got := float64(float16.Frombits(half).Float32())
			if want *= 203.0 / 80; math.Abs(got-want) > math.Abs(want)/1000+1e-6 {
				t.Errorf("column %d, channel %d is %v, want %v", x, i, got, want)
			}
		}
	}
}
