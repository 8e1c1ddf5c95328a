package gpu

import (
	"errors"
	"image"
)

// NewPicture makes an RGBA8 texture with no mips, for both queues, from a host's image.
func (d *Device) NewPicture(m *image.NRGBA) (*Image, error) {
	size := m.Rect.Size()
	if m.Rect.Empty() || m.Stride < 4*size.X || len(m.Pix) < (size.Y-1)*m.Stride+4*size.X {
		return nil, errors.New("the image is empty, or has too few texels for its bounds")
	}
	texels := make([]byte, 0, 4*size.X*size.Y)
	for y := range size.Y {
		texels = append(texels, m.Pix[y*m.Stride:][:4*size.X]...)
	}
	return d.NewTexture(ImageDesc{Name: "the image", Format: RGBA8, Width: size.X, Height: size.Y, Shared: true}, [][]byte{texels})
}
