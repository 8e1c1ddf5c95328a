package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

const (
	maxStride        = 256
	maxBlockElements = 256
	maxBlockBytes    = 8192
	groupSize        = 16
)

// decodeAttributes reads blocks of elements. A block holds the differences from each element to
// the next, as one plane for each byte of the element. The first element's baseline is in the tail.
func decodeAttributes(out, data []byte, stride int) error {
	if data[0] != 0xa0 && data[0] != 0xa1 {
		return wrongHeader(data[0])
	}
	version1 := data[0] == 0xa1
	tail, padded := stride, max(stride, 32)
	if version1 {
		tail += stride / 4
		padded = max(tail, 24)
	}
	if len(data) < 1+padded {
		return errShort
	}
	baseline, channels := data[len(data)-tail:][:stride], zeros[:stride/4]
	if version1 {
		channels = data[len(data)-len(channels):]
	}

	in := stream{rest: data[1 : len(data)-padded]}
	var buffer [maxBlockElements]byte
	blockElements := min(maxBlockBytes/stride&^(groupSize-1), maxBlockElements)
	for block := range slices.Chunk(out, blockElements*stride) {
		var controls []byte
		if version1 {
			controls = in.take(stride / 4)
		}
		for at := range stride {
			plane := buffer[:len(block)/stride]
			if version1 {
				in.controlledPlane(plane, twoBits(controls, at))
			} else {
				in.plane(plane, [4]int{0, 2, 4, 8})
			}
			for i, delta := range plane {
				block[i*stride+at] = delta
			}
		}
	}
	if err := in.end(); err != nil {
		return err
	}
	for i, channel := range channels {
		if err := accumulate(out, 4*i, stride, channel, baseline[4*i:]); err != nil {
			return err
		}
	}
	return nil
}

func twoBits(packed []byte, i int) byte { return packed[i/4] >> (i % 4 * 2) & 3 }

func (s *stream) controlledPlane(plane []byte, control byte) {
	switch control {
	case 0:
		s.plane(plane, [4]int{0, 1, 2, 4})
	case 1:
		s.plane(plane, [4]int{1, 2, 4, 8})
	case 2:
		clear(plane)
	case 3:
		copy(plane, s.take(len(plane)))
	}
}

// plane reads groups, each of which has one of four widths. The last is whole in the stream,
// and so spills into the plane's capacity.
func (s *stream) plane(plane []byte, widths [4]int) {
	groups := (len(plane) + groupSize - 1) / groupSize
	header := s.take((groups + 3) / 4)
	for i := range groups {
		s.group(plane[i*groupSize:(i+1)*groupSize], widths[twoBits(header, i)])
	}
}

// group reads values of width bits. One with all its bits set stands for a byte that follows.
func (s *stream) group(group []byte, width int) {
	packed := s.take(groupSize * width / 8)
	if width == 0 || width == 8 {
		clear(group[copy(group, packed):])
		return
	}
	escape := byte(1)<<width - 1
	for i := range group {
		shift := i * width % 8
		if width > 1 { // Only single bits start at the low end of their byte.
			shift = 8 - width - shift
		}
		if group[i] = packed[i*width/8] >> shift & escape; group[i] == escape {
			group[i] = s.byte()
		}
	}
}

// accumulate turns differences into values, for the four bytes at offset in each element.
func accumulate(out []byte, offset, stride int, channel byte, previous []byte) error {
	const ofBytes, ofShorts, rotatedXOR = 0, 1, 2
	if channel != ofBytes && channel != ofShorts && channel&0xf != rotatedXOR {
		return fmt.Errorf("its compressed data has the unknown channel mode %#02x", channel)
	}
	le := binary.LittleEndian
	for at := offset; at < len(out); at += stride {
		word := out[at : at+4]
		switch channel {
		case ofBytes:
			for i, delta := range word {
				word[i] = previous[i] + unzigzag(delta)
			}
		case ofShorts:
			le.PutUint16(word, le.Uint16(previous)+unzigzag(le.Uint16(word)))
			le.PutUint16(word[2:], le.Uint16(previous[2:])+unzigzag(le.Uint16(word[2:])))
		default:
			le.PutUint32(word, le.Uint32(previous)^bits.RotateLeft32(le.Uint32(word), -int(channel>>4)))
		}
		previous = word
	}
	return nil
}
