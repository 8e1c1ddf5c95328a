package ktx2

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
)

var (
	errCode  = errors.New("it has a code that stands for nothing")
	errTable = errors.New("a Huffman table is invalid")
)

// bitReader reads a BasisLZ stream, lowest bit first. After a fault it goes on with harmless values.
type bitReader struct {
	data  []byte
	at    uint64 // In bits. Past the end, all are zero.
	fault error
}

// err returns the first fault. Having passed the end explains any other.
func (r *bitReader) err() error {
	if r.at > 8*uint64(len(r.data)) {
		return errCutOff
	}
	return r.fault
}

func (r *bitReader) fail(cause error) {
	if r.fault == nil {
		r.fault = cause
	}
}

// peek returns the next 25 bits or more.
func (r *bitReader) peek() uint32 {
	if first := r.at / 8; first+4 <= uint64(len(r.data)) {
		return binary.LittleEndian.Uint32(r.data[first:first+4]) >> (r.at % 8)
	}
	var word uint32
	for i := uint64(len(r.data)); i > r.at/8; i-- {
		word = word<<8 | uint32(r.data[i-1])
	}
	return word >> (r.at % 8)
}

func (r *bitReader) take(count int) int {
	value := r.peek() & (1<<count - 1)
	r.at += uint64(count)
	return int(value)
}

// runLength reads a number in chunks, each followed by a bit that says whether there is another.
func (r *bitReader) runLength(chunkBits int) (length int) {
	const mostBits = 28 // More than any level has blocks.
	for shift := 0; shift < mostBits; shift += chunkBits {
		if length |= r.take(chunkBits) << shift; r.take(1) == 0 {
			return length
		}
	}
	r.fail(errCode)
	return 0
}

// huffman is indexed by as many of a stream's bits as its longest code has. A length of 0 is no code.
// Reading waits only for the lengths, so they are kept apart, where more of them stay in the cache.
type huffman struct {
	lengths []uint8
	symbols []uint16
}

func newHuffman(longestCode uint8) *huffman {
	return &huffman{make([]uint8, 1<<longestCode), make([]uint16, 1<<longestCode)}
}

func (r *bitReader) symbol(table *huffman) int {
	index := int(r.peek()) & (len(table.lengths) - 1)
	length := table.lengths[index]
	if length == 0 {
		r.fail(errCode)
	}
	r.at += uint64(length)
	return int(table.symbols[index])
}

// table reads the lengths of a table's codes, which have a Huffman code of their own, with runs.
func (r *bitReader) table() *huffman {
	count := r.take(symbolBits)
	if count == 0 {
		return newHuffman(0)
	}
	order := [...]uint8{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}
	sent := r.take(5)
	if sent > len(order) {
		r.fail(errTable)
		sent = 0
	}
	var lengthsOfLengths [len(order)]uint8
	for _, symbol := range order[:sent] {
		lengthsOfLengths[symbol] = uint8(r.take(3))
	}
	lengthCodes, lengths := r.canonical(lengthsOfLengths[:]), make([]uint8, 0, count)
	const firstRun, firstRepeat = 17, 19 // The runs before the repeats are of zeros.
	runs := [...]struct{ least, bits int }{{3, 3}, {11, 7}, {3, 2}, {7, 7}}
	for len(lengths) < count && r.fault == nil {
		symbol := r.symbol(lengthCodes)
		if symbol < firstRun {
			lengths = append(lengths, uint8(symbol))
			continue
		}
		var length uint8
		if symbol >= firstRepeat && len(lengths) > 0 {
			length = lengths[len(lengths)-1]
		}
		run := runs[symbol-firstRun].least + r.take(runs[symbol-firstRun].bits)
		if len(lengths)+run > count || symbol >= firstRepeat && length == 0 {
			r.fail(errTable)
		}
		for range run {
			lengths = append(lengths, length)
		}
	}
	return r.canonical(lengths)
}

// canonical gives out codes as Deflate does: the shortest first, and in the order of the symbols.
func (r *bitReader) canonical(lengths []uint8) *huffman {
	if r.fault != nil {
		return newHuffman(0)
	}
	table, code := newHuffman(slices.Max(lengths)), 0
	for length := 1; 1<<length <= len(table.lengths); length, code = length+1, code<<1 {
		for symbol := range lengths {
			if int(lengths[symbol]) != length {
				continue
			}
			if code >= 1<<length {
				r.fail(errTable)
				return table
			}
			for i := int(bits.Reverse16(uint16(code)) >> (16 - length)); i < len(table.lengths); i += 1 << length {
				table.symbols[i], table.lengths[i] = uint16(symbol), uint8(length)
			}
			code++
		}
	}
	return table
}
