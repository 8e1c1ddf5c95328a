// Package meshopt decodes the streams of EXT_meshopt_compression and KHR_meshopt_compression.
// The second is a superset of the first. A stream need not be trusted.
package meshopt

import (
	"errors"
	"fmt"
)

var (
	errShort = errors.New("its compressed data ends too soon")
	errLong  = errors.New("its compressed data goes on past its last element")
)

// Layout is what a stream holds, in the terms of the extension's JSON.
type Layout struct {
	// Mode is ATTRIBUTES, TRIANGLES or INDICES.
	Mode string
	// Filter is OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR, NONE or empty.
	Filter string
	// Count is the number of elements, and Stride the bytes of each.
	Count, Stride int
}

// A mode is one of the three formats of stream.
type mode struct {
	fits func(stride int) bool
	// densest bounds the elements that the stream's bytes can stand for.
	densest func(bytes, stride int) int
	decode  func(out, data []byte, stride int) error
}

var modes = map[string]mode{
	"ATTRIBUTES": {
		func(stride int) bool { return stride >= 4 && stride <= maxStride && stride%4 == 0 },
		func(bytes, stride int) int { return bytes / (stride / 4) * maxBlockElements },
		decodeAttributes,
	},
	"TRIANGLES": {isIndexSize, func(bytes, _ int) int { return 3 * bytes }, decodeTriangles},
	"INDICES":   {isIndexSize, func(bytes, _ int) int { return bytes }, decodeIndices},
}

func isIndexSize(stride int) bool { return stride == 2 || stride == 4 }

// Decode returns the Count × Stride bytes that data stands for. It allocates them only if data
// is long enough to hold them, which takes at least one byte for every 1024.
func Decode(data []byte, l Layout) ([]byte, error) {
	mode, ok := modes[l.Mode]
	if !ok {
		return nil, fmt.Errorf("compression mode %.40q is unknown", l.Mode)
	}
	if !mode.fits(l.Stride) {
		return nil, fmt.Errorf("mode %s cannot have a stride of %d", l.Mode, l.Stride)
	}
	unfilter, err := l.filter()
	if err != nil {
		return nil, err
	}
	if len(data) == 0 || l.Count < 0 || l.Count > mode.densest(len(data), l.Stride) {
		return nil, fmt.Errorf("%d compressed bytes cannot hold %d elements", len(data), l.Count)
	}
	out := make([]byte, l.Count*l.Stride)
	if err := mode.decode(out, data, l.Stride); err != nil {
		return nil, err
	}
	unfilter(out, l.Stride)
	return out, nil
}

// stream hands out bytes. Past its end it hands out zeros, so that one check serves many reads.
type stream struct {
	rest    []byte
	overrun bool
}

var zeros [maxBlockElements]byte

// take returns the next n bytes, where n is at most len(zeros).
func (s *stream) take(n int) []byte {
	if n > len(s.rest) {
		s.overrun = true
		return zeros[:n]
	}
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	return taken
}

func (s *stream) byte() byte { return s.take(1)[0] }

// varint reads up to five bytes of seven bits, lowest first.
func (s *stream) varint() (v uint32) {
	for shift := 0; shift < 35; shift += 7 {
		b := s.byte()
		if v |= uint32(b&0x7f) << shift; b < 0x80 {
			break
		}
	}
	return v
}

// end confirms that the stream was read exactly to its end.
func (s *stream) end() error {
	switch {
	case s.overrun:
		return errShort
	case len(s.rest) > 0:
		return errLong
	}
	return nil
}

func unzigzag[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }

func wrongHeader(header byte) error {
	return fmt.Errorf("its compressed data starts with %#02x, which is no known version of its mode", header)
}
