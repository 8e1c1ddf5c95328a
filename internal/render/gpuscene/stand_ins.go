package gpuscene

import (
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// targetFormats are those in which the targets of effects that can be off are sampled.
var targetFormats = [...]gpu.Format{gpu.R8, gpu.RG8, gpu.RGBA8, gpu.RGBA16F, gpu.R32F, gpu.D32F}

// White returns a white image, for a binding whose feature is off.
func (w *Scene) White() *gpu.Binding { return w.WhiteLike(gpu.RGBA8) }

// WhiteLike is White in the format of the target that it stands for, which spares lavapipe
// compiling a shader both for the target and for its stand-in.
func (w *Scene) WhiteLike(format gpu.Format) *gpu.Binding {
	return &w.whites[slices.Index(targetFormats[:], format)]
}

func (w *Scene) makeWhites() (err error) {
	for i, format := range targetFormats {
		desc := gpu.ImageDesc{Name: "white", Format: format, Width: 1, Height: 1, Shared: true, Roomy: true}
		if w.whites[i].Image, err = w.device.NewFilledTexture(desc, 1); err != nil {
			return err
		}
	}
	return nil
}
