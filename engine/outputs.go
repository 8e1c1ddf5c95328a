package engine

import (
	"cmp"
	"image"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/drawing"
	"github.com/keel/keel/internal/spirv"
)

// SetGrade changes the colour grade, which applies in sRGB to every output but Linear. Nil removes
// it. It copies the LUT and waits for the device, but compiles nothing and keeps the image's
// history. If it fails, the old grade stays.
func (r *Renderer) SetGrade(lut *hdr.LUT) error {
	if r.passes == nil {
		return errClosed
	}
	if err := lut.Validate(); err != nil {
		return err
	}
	return cmp.Or(r.passes.SetGrade(lut), r.device.Complaints())
}

// SDR waits for the last frame, and returns it in sRGB.
func (r *Renderer) SDR() (*image.RGBA, error) {
	texels, err := r.read(spirv.EncodeSRGB)
	if err != nil {
		return nil, err
	}
	return &image.RGBA{Pix: texels, Stride: 4 * r.config.Width, Rect: r.bounds()}, nil
}

// HDR10 waits for the last frame, and returns it in BT.2020, encoded as ST 2084.
// [hdr.EncodePQPNG] writes it to a file.
func (r *Renderer) HDR10() (*image.RGBA64, error) {
	texels, err := r.read(spirv.EncodePQ)
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(texels); i += 2 {
		texels[i], texels[i+1] = texels[i+1], texels[i] // Package image is big-endian.
	}
	return &image.RGBA64{Pix: texels, Stride: 8 * r.config.Width, Rect: r.bounds()}, nil
}

// Linear waits for the last frame, and returns it after exposure and before tone mapping,
// without the HUD. [hdr.EncodeEXR] writes it to a file.
func (r *Renderer) Linear() (*hdr.Image, error) {
	texels, err := r.read(spirv.EncodeLinear)
	if err != nil {
		return nil, err
	}
	return drawing.LinearImage(texels, r.config.Width, r.config.Height), nil
}

// Diagram draws the compiled frame as SVG: its passes by queue, their waits, and the lifetime
// and memory of each target.
func (r *Renderer) Diagram() ([]byte, error) {
	if r.passes == nil {
		return nil, errClosed
	}
	return r.passes.Runner().SVG(), nil
}

func (r *Renderer) bounds() image.Rectangle { return image.Rect(0, 0, r.config.Width, r.config.Height) }

func (r *Renderer) read(encoding int) ([]byte, error) {
	if r.passes == nil {
		return nil, errClosed
	}
	texels, err := r.passes.Read(encoding)
	return texels, cmp.Or(err, r.device.Complaints())
}
