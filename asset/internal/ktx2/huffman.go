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
	data     []byte // What has yet to enter the buffer.
	buffer   uint64
	buffered int
	padding  int // The zero bits that have entered it since data ran out.
	fault    error
}

// err returns the first fault. Having passed the end explains any other.
func (r *bitReader) err() error {
	if r.buffered < r.padding {
		return errCutOff
	}
	return r.fault
}

func (r *bitReader) fail(cause error) {
	if r.fault == nil {
		r.fault = cause
	}
}

// refill adds 32 bits to the buffer.
func (r *bitReader) refill() {
	var word [4]byte
	if len(r.data) >= len(word) {
		word, r.data = [4]byte(r.data), r.data[len(word):]
	} else {
		r.padding += 8 * (len(word) - copy(word[:], r.data))
		r.data = nil
	}
	r.buffer |= uint64(binary.LittleEndian.Uint32(word[:])) << (r.buffered & 63)
	r.buffered += 32
}

func (r *bitReader) take(count int) int {
	if r.buffered < count {
		r.refill()
	}
	value := r.buffer & (1<<count - 1)
	r.buffer, r.buffered = r.buffer>>count, r.buffered-count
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
type huffman []struct{ symbol, length uint16 }

func (r *bitReader) symbol(table huffman) int {
	const longestCode = 16
	if r.buffered < longestCode {
		r.refill()
	}
	entry := table[r.buffer&uint64(len(table)-1)]
	if entry.length == 0 {
		r.fail(errCode)
	}
	r.buffer, r.buffered = r.buffer>>(entry.length&63), r.buffered-int(entry.length)
	return int(entry.symbol)
}

// table reads the lengths of a table's codes, which have a Huffman code of their own, with runs.
func (r *bitReader) table() huffman {
	count := r.take(14)
	if count == 0 {
		return make(huffman, 1)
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
func (r *bitReader) canonical(lengths []uint8) huffman {
	if r.fault != nil {
		return make(huffman, 1)
	}
	table, code := make(huffman, 1<<slices.Max(lengths)), 0
	for length := 1; 1<<length <= len(table); length, code = length+1, code<<1 {
		for symbol := range lengths {
			if int(lengths[symbol]) != length {
				continue
			}
			if code >= 1<<length {
				r.fail(errTable)
				return table
			}
			for i := int(bits.Reverse16(uint16(code)) >> (16 - length)); i < len(table); i += 1 << length {
				table[i].symbol, table[i].length = uint16(symbol), uint16(length)
			}
			code++
		}
	}
	return table
}
