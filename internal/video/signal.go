package video

import (
	"encoding/binary"
	"image"
	"math"
)

// A signal is a way to store colour as limited-range Y'CbCr 4:2:0. The names are ffmpeg's.
// Frames are converted here, since ffmpeg's scaler is two 10-bit codes off at paper white.
type signal struct {
	encoder, pixelFormat        string
	primaries, transfer, matrix string
	bits                        int
	// red and blue are their shares of luma.
	red, blue float32
}

var (
	sdr   = signal{"libx264", "yuv420p", "bt709", "bt709", "bt709", 8, 0.2126, 0.0722}
	hdr10 = signal{"libx265", "yuv420p10le", "bt2020", "smpte2084", "bt2020nc", 10, 0.2627, 0.0593}
)

// appendPlanes appends a frame's Y', then its Cb, then its Cr.
func (s *signal) appendPlanes(out []byte, frame image.RGBA64Image) []byte {
	width, height := frame.Bounds().Dx(), frame.Bounds().Dy()
	chroma := make([][2]float32, width*height/2) // Each the mean of two rows.
	for y := range height {
		row := chroma[y/2*width:]
		for x := range width {
			p := frame.RGBA64At(x, y)
			r, g, b := float32(p.R)/math.MaxUint16, float32(p.G)/math.MaxUint16, float32(p.B)/math.MaxUint16
			luma := g + s.red*(r-g) + s.blue*(b-g)
			out = s.appendCode(out, 16+219*luma)
			row[x][0] += (b - luma) / (1 - s.blue) / 4
			row[x][1] += (r - luma) / (1 - s.red) / 4
		}
	}
	for plane := range 2 {
		for y := range height / 2 {
			row := chroma[y*width:]
			for x := 0; x < width; x += 2 { // Players take chroma to lie on the even columns.
				out = s.appendCode(out, 128+224*(row[max(x-1, 0)][plane]+2*row[x][plane]+row[x+1][plane])/4)
			}
		}
	}
	return out
}

// appendCode takes a value on the scale of 8 bits.
func (s *signal) appendCode(out []byte, value float32) []byte {
	if s.bits == 8 {
		return append(out, byte(value+0.5))
	}
	return binary.LittleEndian.AppendUint16(out, uint16(4*value+0.5))
}
