package imagefile

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
)

// levels turns BT.601 luma and chroma into RGB. The factors are in 16.16 fixed point.
type levels struct{ black, luma, redCr, greenCb, greenCr, blueCb int32 }

var (
	fullRange = levels{0, 65536, 91881, 22554, 46802, 116130}
	// Lossy WebP keeps luma between 16 and 235, as video does. Its decoder returns the
	// same type as JPEG's, which the image package would convert with washed-out blacks.
	videoRange = levels{16, 76309, 104597, 25675, 53279, 132201}
)

// toNRGBA converts what a decoder returns, and may reuse its memory. The colour of a
// transparent texel is kept: filtering blends it in, and in a data map alpha is not coverage.
func toNRGBA(source image.Image, l levels) *image.NRGBA {
	switch s := source.(type) {
	case *image.NRGBA:
		return s
	case *image.RGBA:
		if s.Opaque() {
			return &image.NRGBA{Pix: s.Pix, Stride: s.Stride, Rect: s.Rect}
		}
	}
	out := image.NewNRGBA(source.Bounds())
	convert := rowConverter(source, l)
	if convert == nil {
		draw.Draw(out, out.Rect, source, out.Rect.Min, draw.Src)
		return out
	}
	for y := range out.Rect.Dy() {
		convert(out.Pix[y*out.Stride:][:out.Stride], y)
	}
	return out
}

// rowConverter returns a function that writes row y of an image whose origin is (0, 0),
// or nil for a rare kind of image.
func rowConverter(source image.Image, l levels) func(row []byte, y int) {
	switch s := source.(type) {
	case *image.YCbCr:
		return func(row []byte, y int) { l.convertRow(row, s, y) }
	case *image.NYCbCrA:
		return func(row []byte, y int) {
			l.convertRow(row, &s.YCbCr, y)
			for x, alpha := range s.A[y*s.AStride:][:len(row)/4] {
				row[4*x+3] = alpha
			}
		}
	case *image.Gray:
		return func(row []byte, y int) {
			for x, grey := range s.Pix[y*s.Stride:][:len(row)/4] {
				*(*[4]byte)(row[4*x:]) = [4]byte{grey, grey, grey, 255}
			}
		}
	case *image.Gray16:
		return func(row []byte, y int) {
			for x := range len(row) / 4 {
				grey := toByte(s.Pix[y*s.Stride+2*x:])
				*(*[4]byte)(row[4*x:]) = [4]byte{grey, grey, grey, 255}
			}
		}
	case *image.Paletted:
		var palette [256][4]byte
		for i, entry := range s.Palette {
			c := color.NRGBAModel.Convert(entry).(color.NRGBA)
			palette[i] = [4]byte{c.R, c.G, c.B, c.A}
		}
		return func(row []byte, y int) {
			for x, index := range s.Pix[y*s.Stride:][:len(row)/4] {
				*(*[4]byte)(row[4*x:]) = palette[index]
			}
		}
	case *image.NRGBA64:
		return func(row []byte, y int) { narrowRow(row, s.Pix[y*s.Stride:]) }
	case *image.RGBA64:
		if s.Opaque() {
			return func(row []byte, y int) { narrowRow(row, s.Pix[y*s.Stride:]) }
		}
	}
	return nil
}

// chromaShifts holds the log2 of the texels in a row that share their chroma.
var chromaShifts = [...]uint{
	image.YCbCrSubsampleRatio444: 0, image.YCbCrSubsampleRatio440: 0,
	image.YCbCrSubsampleRatio422: 1, image.YCbCrSubsampleRatio420: 1,
	image.YCbCrSubsampleRatio411: 2, image.YCbCrSubsampleRatio410: 2,
}

func (l levels) convertRow(row []byte, s *image.YCbCr, y int) {
	start, shift := s.COffset(0, y), chromaShifts[s.SubsampleRatio]&3
	blues, reds := s.Cb[start:], s.Cr[start:]
	for x, code := range s.Y[y*s.YStride:][:len(row)/4] {
		luma := (int32(code)-l.black)*l.luma + 1<<15
		cb, cr := int32(blues[x>>shift])-128, int32(reds[x>>shift])-128
		r, g, b := (luma+l.redCr*cr)>>16, (luma-l.greenCb*cb-l.greenCr*cr)>>16, (luma+l.blueCb*cb)>>16
		if uint32(r|g|b) > 255 {
			r, g, b = min(max(r, 0), 255), min(max(g, 0), 255), min(max(b, 0), 255)
		}
		binary.LittleEndian.PutUint32(row[4*x:], uint32(r|g<<8|b<<16)|255<<24)
	}
}

func narrowRow(row, wide []byte) {
	for i := range row {
		row[i] = toByte(wide[2*i:])
	}
}

// toByte rounds a big-endian 16-bit sample to 8 bits.
func toByte(sample []byte) byte { return byte((uint32(sample[0])<<8 + uint32(sample[1]) + 128) / 257) }
