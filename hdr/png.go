package hdr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"math"
	"slices"
)

// EncodeSRGBPNG writes m, which must hold sRGB codes, as a PNG that is tagged as sRGB.
func EncodeSRGBPNG(w io.Writer, m *image.RGBA) error {
	if m == nil || m.Rect.Empty() {
		return errors.New("hdr: the image is empty")
	}
	// For readers that lack the sRGB chunk, PNG prescribes a gamma, and the x and y of white, red,
	// green and blue, all in units of 0.00001.
	primaries, _ := binary.Append(nil, binary.BigEndian, []uint32{31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000})
	const perceptualIntent, gamma = 0, 45455
	tags := appendChunk(nil, "sRGB", []byte{perceptualIntent})
	tags = appendChunk(tags, "gAMA", binary.BigEndian.AppendUint32(nil, gamma))
	return encodeTagged(w, m, appendChunk(tags, "cHRM", primaries))
}

// EncodePQPNG writes m, which must be opaque and hold full-range BT.2020 ST 2084 codes, as a
// 16-bit RGB PNG that is tagged as HDR10. peakNits is the peak of the display that m was
// made for. MaxCLL and MaxFALL are measured from m.
func EncodePQPNG(w io.Writer, m *image.RGBA64, peakNits float64) error {
	switch {
	case m == nil || m.Rect.Empty():
		return errors.New("hdr: the image is empty")
	case !m.Opaque():
		return errors.New("hdr: the image is not opaque")
	case math.IsNaN(peakNits) || peakNits <= 0 || peakNits > pqPeakNits:
		return fmt.Errorf("hdr: a peak of %g nits is outside ST 2084's range of 0 to %d", peakNits, pqPeakNits)
	}

	// The x and y of BT.2020's red, green, blue and white, in units of 0.00002.
	display, _ := binary.Append(nil, binary.BigEndian, []uint16{35400, 14600, 8500, 39850, 6550, 2300, 15635, 16450})
	const blackNits = 0.0001
	const primariesBT2020, transferPQ, matrixRGB, fullRange = 9, 16, 0, 1

	tags := appendChunk(nil, "cICP", []byte{primariesBT2020, transferPQ, matrixRGB, fullRange})
	tags = appendChunk(tags, "mDCV", appendNits(display, peakNits, blackNits))
	maxCLL, maxFALL := LightLevels(m)
	return encodeTagged(w, m, appendChunk(tags, "cLLI", appendNits(nil, maxCLL, maxFALL)))
}

// encodeTagged writes a PNG with more chunks after its header, which package png cannot.
func encodeTagged(w io.Writer, m image.Image, chunks []byte) error {
	var plain bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&plain, m); err != nil {
		return err
	}
	const signatureAndIHDR = 8 + 25
	if _, err := w.Write(slices.Concat(plain.Next(signatureAndIHDR), chunks)); err != nil {
		return err
	}
	_, err := plain.WriteTo(w)
	return err
}

// LightLevels measures a frame of ST 2084 codes by each pixel's brightest channel. It returns the
// highest, MaxCLL, and the mean, MaxFALL, in nits.
func LightLevels(m image.RGBA64Image) (highest, mean float64) {
	bounds, histogram := m.Bounds(), make([]int, 1<<16)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			p := m.RGBA64At(x, y)
			histogram[max(p.R, p.G, p.B)]++
		}
	}
	var total float64
	for code, count := range histogram {
		if count > 0 {
			highest = DecodePQ(float64(code) / math.MaxUint16)
			total += highest * float64(count)
		}
	}
	return highest, total / float64(max(bounds.Dx()*bounds.Dy(), 1))
}

func appendNits(b []byte, levels ...float64) []byte {
	const unit = 0.0001
	for _, nits := range levels {
		b = binary.BigEndian.AppendUint32(b, uint32(math.Round(nits/unit)))
	}
	return b
}

func appendChunk(b []byte, kind string, data []byte) []byte {
	b = binary.BigEndian.AppendUint32(b, uint32(len(data)))
	start := len(b)
	b = append(append(b, kind...), data...)
	return binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b[start:]))
}
