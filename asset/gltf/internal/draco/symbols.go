package draco

// readSymbols returns count groups of width unsigned integers, as their 32 bits.
func (d *decoder) readSymbols(count, width int) ([]int32, error) {
	const tagged, raw = 0, 1
	if err := d.reserve(count, 4*width); err != nil || count == 0 {
		return nil, err
	}
	symbols := make([]int32, count*width)
	switch scheme := d.byte(); scheme {
	case tagged:
		return symbols, d.readTagged(symbols, width)
	case raw:
		bits := int(d.byte())
		if bits < 1 || bits > 18 {
			return nil, damaged("its symbols have %d bits", bits)
		}
		return symbols, d.readCoded(symbols, min(max(3*bits/2, 12), 20))
	default:
		return nil, damaged("symbol coding %d is unknown", scheme)
	}
}

// readTagged reads symbols that are stored as plain bits, after the coded length of each group's.
func (d *decoder) readTagged(symbols []int32, width int) error {
	// The lengths wait at the end of the result, where each is read before it is overwritten.
	lengths := symbols[len(symbols)-len(symbols)/width:]
	if err := d.readCoded(lengths, 12); err != nil {
		return err
	}
	bits := bitReader{data: d.data}
	for group, length := range lengths {
		if length > 32 {
			return damaged("a symbol has %d bits", length)
		}
		for k := range width {
			symbols[group*width+k] = int32(bits.take(uint32(length)))
		}
	}
	d.bytes(bits.bytesTaken())
	return d.err
}
