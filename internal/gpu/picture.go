package gpu

import (
	"errors"
	"image"
)

// NewPicture makes an RGBA8 texture with no mips, for both queues, from a host's image.
func (d *Device) NewPicture(m *image.NRGBA) (*Image, error) {
	if !HasPixels(m) {
		return nil, errors.New("the image is empty, or has too few texels for its bounds")
	}
	return d.NewTexture(ImageDesc{Name: "the image", Format: RGBA8, Width: m.Rect.Dx(), Height: m.Rect.Dy(), Shared: true}, [][]byte{TexelsOf(m, m.Rect)})
}

// TexelsOf returns a part of an image with no gaps between its rows, and copies it only if it has some.
func TexelsOf(m *image.NRGBA, part image.Rectangle) []byte {
	row, start := 4*part.Dx(), m.PixOffset(part.Min.X, part.Min.Y)
	if m.Stride == row {
		return m.Pix[start:][:row*part.Dy()]
	}
	texels := make([]byte, 0, row*part.Dy())
	for y := range part.Dy() {
		texels = append(texels, m.Pix[start+y*m.Stride:][:row]...)
	}
	return texels
}

// HasPixels reports whether an image has any texels, and all that its bounds promise.
func HasPixels(m *image.NRGBA) bool {
	size := m.Rect.Size()
	return size.X > 0 && size.Y > 0 && m.Stride >= 4*size.X && len(m.Pix) >= (size.Y-1)*m.Stride+4*size.X
}
