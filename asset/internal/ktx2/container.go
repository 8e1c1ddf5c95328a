package ktx2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math/bits"

	"github.com/keel/keel/internal/base/limits"
)

const identifier = "\xabKTX 20\xbb\r\n\x1a\n"

// Supercompression schemes.
const (
	schemeNone = iota
	schemeBasisLZ
	schemeZstandard
)

// Values in a data format descriptor.
const (
	modelETC1S, modelUASTC = 163, 166
	transferSRGB           = 2
	etc1sGGG               = 4
	uastcRGBA, uastcRRRG   = 3, 5
)

// header starts a file. A levelEntry for each level follows it, largest first.
type header struct {
	Identifier                         [len(identifier)]byte
	VkFormat, TypeSize                 uint32
	Width, Height, Depth               uint32
	Layers, Faces, Levels              uint32
	Scheme                             uint32
	DescriptorOffset, DescriptorLength uint32
	KeysOffset, KeysLength             uint32
	GlobalOffset, GlobalLength         uint64
}

type levelEntry struct{ Offset, Length, UncompressedLength uint64 }

// File is a KTX2 file of which only the header has been read.
type File struct {
	// Size is that of the largest level, within [limits.ImageSide].
	Size image.Point
	// SRGB says that the colours are sRGB-encoded, and Alpha that there is an alpha channel.
	SRGB, Alpha bool

	model        uint8
	scheme       uint32
	greenInAlpha bool     // The second of two channels is stored as alpha.
	global       []byte   // BasisLZ's codebooks.
	levels       [][]byte // As they are stored.
}

// Is reports whether data starts as a KTX2 file does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(identifier)) }

func broken(format string, args ...any) error {
	return fmt.Errorf("broken KTX2: %w; export it again", fmt.Errorf(format, args...))
}

func brokenLevel(index int, cause error) error { return broken("level %d: %w", index, cause) }

var (
	errCutOff   = errors.New("it is cut off")
	errNotBasis = errors.New("it is a KTX2 file of neither ETC1S nor UASTC; encode it as one of those")
)

// Open checks a file's header, and that all its parts are there. The result keeps data.
func Open(data []byte) (*File, error) {
	if !Is(data) {
		return nil, errors.New("it is not a KTX2 file; save it as one")
	}
	var h header
	headerBytes, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil {
		return nil, broken("its header is cut off")
	}
	if err := h.checkShape(); err != nil {
		return nil, err
	}
	f := &File{Size: image.Pt(int(h.Width), int(h.Height)), scheme: h.Scheme}
	entries := make([]levelEntry, max(h.Levels, 1))
	if _, err := binary.Decode(data[headerBytes:], binary.LittleEndian, entries); err != nil {
		return nil, broken("its index of levels is cut off")
	}
	descriptor, _ := span(data, uint64(h.DescriptorOffset), uint64(h.DescriptorLength))
	if err := f.readDescriptor(descriptor); err != nil {
		return nil, err
	}
	var ok bool
	if f.global, ok = span(data, h.GlobalOffset, h.GlobalLength); !ok {
		return nil, broken("its global data is cut off")
	}
	for i, entry := range entries {
		stored, ok := span(data, entry.Offset, entry.Length)
		if !ok {
			return nil, brokenLevel(i, errCutOff)
		}
		if f.model == modelUASTC {
			if err := f.checkUASTCLength(i, entry); err != nil {
				return nil, brokenLevel(i, err)
			}
		}
		f.levels = append(f.levels, stored)
	}
	return f, nil
}

func (h *header) checkShape() error {
	switch side := max(h.Width, h.Height); {
	case h.VkFormat != 0:
		return errNotBasis
	case h.Depth > 0 || h.Layers > 1 || h.Faces != 1:
		return errors.New("it is a KTX2 array, cube map or volume; save it as one 2D image")
	case min(h.Width, h.Height) < 1 || side > limits.ImageSide:
		return fmt.Errorf("it is %d×%d; resize it to between 1 and %d on each side", h.Width, h.Height, limits.ImageSide)
	case h.Levels > uint32(bits.Len32(side)):
		return broken("%d×%d texels cannot have %d levels", h.Width, h.Height, h.Levels)
	}
	return nil
}

// readDescriptor reads a data format descriptor's length, basic block and samples.
func (f *File) readDescriptor(d []byte) error {
	const blockSizeAt, modelAt, transferAt, samplesAt, sampleBytes, channelAt = 10, 12, 14, 28, 16, 3
	if len(d) < samplesAt+sampleBytes {
		return broken("its format descriptor is cut off")
	}
	f.model, f.SRGB = d[modelAt], d[transferAt] == transferSRGB
	end := min(len(d), 4+int(binary.LittleEndian.Uint16(d[blockSizeAt:])))
	channel := func(sample int) uint8 { return d[samplesAt+sample*sampleBytes+channelAt] & 15 }
	switch {
	case f.model == modelETC1S && f.scheme == schemeBasisLZ:
		if end >= samplesAt+2*sampleBytes {
			f.greenInAlpha = channel(1) == etc1sGGG
			f.Alpha = !f.greenInAlpha
		}
	case f.model == modelUASTC && (f.scheme == schemeNone || f.scheme == schemeZstandard):
		f.Alpha, f.greenInAlpha = channel(0) == uastcRGBA, channel(0) == uastcRRRG
	case f.model == modelETC1S || f.model == modelUASTC:
		return fmt.Errorf("it has KTX2 supercompression scheme %d; use BasisLZ for ETC1S, and Zstandard or none for UASTC", f.scheme)
	default:
		return errNotBasis
	}
	return nil
}

// span returns a part of data, if all of it is there.
func span(data []byte, offset, length uint64) (_ []byte, ok bool) {
	if size := uint64(len(data)); offset > size || length > size-offset {
		return nil, false
	}
	return data[offset : offset+length], true
}

func (f *File) levelSize(index int) image.Point {
	return image.Pt(max(f.Size.X>>index, 1), max(f.Size.Y>>index, 1))
}

// levelGrid returns a level's size in blocks.
func (f *File) levelGrid(index int) image.Point { return f.levelSize(index).Add(image.Pt(3, 3)).Div(4) }
