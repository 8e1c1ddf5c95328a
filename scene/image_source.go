package scene

import (
	"fmt"
	"image"
)

// ImageSource stands in for the texels of an image that has a Rect and no Pix, so that the host need
// not hold them. A renderer decodes it whenever it needs mips that the device lacks.
type ImageSource struct {
	// Image is the one that it stands for.
	Image *image.NRGBA
	// Decode returns the same texels each time, in an image of that size. Any goroutine may call it.
	Decode func() (*image.NRGBA, error)
}

// Texels returns the map's image with its Pix, decoding it if need be. It returns nil for no map.
// To edit such an image, first fill it: *m.Image = *texels.
func (m Map) Texels() (*image.NRGBA, error) {
	if m.Source == nil || m.Image == nil || m.Source.Image != m.Image || m.Source.Decode == nil || len(m.Image.Pix) > 0 {
		return m.Image, nil
	}
	texels, err := m.Source.Decode()
	if want := m.Image.Rect.Size(); err == nil && (texels == nil || texels.Rect.Size() != want) {
		return nil, fmt.Errorf("the image's source did not decode to %dx%d texels", want.X, want.Y)
	}
	return texels, err
}
