package imagefile

import (
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"math/rand/v2"
	"testing"
)

func within(a, b color.NRGBA, tolerance uint8) bool {
	gap := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B), gap(a.A, b.A)) <= tolerance
}

func TestFastPathsAgreeWithImagePackage(t *testing.T) {
	size, random := image.Rect(0, 0, 13, 7), rand.NewChaCha8([32]byte{})
	var sources []image.Image
	for _, picture := range []draw.Image{
		image.NewRGBA(size), image.NewRGBA64(size), image.NewNRGBA64(size), image.NewGray(size),
		image.NewGray16(size), image.NewPaletted(size, palette.Plan9), image.NewCMYK(size),
	} {
		for i := range size.Dx() * size.Dy() {
			bits := random.Uint64()
			picture.Set(i%size.Dx(), i/size.Dx(), color.RGBA64{uint16(bits), uint16(bits >> 16), uint16(bits >> 32), 0xffff})
		}
		sources = append(sources, picture)
	}
	for ratio := range chromaShifts {
		picture := image.NewYCbCr(size, image.YCbCrSubsampleRatio(ratio))
		for _, plane := range [][]byte{picture.Y, picture.Cb, picture.Cr} {
			_, _ = random.Read(plane)
		}
		sources = append(sources, picture)
	}
	for _, source := range sources {
		got := toNRGBA(source, fullRange)
		for i := range size.Dx() * size.Dy() {
			x, y := i%size.Dx(), i/size.Dx()
			// The image package truncates where the fast paths round.
			if want := color.NRGBAModel.Convert(source.At(x, y)).(color.NRGBA); !within(got.NRGBAAt(x, y), want, 1) {
				t.Fatalf("%T at (%d, %d): got %v, want %v", source, x, y, got.NRGBAAt(x, y), want)
			}
		}
	}
}
