package hdr

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/keel/keel/hdr/internal/exr"
)

// EncodeEXR writes m as an uncompressed OpenEXR image of 32-bit floats, with no loss.
// It is tagged as linear BT.709.
func EncodeEXR(w io.Writer, m *Image) error {
	if m == nil || m.Width < 1 || m.Height < 1 {
		return errors.New("hdr: the image is empty")
	}
	if len(m.Pix)/3/m.Width < m.Height {
		return fmt.Errorf("hdr: %d values are too few for %d×%d pixels", len(m.Pix), m.Width, m.Height)
	}
	const rowPrefix = 8 // The row's number and its size.
	rowSize := 3 * 4 * m.Width

	out := exrHeader(m.Width, m.Height)
	firstRow := uint64(len(out) + 8*m.Height)
	for y := range m.Height {
		out = binary.LittleEndian.AppendUint64(out, firstRow+uint64(y)*uint64(rowPrefix+rowSize))
	}
	for y := range m.Height {
		out = appendWords(out, uint32(y), uint32(rowSize))
		row := m.Pix[3*y*m.Width:]
		for channel := 2; channel >= 0; channel-- { // The format sorts them by name: B, G, R.
			for x := range m.Width {
				out = binary.LittleEndian.AppendUint32(out, math.Float32bits(row[3*x+channel]))
			}
		}
		if _, err := w.Write(out); err != nil {
			return err
		}
		out = out[:0]
	}
	return nil
}

func exrHeader(width, height int) []byte {
	const version, floatType = 2, 2
	var channels []byte
	for _, name := range []byte("BGR") {
		channels = appendWords(append(channels, name, 0), floatType, 0, 1, 1) // No flags, no subsampling.
	}
	window := appendWords(nil, 0, 0, uint32(width-1), uint32(height-1))
	one := appendWords(nil, math.Float32bits(1))

	header := appendWords([]byte(exr.Magic), version)
	attribute := func(name, kind string, value []byte) {
		header = fmt.Appendf(header, "%s\x00%s\x00", name, kind)
		header = append(appendWords(header, uint32(len(value))), value...)
	}
	attribute("channels", "chlist", append(channels, 0))
	attribute("colorInteropID", "string", []byte("lin_rec709_scene"))
	attribute("compression", "compression", []byte{0})
	attribute("dataWindow", "box2i", window)
	attribute("displayWindow", "box2i", window)
	attribute("lineOrder", "lineOrder", []byte{0})
	attribute("pixelAspectRatio", "float", one)
	attribute("screenWindowCenter", "v2f", make([]byte, 8))
	attribute("screenWindowWidth", "float", one)
	return append(header, 0)
}

func appendWords(b []byte, words ...uint32) []byte {
	b, _ = binary.Append(b, binary.LittleEndian, words) // It fails only for a type of no fixed size.
	return b
}
