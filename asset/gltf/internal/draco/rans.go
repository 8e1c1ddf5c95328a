package draco

import "cmp"

// rans is the state of a range asymmetric numeral system, which reads its bytes from last to first.
type rans struct {
	data  []byte
	state uint32
	floor uint32 // The least state, which is also the one that the encoder started from.
}

// rans takes a block of coded bytes. The top two bits of the last say how many hold the state.
func (r *reader) rans(floor uint32) rans {
	if data := r.bytes(r.count()); len(data) > 0 {
		size := int(data[len(data)-1]>>6) + 1
		if rest := len(data) - size; rest >= 0 {
			return rans{data[:rest], floor + littleEndian(data[rest:])&(1<<(8*size-2)-1), floor}
		}
	}
	r.fail(damaged("a coded block is too short to start"))
	return rans{}
}

func (a *rans) refill() {
	for a.state < a.floor && len(a.data) > 0 {
		last := len(a.data) - 1
		a.state, a.data = a.state<<8|uint32(a.data[last]), a.data[:last]
	}
}

// flagReader decodes bits of one fixed probability.
type flagReader struct {
	rans
	ones uint32 // In 256.
}

func (r *reader) flags() flagReader {
	ones := uint32(-r.byte()) // The stream has the zeros.
	return flagReader{r.rans(4096), ones}
}

func (f *flagReader) next() bool {
	f.refill()
	whole, slot := f.state>>8, f.state&255
	if slot < f.ones {
		f.state = whole*f.ones + slot
		return true
	}
	f.state = whole*(256-f.ones) + slot - f.ones
	return false
}

// share is the run of slots that stand for a symbol. Its length is the symbol's frequency.
type share struct{ start, length uint32 }

// readFrequencies returns each symbol's share of 1<<precision slots, and each slot's symbol.
func (d *decoder) readFrequencies(precision int) (shares []share, symbols []int32, err error) {
	const longestRun = 64 // Of absent symbols, in one byte.
	count := d.count()
	if count/longestRun > len(d.data) {
		return nil, nil, errShort
	}
	if err := cmp.Or(d.reserve(count, 8), d.reserve(1<<precision, 4)); err != nil {
		return nil, nil, err
	}
	shares, symbols = make([]share, count), make([]int32, 1<<precision)
	free := symbols
	for symbol := 0; symbol < count && d.err == nil; symbol++ {
		lead := d.byte()
		if lead&3 == 3 {
			symbol += int(lead >> 2)
			continue
		}
		length := uint32(lead>>2) | d.uint(int(lead&3))<<6
		if int(length) > len(free) {
			return nil, nil, damaged("its probabilities add up to more than 1")
		}
		shares[symbol] = share{uint32(len(symbols) - len(free)), length}
		for i := range free[:length] {
			free[i] = int32(symbol)
		}
		free = free[length:]
	}
	if len(free) > 0 {
		return nil, nil, damaged("its probabilities add up to less than 1")
	}
	return shares, symbols, nil
}

// readCoded fills out from a table of frequencies and a block of coded bytes.
func (d *decoder) readCoded(out []int32, precision int) error {
	shares, symbols, err := d.readFrequencies(precision)
	if err != nil {
		return err
	}
	coder := d.rans(4 << precision)
	if d.err != nil {
		return d.err
	}
	for i := range out {
		slot := coder.state & (1<<precision - 1)
		out[i] = symbols[slot]
		s := shares[out[i]]
		coder.state = coder.state>>precision*s.length + slot - s.start
		if coder.refill(); coder.state < coder.floor {
			break
		}
	}
	// Draco has no checksum, but damage rarely leads back to the encoder's first state.
	if coder.state != coder.floor {
		return damaged("a coded block does not hold its %d values", len(out))
	}
	return nil
}
