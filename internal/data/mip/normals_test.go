package mip

import (
	"bytes"
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestNormalsByHand(t *testing.T) {
	for name, c := range map[string]struct{ row, want []byte }{
		"flat":        {[]byte{128, 128, 255, 255, 127, 128, 255, 9}, []byte{128, 128, 255, 0}},
		"short":       {[]byte{128, 128, 200, 255, 128, 128, 200, 255}, []byte{128, 128, 255, 0}},
		"3-4-5 ridge": {[]byte{204, 128, 229, 255, 51, 128, 229, 255}, []byte{128, 128, 255, 128}}, // l = 0.8, v = 0.25.
		"steep":       {[]byte{255, 128, 140, 255, 0, 128, 140, 255}, []byte{128, 133, 255, 255}},
		"opposed":     {[]byte{255, 255, 255, 255, 0, 0, 0, 255}, []byte{128, 128, 255, 255}},
	} {
		m := &image.NRGBA{Pix: c.row, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
		if got := Chain(m, Options{Normals: true})[1].Pix; !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func bumps(width, height int) *image.NRGBA {
	m := noise(width, height)
	for i := 0; i < len(m.Pix); i += 4 {
		m.Pix[i], m.Pix[i+1], m.Pix[i+2] = 100+m.Pix[i]/4, 120+m.Pix[i+1]/16, 240
	}
	return m
}

// At these sizes, each texel of a mip covers whole texels of the image.
func TestNormalMipsComeFromTheTopLevel(t *testing.T) {
	for _, size := range [][2]int{{64, 16}, {24, 6}, {1, 12}} {
		m := bumps(size[0], size[1])
		levels := Chain(m, Options{Normals: true})
		for i, got := range levels[0].Pix {
			if i%4 == 3 && got != 0 || i%4 != 3 && got != m.Pix[i] {
				t.Fatalf("%v: byte %d of the first level is %d", size, i, got)
			}
		}
		if !bytes.Equal(m.Pix, bumps(size[0], size[1]).Pix) {
			t.Fatalf("%v: the image changed", size)
		}
		for _, l := range levels[1:] {
			w, h := size[0]/l.Width, size[1]/l.Height
			for i := range l.Width * l.Height {
				var mean mgl64.Vec3
				for k := range w * h {
					c := m.NRGBAAt(i%l.Width*w+k%w, i/l.Width*h+k/w)
					n := mgl64.Vec3{float64(c.R), float64(c.G), float64(c.B)}.Mul(2.0 / 255).Sub(mgl64.Vec3{1, 1, 1})
					mean = mean.Add(n.Normalize().Mul(1 / float64(w*h)))
				}
				lost := math.Sqrt(max(0, (1-mean.Len())/mean.Len()-0.00004))
				for channel, want := range mean.Normalize().Add(mgl64.Vec3{1, 1, 1}).Mul(0.5).Vec4(lost).Mul(255) {
					if got := l.Pix[4*i+channel]; math.Abs(float64(got)-want) > 0.52 {
						t.Fatalf("%v, level of %d, texel %d, channel %d: got %d, want %.2f", size, l.Width, i, channel, got, want)
					}
				}
			}
		}
	}
}
