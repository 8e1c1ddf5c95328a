package mip

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/keel/keel/hdr"
)

func paint(width, height int, at func(x, y int) color.NRGBA) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			m.SetNRGBA(x, y, at(x, y))
		}
	}
	return m
}

func noise(width, height int) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pix) // It cannot fail.
	return m
}

func TestSizes(t *testing.T) {
	for _, c := range []struct {
		width, height, maxSize int
		want                   [][2]int
	}{
		{0, 4, 0, nil},
		{1, 1, 0, [][2]int{{1, 1}}},
		{1, 5, 0, [][2]int{{1, 5}, {1, 2}, {1, 1}}},
		{15, 4, 0, [][2]int{{15, 4}, {7, 2}, {3, 1}, {1, 1}}},
		{4, 15, 7, [][2]int{{2, 7}, {1, 3}, {1, 1}}},
		{4, 15, 1, [][2]int{{1, 1}}},
	} {
		var got [][2]int
		for _, l := range Chain(noise(c.width, c.height), Options{MaxSize: c.maxSize}) {
			got = append(got, [2]int{l.Width, len(l.Pix) / 4 / l.Width})
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%d×%d up to %d: got %v, want %v", c.width, c.height, c.maxSize, got, c.want)
		}
	}
}

func TestAverages(t *testing.T) {
	for name, c := range map[string]struct {
		options   Options
		row, want []byte
	}{
		"data":       {Options{}, []byte{0, 0, 10, 0, 254, 254, 30, 254}, []byte{127, 127, 20, 127}},
		"light":      {Options{SRGB: true}, []byte{0, 0, 0, 0, 255, 255, 0, 254}, []byte{188, 188, 0, 127}},
		"by opacity": {Options{AlphaWeighted: true}, []byte{200, 0, 0, 150, 0, 200, 0, 50}, []byte{150, 50, 0, 100}},
		"invisible":  {Options{AlphaWeighted: true}, []byte{200, 0, 0, 0, 0, 200, 0, 0}, []byte{100, 100, 0, 0}},
		"odd side": {
			Options{},
			[]byte{250, 0, 0, 0, 0, 250, 0, 0, 0, 0, 250, 0, 0, 0, 0, 250, 0, 0, 0, 0},
			[]byte{100, 100, 50, 0, 0, 0, 50, 100},
		},
	} {
		n := len(c.row) / 4
		for shape, m := range map[string]*image.NRGBA{
			"row":      {Pix: c.row, Stride: 4 * n, Rect: image.Rect(0, 0, n, 1)},
			"column":   {Pix: c.row, Stride: 4, Rect: image.Rect(0, 0, 1, n)},
			"two rows": {Pix: bytes.Repeat(c.row, 2), Stride: 4 * n, Rect: image.Rect(0, 0, n, 2)},
		} {
			if got := Chain(m, c.options)[1].Pix; !bytes.Equal(got, c.want) {
				t.Errorf("%s, %s: got %v, want %v", name, shape, got, c.want)
			}
		}
	}
}

func TestFlatColorsSurvive(t *testing.T) {
	for code := range 256 {
		v := byte(code)
		m := paint(14, 6, func(int, int) color.NRGBA { return color.NRGBA{v, v, v, v} })
		for _, o := range []Options{{}, {SRGB: true}, {SRGB: true, AlphaWeighted: true, AlphaCutoff: 0.5}} {
			for _, l := range Chain(m, o) {
				if bytes.Count(l.Pix, []byte{v}) != len(l.Pix) {
					t.Fatalf("%+v: %d became %v", o, v, l.Pix)
				}
			}
		}
	}
}

func TestBrightnessDoesNotDrift(t *testing.T) {
	meanRed := func(l Level) float64 {
		var total float64
		for i := 0; i < len(l.Pix); i += 4 {
			total += hdr.DecodeSRGB(float64(l.Pix[i]) / 255)
		}
		return 255 * hdr.EncodeSRGB(total/float64(l.Width*l.Height))
	}
	for _, m := range []*image.NRGBA{noise(256, 256), noise(255, 127), noise(1, 999)} {
		levels := Chain(m, Options{SRGB: true})
		want := meanRed(levels[0])
		for _, l := range levels {
			if got := meanRed(l); math.Abs(got-want) > 0.51 {
				t.Errorf("%v at %d×%d: mean code %.2f, want %.2f", m.Rect, l.Width, l.Height, got, want)
			}
		}
	}
}

func TestFirstLevel(t *testing.T) {
	m := noise(8, 8)
	all := Options{SRGB: true, AlphaWeighted: true, AlphaCutoff: 0.7}
	if top := Chain(m, all)[0]; &top.Pix[0] != &m.Pix[0] || !bytes.Equal(m.Pix, noise(8, 8).Pix) {
		t.Error("a tight image was copied or changed")
	}
	for _, r := range []image.Rectangle{image.Rect(0, 2, 8, 5), image.Rect(3, 1, 8, 8)} {
		part := paint(r.Dx(), r.Dy(), func(x, y int) color.NRGBA { return m.NRGBAAt(r.Min.X+x, r.Min.Y+y) })
		if !reflect.DeepEqual(Chain(m.SubImage(r).(*image.NRGBA), all), Chain(part, all)) {
			t.Errorf("the sub-image %v differs from a copy of it", r)
		}
	}
}

// foliage scatters soft green leaves over a transparent magenta.
func foliage(size int) *image.NRGBA {
	m := paint(size, size, func(int, int) color.NRGBA { return color.NRGBA{255, 0, 255, 0} })
	random := rand.New(rand.NewPCG(1, 2))
	for range size * size / 60 {
		left, top := random.IntN(size), random.IntN(size)
		for i := range 4 * 6 {
			m.SetNRGBA(left+i%4, top+i/4, color.NRGBA{10, 150, 30, byte(255 - 6*i)})
		}
	}
	return m
}

func TestTransparentColorStaysOut(t *testing.T) {
	for _, size := range []int{64, 75} {
		for _, l := range Chain(foliage(size), Options{SRGB: true, AlphaWeighted: true})[1:] {
			for i := 0; i < len(l.Pix); i += 4 {
				if got := [3]byte(l.Pix[i:]); got != [3]byte{10, 150, 30} {
					t.Fatalf("size %d, level of %d: a texel is %v", size, l.Width, got)
				}
			}
		}
	}
}

func TestCoverageIsKept(t *testing.T) {
	for _, cutoff := range []float32{0.1, 0.5, 0.8} {
		coverage := func(l Level) (share float64) {
			const n = 6 // Points across a texel.
			at := func(x, y int) float64 { return float64(l.Pix[4*(y/n%l.Height*l.Width+x/n%l.Width)+3]) / 255 }
			for i := range n * n * l.Width * l.Height {
				x, y := i%(n*l.Width), i/(n*l.Width)
				u, v := (float64(x%n)+0.5)/n, (float64(y%n)+0.5)/n
				if (at(x, y)*(1-u)+at(x+n, y)*u)*(1-v)+(at(x, y+n)*(1-u)+at(x+n, y+n)*u)*v >= float64(cutoff) {
					share += 1 / float64(n*n*l.Width*l.Height)
				}
			}
			return share
		}
		levels := Chain(foliage(300), Options{AlphaCutoff: cutoff})
		want := coverage(levels[0])
		for _, l := range levels {
			if got := coverage(l); math.Abs(got-want) > 0.01+1/float64(l.Width*l.Height) {
				t.Errorf("cutoff %g, level of %d: %.3f passes, want %.3f", cutoff, l.Width, got, want)
			}
		}
	}
}

func BenchmarkChain(b *testing.B) {
	for name, c := range map[string]struct {
		image   *image.NRGBA
		options Options
	}{
		"color":   {noise(1024, 1024), Options{SRGB: true}},
		"odd":     {noise(1023, 1023), Options{SRGB: true}},
		"normals": {bumps(1024, 1024), Options{Normals: true}},
		"foliage": {foliage(1024), Options{SRGB: true, AlphaWeighted: true, AlphaCutoff: 0.5}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Chain(c.image, c.options)
			}
		})
	}
}
