package ui

import (
	"image"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
)

// hostTextures holds the host's images on the device for as long as they are in use.
type hostTextures struct {
	held map[*image.NRGBA]*hostTexture
}

type hostTexture struct {
	*gpuscene.Picture
	kept bool
}

// acquire holds an image until a sweep finds it not kept. Nil needs no holding.
func (t *hostTextures) acquire(scene *gpuscene.Scene, m *image.NRGBA) error {
	if m == nil || t.held[m] != nil {
		return nil
	}
	uploaded, err := scene.AcquirePicture(m)
	if err != nil {
		return err
	}
	if t.held == nil {
		t.held = map[*image.NRGBA]*hostTexture{}
	}
	t.held[m] = &hostTexture{Picture: uploaded}
	return nil
}

func (t *hostTextures) keep(m *image.NRGBA) {
	if held := t.held[m]; held != nil {
		held.kept = true
	}
}

// sweep lets go of the images that were not kept since the last sweep.
func (t *hostTextures) sweep() {
	for m, held := range t.held {
		if !held.kept {
			held.Release()
			delete(t.held, m)
		}
		held.kept = false
	}
}

// binding returns an image that is held, or white for nil.
func (t *hostTextures) binding(v *frame.View, m *image.NRGBA) gpu.Binding {
	if m == nil {
		return v.White()
	}
	return t.held[m].Binding()
}

func (t *hostTextures) close() {
	for _, held := range t.held {
		held.Release()
	}
}
