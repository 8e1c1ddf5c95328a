package engine

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/internal/test/colorref"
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

func TestScRGBIsLinearWithOneAt80Nits(t *testing.T) {
	s := swatches()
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
		for i, want := range (colorref.Look{ToneMap: hdr.PBRNeutral}).HDR(widened(linear.At(x, 36)), 1000.0/203) {
			half := binary.LittleEndian.Uint16(texels[8*(36*128+x)+2*i:])
			got := math.Ldexp(float64(half&1023|min(half>>10, 1)<<10), int(max(half>>10, 1))-25)
			if want *= 203.0 / 80; math.Abs(got-want) > want/1000+1e-6 {
				t.Errorf("column %d, channel %d is %v, want %v", x, i, got, want)
			}
		}
	}
}
