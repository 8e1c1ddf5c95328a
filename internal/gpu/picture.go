package gpu

import "image"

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
