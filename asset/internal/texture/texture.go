// Package texture is the file of a cooked texture: BC7 with all its mips.
package texture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/scene"
)

var format = stream.Format{Kind: "texture", Version: 1}

// header starts the payload. The levels follow it, largest first, down to 1×1.
type header struct {
	Width, Height uint32
	Flags         uint32
	Source        uint32 // CRC-32 of the image file that it stands in for.
}

const (
	flagSRGB = 1 << iota
	flagNormals
)

// Checksum returns that by which a texture knows the file of its image.
func Checksum(source []byte) uint32 { return crc32.ChecksumIEEE(source) }

// Encode returns the file for an image, whose own file is source.
func Encode(m *image.NRGBA, source []byte, options mip.Options) []byte {
	h := header{Width: uint32(m.Rect.Dx()), Height: uint32(m.Rect.Dy()), Source: Checksum(source)}
	if options.SRGB {
		h.Flags |= flagSRGB
	}
	if options.Normals {
		h.Flags |= flagNormals
	}
	payload, _ := binary.Append(nil, binary.LittleEndian, h) // It fails only for a type of no fixed size.
	for _, level := range mip.Chain(m, options) {
		payload = append(payload, bc7.Encode(level.Pix, level.Width, level.Height)...)
	}
	return format.Encode(payload)
}

// Decode returns the texture in a file, without its Image. It returns nil if that was cooked
// from an image file other than that of the given checksum and size.
func Decode(name string, file []byte, source uint32, size image.Point) (*scene.Compressed, error) {
	payload, err := format.Decode(name, file)
	if err != nil {
		return nil, err
	}
	misfit := fmt.Errorf("%s: %w: its parts do not fit together; cook it again", name, stream.ErrCorrupt)
	var h header
	if binary.Read(bytes.NewReader(payload), binary.LittleEndian, &h) != nil {
		return nil, misfit
	}
	if h.Source != source || size != image.Pt(int(h.Width), int(h.Height)) {
		return nil, nil
	}
	c, rest := &scene.Compressed{SRGB: h.Flags&flagSRGB != 0, Normals: h.Flags&flagNormals != 0}, payload[binary.Size(h):]
	for ; size.X > 0 || size.Y > 0; size = size.Div(2) {
		length := bc7.Size(max(size.X, 1), max(size.Y, 1))
		if length > len(rest) {
			return nil, misfit
		}
		c.Levels, rest = append(c.Levels, rest[:length]), rest[length:]
	}
	return c, nil
}
