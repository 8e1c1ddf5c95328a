package exr

import "encoding/binary"

const (
	maxCodeBits = 58
	quickBits   = 12
)

// huffman is PIZ's canonical code. Its symbols are 16-bit words, and then one that starts a run.
type huffman struct {
	// byLength holds the symbols of each length, whose codes count up from first.
	byLength [maxCodeBits + 1]struct {
		first   uint64
		symbols []uint32
	}
	// quick has an entry for the next quickBits bits, of no length if their code is longer.
	quick [1 << quickBits]codeEntry
}

type codeEntry struct {
	symbol uint32
	length uint8
}

// decode fills words from a header, the lengths of the codes, and the coded symbols.
func (h *huffman) decode(words []uint16, data []byte) error {
	header := cursor{rest: data}
	lowest, runSymbol, _, bitCount, _ := header.int(), header.int(), header.int(), header.int(), header.int()
	if header.overrun || lowest < 0 || runSymbol > 1<<16 {
		return errDamaged
	}
	in := bitReader{data: header.rest}
	h.readLengths(&in, lowest, runSymbol)
	in.position = (in.position + 7) &^ 7
	end := in.position + bitCount
	if end > 8*len(in.data) || !h.assignCodes() {
		return errDamaged
	}

	out := words[:0]
	for in.position < end {
		e := h.lookUp(in.peek())
		in.position += int(e.length)
		word, count := uint16(e.symbol), 1
		if int(e.symbol) == runSymbol {
			if len(out) == 0 {
				return errDamaged
			}
			word, count = out[len(out)-1], in.read(8)
		}
		if e.length == 0 || count > len(words)-len(out) {
			return errDamaged
		}
		for range count {
			out = append(out, word)
		}
	}
	if len(out) < len(words) {
		return errDamaged
	}
	return nil
}

// readLengths reads six bits for each symbol. The values past the longest code skip unused symbols.
func (h *huffman) readLengths(in *bitReader, lowest, highest int) {
	const shortSkip, longSkip = maxCodeBits + 1, 63
	for length := range h.byLength {
		h.byLength[length].symbols = h.byLength[length].symbols[:0]
	}
	for symbol := lowest; symbol <= highest && in.position < 8*len(in.data); symbol++ {
		switch length := in.read(6); {
		case length == longSkip:
			symbol += longSkip - shortSkip + 1 + in.read(8)
		case length >= shortSkip:
			symbol += length - shortSkip + 1
		case length > 0:
			h.byLength[length].symbols = append(h.byLength[length].symbols, uint32(symbol))
		}
	}
}

// assignCodes gives the lowest codes to the longest, and reports whether there are enough for all.
func (h *huffman) assignCodes() bool {
	clear(h.quick[:])
	var next uint64
	for length := maxCodeBits; length > 0; length-- {
		codes := &h.byLength[length]
		codes.first = next
		if next += uint64(len(codes.symbols)); next > 1<<length {
			return false
		}
		next /= 2
		if spare := quickBits - length; spare >= 0 {
			for i := range len(codes.symbols) << spare {
				h.quick[int(codes.first)<<spare+i] = codeEntry{codes.symbols[i>>spare], uint8(length)}
			}
		}
	}
	return true
}

// lookUp finds the code at the top of ahead, or returns an entry of no length.
func (h *huffman) lookUp(ahead uint64) codeEntry {
	e := h.quick[ahead>>(64-quickBits)]
	for length := quickBits + 1; e.length == 0 && length <= maxCodeBits; length++ {
		codes := &h.byLength[length]
		if i := ahead>>(64-length) - codes.first; i < uint64(len(codes.symbols)) {
			e = codeEntry{codes.symbols[i], uint8(length)}
		}
	}
	return e
}

// bitReader reads the high bits of a byte first, and zeros past the end.
type bitReader struct {
	data     []byte
	position int
}

// peek returns the next 57 bits or more. No chunk that fits in memory has a code as long.
func (r *bitReader) peek() uint64 {
	rest := r.data[min(r.position/8, len(r.data)):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.BigEndian.Uint64(rest) << (r.position % 8)
}

func (r *bitReader) read(bits int) int {
	value := r.peek() >> (64 - bits)
	r.position += bits
	return int(value)
}
