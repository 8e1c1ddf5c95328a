package exr

import (
	"encoding/binary"
	"image"
	"math/bits"
)

// piz undoes three steps. Each 16-bit word was replaced by its rank among those that occur, each
// plane of ranks went through a wavelet, and all of it was Huffman coded.
func (u *unpacker) piz(rows []byte, c chunk) error {
	in := cursor{rest: c.data}
	if err := u.readValues(&in); err != nil {
		return err
	}
	coded, words := in.take(in.int()), resize(&u.words, len(rows)/2)
	if in.overrun {
		return errDamaged
	}
	if err := u.code.decode(words, coded); err != nil {
		return err
	}
	unpair := unpairWrapped
	if len(u.values) <= 1<<14 {
		unpair = unpairSmall
	}
	size := c.area.Size()
	for _, channel := range u.channels {
		perSample := channel.size / 2 // A float is two planes, interleaved.
		plane := words[channel.offset/2*size.X*size.Y:][:perSample*size.X*size.Y]
		for first := range perSample {
			invertWavelet(plane[first:], size, perSample, unpair)
		}
		for y := range size.Y {
			row := rows[(y*u.pixelSize+channel.offset)*size.X:]
			for i, rank := range plane[y*perSample*size.X:][:perSample*size.X] {
				if int(rank) >= len(u.values) {
					return errDamaged
				}
				binary.LittleEndian.PutUint16(row[2*i:], u.values[rank])
			}
		}
	}
	return nil
}

// readValues lists the words that occur, from the part of a bitmap that is not empty. Zero always does.
func (u *unpacker) readValues(in *cursor) error {
	first, last := int(binary.LittleEndian.Uint16(in.take(2))), int(binary.LittleEndian.Uint16(in.take(2)))
	if last >= 1<<16/8 {
		return errDamaged
	}
	u.values = append(u.values[:0], 0)
	for i, set := range in.take(max(last-first+1, 0)) {
		for ; set != 0; set &= set - 1 {
			if value := uint16(8*(first+i) + bits.TrailingZeros8(set)); value != 0 {
				u.values = append(u.values, value)
			}
		}
	}
	return nil
}

// invertWavelet undoes a Haar transform in place, from the coarsest level down. A row or column
// that is left over at a level was transformed along its length only.
func invertWavelet(plane []uint16, size image.Point, stride int, unpair func(mean, difference uint16) (a, b uint16)) {
	pair := func(a, b int) { plane[a], plane[b] = unpair(plane[a], plane[b]) }
	for cell := 1 << (bits.Len(uint(min(size.X, size.Y))) - 1); cell > 1; cell /= 2 {
		right, below := cell/2*stride, cell/2*stride*size.X
		for y := 0; y+cell/2 <= size.Y; y += cell {
			for x := 0; x+cell/2 <= size.X; x += cell {
				at, wide, tall := (y*size.X+x)*stride, x+cell <= size.X, y+cell <= size.Y
				switch {
				case wide && tall:
					pair(at, at+below)
					pair(at+right, at+right+below)
					pair(at, at+right)
					pair(at+below, at+below+right)
				case wide:
					pair(at, at+right)
				case tall:
					pair(at, at+below)
				}
			}
		}
	}
}

// unpairSmall is for ranks of up to 14 bits, whose differences fit in a signed word.
func unpairSmall(mean, difference uint16) (a, b uint16) {
	b = mean - uint16(int16(difference)>>1)
	return b + difference, b
}

// unpairWrapped is for larger ranks, whose differences are biased and wrap around.
func unpairWrapped(mean, difference uint16) (a, b uint16) {
	b = mean - difference>>1
	return b + difference - 1<<15, b
}
