package ibl

import (
	"math"
	"reflect"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/x448/float16"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/assettest"

	"github.com/keel/keel/internal/test/panoramatest"
)

func texel(level []uint16, i int, scale float32) (rgb mgl64.Vec3) {
	for c := range rgb {
		rgb[c] = float64(float16.Frombits(level[4*i+c]).Float32()) * float64(scale)
	}
	return rgb
}

func TestTheBackdropKeepsUsableLightOfAnySize(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct {
		m             *hdr.Image
		width, height int
		want          mgl64.Vec3
	}{
		{panoramatest.Plain(3, 7, [3]float32{3e38, 1e38, 1e35}), 3, 7, mgl64.Vec3{3e38, 1e38, 1e35}},
		{panoramatest.Plain(700, 1, [3]float32{1e-20, 2e-20, 0}), 200, 1, mgl64.Vec3{1e-20, 2e-20, 0}},
		{panoramatest.Plain(300, 150, [3]float32{0.3, 0.7, 2}), 200, 100, mgl64.Vec3{0.3, 0.7, 2}},
		{panoramatest.Plain(4, 2, [3]float32{nan, inf, 2}), 4, 2, mgl64.Vec3{0, 0, 2}},
		{panoramatest.Plain(4, 2, [3]float32{-1, -inf, 2}), 4, 2, mgl64.Vec3{0, 0, 2}},
		{nil, 1, 1, mgl64.Vec3{}}, {&hdr.Image{}, 1, 1, mgl64.Vec3{}}, {&hdr.Image{Width: 4, Height: 2}, 1, 1, mgl64.Vec3{}},
	} {
		light := Prepare(c.m, 200, true)
		if b := light.Backdrop; b.Width != c.width || b.Height != c.height {
			t.Fatalf("the backdrop is %dx%d, want %dx%d", b.Width, b.Height, c.width, c.height)
		}
		for i := range c.width * c.height {
			if got := texel(light.Backdrop.Texels, i, light.Scale); !(panoramatest.RelativeError(got, c.want) < 0.001) {
				t.Fatalf("texel %d is %v, want %v", i, got, c.want)
			}
		}
	}
}

var panoramas = []string{"spruit_sunrise_1k.hdr", "lebombo_1k.hdr"}

func load(tb testing.TB, name string) *hdr.Image {
	tb.Helper()
	m, err := hdr.Load(assettest.Path(tb, "env", name))
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestResultDoesNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := Prepare(withDisc(mgl64.Vec3{0, 0.6, 0.8}, 2, 4000), 400, true)
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(one, Prepare(withDisc(mgl64.Vec3{0, 0.6, 0.8}, 2, 4000), 400, true)) {
		t.Error("five cores give other textures than one")
	}
}

func BenchmarkPrepare(b *testing.B) {
	for _, name := range panoramas {
		b.Run(name, func(b *testing.B) {
			m := load(b, name)
			for b.Loop() {
				Prepare(m, 4096, true)
			}
		})
	}
	b.Run("sky", func(b *testing.B) {
		for b.Loop() {
			Prepare(Sky([3]float32{1, 1, 0}), 4096, true)
		}
	})
}
