package engine

import (
	"cmp"
	"encoding/binary"
	"image"
	"time"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
)

// SetGrade changes the grade's LUT, which applies to every output but Linear. Nil removes
// it. It copies the LUT, waits for nothing, compiles nothing and keeps the image's
// history. If it fails, the old grade stays.
func (r *Renderer) SetGrade(lut *hdr.LUT) error {
	if r.passes == nil {
		return errClosed
	}
	if err := lut.Validate(); err != nil {
		return err
	}
	return cmp.Or(r.passes.SetGrade(lut), r.device.ValidationErrors())
}

// SDR waits for the last frame, and returns it in sRGB. [Renderer.Capture] does not wait.
func (r *Renderer) SDR() (*image.RGBA, error) { return sdrImage(r.read(spirv.EncodeSRGB)) }

// HDR10 waits for the last frame, and returns it in BT.2020, encoded as ST 2084.
// [hdr.EncodePQPNG] writes it to a file.
func (r *Renderer) HDR10() (*image.RGBA64, error) { return hdr10Image(r.read(spirv.EncodePQ)) }

// Linear waits for the last frame, and returns it after exposure and before tone mapping,
// without the HUD. [hdr.EncodeEXR] writes it to a file.
func (r *Renderer) Linear() (*hdr.Image, error) { return linearImage(r.read(spirv.EncodeLinear)) }

// Diagram draws the compiled frame as SVG: its passes by queue, their waits, and the lifetime
// and memory of each target.
func (r *Renderer) Diagram() ([]byte, error) {
	if r.passes == nil {
		return nil, errClosed
	}
	return r.passes.Runner().SVG(), nil
}

func (r *Renderer) bounds() image.Rectangle { return image.Rect(0, 0, r.config.Width, r.config.Height) }

func (r *Renderer) output(encoding int) (gpu.Source, error) {
	if r.passes == nil {
		return gpu.Source{}, errClosed
	}
	return r.passes.Output(encoding)
}

func (r *Renderer) read(encoding int) ([]byte, image.Rectangle, error) {
	from, err := r.output(encoding)
	if err != nil {
		return nil, image.Rectangle{}, err
	}
	defer r.trace.cpu.Since("read", time.Now(), r.stats.submitted)
	var texels []byte
	// On a device with one heap, the copy competes with the textures. The last try's error is the one to report.
	_ = r.passes.Scene.Assets().MakeRoom(r.device, func() error {
		texels, err = r.device.Read(from.Image, from.Layout)
		return err
	})
	return texels, r.bounds(), cmp.Or(err, r.device.ValidationErrors())
}

func sdrImage(texels []byte, bounds image.Rectangle, err error) (*image.RGBA, error) {
	if err != nil {
		return nil, err
	}
	return &image.RGBA{Pix: texels, Stride: 4 * bounds.Dx(), Rect: bounds}, nil
}

func hdr10Image(texels []byte, bounds image.Rectangle, err error) (*image.RGBA64, error) {
	if err != nil {
		return nil, err
	}
	const lowBytes = 0x00ff00ff00ff00ff
	for rest := texels; len(rest) >= 8; rest = rest[8:] { // Package image is big-endian.
		texel := binary.LittleEndian.Uint64(rest)
		binary.LittleEndian.PutUint64(rest, texel&lowBytes<<8|texel>>8&lowBytes)
	}
	return &image.RGBA64{Pix: texels, Stride: 8 * bounds.Dx(), Rect: bounds}, nil
}

func linearImage(texels []byte, bounds image.Rectangle, err error) (*hdr.Image, error) {
	if err != nil {
		return nil, err
	}
	return frame.LinearImage(texels, bounds.Dx(), bounds.Dy()), nil
}
