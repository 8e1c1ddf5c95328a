package hdr

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/hdr/internal/ultrahdr"
	"github.com/keel/keel/internal/data/colorspace"
)

// EncodeGainMapJPEG writes one frame's SDR and HDR10 pictures, as [EncodeSRGBPNG] and [EncodePQPNG] take
// them, in one Ultra HDR JPEG. Any program shows the first, and one that knows gain maps shows as much
// of the second as its screen has room for. paperWhiteNits is where SDR's white lies in HDR10.
// Colours outside BT.709 are clipped to it.
func EncodeGainMapJPEG(w io.Writer, sdr *image.RGBA, hdr10 *image.RGBA64, paperWhiteNits float64) error {
	switch {
	case sdr == nil || hdr10 == nil || sdr.Rect.Empty():
		return errors.New("hdr: the image is empty")
	case sdr.Rect.Size() != hdr10.Rect.Size():
		return fmt.Errorf("hdr: the SDR image is %v and the HDR10 one %v, but they must be of one size", sdr.Rect.Size(), hdr10.Rect.Size())
	case !(paperWhiteNits >= 1 && paperWhiteNits <= pqPeakNits):
		return fmt.Errorf("hdr: a paper white of %g nits is outside 1 to %d", paperWhiteNits, pqPeakNits)
	}
	gains, metadata := gainMap(sdr, hdr10, paperWhiteNits)
	var primary, secondary bytes.Buffer
	quality := &jpeg.Options{Quality: 95}
	if err := cmp.Or(jpeg.Encode(&primary, sdr, quality), jpeg.Encode(&secondary, gains, quality)); err != nil {
		return err
	}
	_, err := w.Write(ultrahdr.Join(primary.Bytes(), secondary.Bytes(), metadata))
	return err
}

// gainMap has a gain for each channel, since HDR's highlights keep colour that SDR's lose.
func gainMap(sdr *image.RGBA, hdr10 *image.RGBA64, paperWhiteNits float64) (*image.RGBA, ultrahdr.Metadata) {
	const leastStops = 0.125 // Readers divide by the range and by the headroom.
	m := ultrahdr.Metadata{MaxStops: leastStops, Offset: 1.0 / 64}
	dim, bright := make([]float64, 1<<8), make([]float64, 1<<16)
	for code := range dim {
		dim[code] = DecodeSRGB(float64(code) / math.MaxUint8)
	}
	for code := range bright {
		bright[code] = DecodePQ(float64(code)/math.MaxUint16) / paperWhiteNits
	}

	size, toBT709, brightest := sdr.Rect.Size(), colorspace.BT2020.To(colorspace.BT709), 1.0
	stops := make([]float32, 0, 3*size.X*size.Y)
	for y := range size.Y {
		for x := range size.X {
			from, to := sdr.Pix[y*sdr.Stride+4*x:], hdr10.RGBA64At(hdr10.Rect.Min.X+x, hdr10.Rect.Min.Y+y)
			for c, light := range toBT709.Mul3x1(mgl64.Vec3{bright[to.R], bright[to.G], bright[to.B]}) {
				gain := math.Log2((max(light, 0) + m.Offset) / (dim[from[c]] + m.Offset))
				stops, brightest = append(stops, float32(gain)), max(brightest, light)
				m.MinStops, m.MaxStops = min(m.MinStops, gain), max(m.MaxStops, gain)
			}
		}
	}
	m.HeadroomStops = max(math.Log2(brightest), leastStops)

	gains := image.NewRGBA(image.Rectangle{Max: size})
	for i, gain := range stops {
		gains.Pix[i/3*4+i%3] = uint8(math.Round(math.MaxUint8 * (float64(gain) - m.MinStops) / (m.MaxStops - m.MinStops)))
	}
	return gains, m
}
