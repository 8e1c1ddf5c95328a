package mp4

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
	// siting is where chroma lies. It is always on the even columns: left means between two rows,
	// and topleft on the even ones.
	siting string
	bits   int
	// red and blue are their shares of luma.
	red, blue float32
}

var (
	sdr   = signal{"libx264", "yuv420p", "bt709", "bt709", "bt709", "left", 8, 0.2126, 0.0722}
	hdr10 = signal{"libx265", "yuv420p10le", "bt2020", "smpte2084", "bt2020nc", "topleft", 10, 0.2627, 0.0593}
)

// appendPlanes appends a frame's Y', then its Cb, then its Cr.
func (s *signal) appendPlanes(out []byte, frame image.RGBA64Image) []byte {
	width, height := frame.Bounds().Dx(), frame.Bounds().Dy()
	chroma, row := make([][2]float32, width/2*height), make([][2]float32, width) // Halved across first.
	for y := range height {
		for x := range width {
			p := frame.RGBA64At(x, y)
			r, g, b := float32(p.R)/math.MaxUint16, float32(p.G)/math.MaxUint16, float32(p.B)/math.MaxUint16
			luma := g + s.red*(r-g) + s.blue*(b-g)
			out = s.appendCode(out, 16+219*luma)
			row[x] = [2]float32{(b - luma) / (1 - s.blue) / 2, (r - luma) / (1 - s.red) / 2}
		}
		for x := 0; x < width; x += 2 {
			for plane := range 2 {
				chroma[(y*width+x)/2][plane] = (row[max(x-1, 0)][plane] + 2*row[x][plane] + row[x+1][plane]) / 4
			}
		}
	}
	weights := [3]float32{0, 0.5, 0.5}
	if s.siting == "topleft" {
		weights = [3]float32{0.25, 0.5, 0.25}
	}
	for plane := range 2 {
		for y := 0; y < height; y += 2 {
			above, even, below := chroma[max(y-1, 0)*width/2:], chroma[y*width/2:], chroma[(y+1)*width/2:]
			for x := range width / 2 {
				out = s.appendCode(out, 128+224*(weights[0]*above[x][plane]+weights[1]*even[x][plane]+weights[2]*below[x][plane]))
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
