package gpuscene

import (
	"image"

	"github.com/keel/keel/internal/gpu"
)

// Picture is an image as it is, with no mips, for the UI and for custom passes.
type Picture struct {
	assets  *Assets
	texture *texture
}

// AcquirePicture puts an image on the device until the result is released.
func (sc *Scene) AcquirePicture(m *image.NRGBA) (*Picture, error) {
	t, err := acquire[*texture](sc, textureKey{source: m, flat: true}, "the image")
	if err != nil {
		return nil, err
	}
	return &Picture{sc.assets, t}, nil
}

// Binding returns what a shader samples it by.
func (p *Picture) Binding() gpu.Binding { return gpu.Binding{Image: p.texture.image} }

// Edits counts the times that its texels were replaced.
func (p *Picture) Edits() uint32 { return p.texture.edits.Load() }

// Release gives it up.
func (p *Picture) Release() { p.assets.release(p.texture) }
