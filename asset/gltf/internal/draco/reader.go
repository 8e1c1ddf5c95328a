package draco

import (
	"encoding/binary"
	"math"
)

// reader takes values off the front of a stream. After its first error, it returns zeros.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.data = nil; r.err == nil {
		r.err = err
	}
}

func (r *reader) bytes(n int) []byte {
	if n > len(r.data) {
		r.fail(errShort)
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

// array takes count elements of a size above zero.
func (r *reader) array(count, size int) []byte {
	if count > len(r.data)/size {
		r.fail(errShort)
		return nil
	}
	return r.bytes(count * size)
}

func (r *reader) uint(size int) uint32 { return littleEndian(r.bytes(size)) }
func (r *reader) byte() byte           { return byte(r.uint(1)) }
func (r *reader) float() float32       { return math.Float32frombits(r.uint(4)) }

// count takes a variable-length integer.
func (r *reader) count() int {
	value, size := binary.Uvarint(r.data)
	switch {
	case size == 0:
		r.fail(errShort)
	case size < 0 || value > math.MaxInt32:
		r.fail(damaged("a count is over %d", math.MaxInt32))
	default:
		r.data = r.data[size:]
		return int(value)
	}
	return 0
}

func littleEndian(data []byte) (value uint32) {
	for i, b := range data {
		value |= uint32(b) << (8 * i)
	}
	return value
}

// bitReader takes fields of up to 32 bits, lowest first. Past the end it returns zeros.
type bitReader struct {
	data     []byte
	position uint64
}

func (b *bitReader) take(width uint32) uint32 {
	var word uint64
	if at := b.position / 8; at+8 <= uint64(len(b.data)) {
		word = binary.LittleEndian.Uint64(b.data[at:])
	} else if at < uint64(len(b.data)) {
		var padded [8]byte
		copy(padded[:], b.data[at:])
		word = binary.LittleEndian.Uint64(padded[:])
	}
	word >>= b.position % 8
	b.position += uint64(width)
	return uint32(word & (1<<width - 1))
}

// bytesTaken is more than the length of the data if the end was passed.
func (b *bitReader) bytesTaken() int { return int(min((b.position+7)/8, uint64(len(b.data))+1)) }
