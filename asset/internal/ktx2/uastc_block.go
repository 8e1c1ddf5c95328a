package ktx2

import "encoding/binary"

// uastcBlock is a block's fields.
type uastcBlock struct {
	mode      *uastcMode
	pattern   *pattern
	endpoints [3][2][4]uint8 // Each subset's two, as RGBA8.
	weights   [2][16]uint8   // Each plane's, still quantised.
	apart     int            // The channel that follows the second plane.
}

// blockBits is what is left of a block's 128 bits, lowest first.
type blockBits struct{ low, high uint64 }

func (l uastcLevel) block(index int) blockBits {
	data := l[index*uastcBlockBytes:]
	return blockBits{binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])}
}

// take returns up to 8 bits, or skips more.
func (r *blockBits) take(count uint8) uint8 {
	count &= 63
	value := r.low & (1<<count - 1)
	r.low, r.high = r.low>>count|r.high<<1<<(63-count), r.high>>count
	return uint8(value)
}

// configuration reads up to the pattern, which is nil if the block is invalid.
func (r *blockBits) configuration() (*uastcMode, *pattern) {
	m := modesByCode[r.low%uint64(len(modesByCode))]
	if m == nil {
		return nil, nil
	}
	r.take(m.codeBits + m.hintBits)
	if index := int(r.take(m.patternBits)); index < len(m.patterns) {
		return m, &m.patterns[index]
	}
	return m, nil
}

// unpack fills a zero block from valid bits.
func (b *uastcBlock) unpack(r blockBits) {
	b.mode, b.pattern = r.configuration()
	b.apart = 3
	m := b.mode
	if m.weightBits == 0 {
		color := [4]uint8{r.take(8), r.take(8), r.take(8), r.take(8)}
		b.endpoints[0] = [2][4]uint8{color, color}
		return
	}
	if m.dualPlane && m.channels > 2 {
		b.apart = int(r.take(2))
	}
	b.readEndpoints(&r)
	for t := range 16 {
		width := m.weightBits - uint8(b.pattern.anchors>>t&1)
		if b.weights[0][t] = r.take(width); m.dualPlane {
			b.weights[1][t] = r.take(width)
		}
	}
}

// readEndpoints reads all the values' trits or quints, and then all their bits.
func (b *uastcBlock) readEndpoints(r *blockBits) {
	m := b.mode
	var storage [18]uint8
	values := storage[:2*m.channels*m.subsets]
	switch m.radix {
	case 3:
		for rest := values; len(rest) > 0; rest = rest[min(len(rest), 5):] {
			packed := r.take([...]uint8{1: 2, 4, 5, 7, 8}[min(len(rest), 5)])
			copy(rest, []uint8{packed % 3, packed / 3 % 3, packed / 9 % 3, packed / 27 % 3, packed / 81 % 3})
		}
	case 5:
		for rest := values; len(rest) > 0; rest = rest[3:] {
			packed := r.take(7)
			copy(rest, []uint8{packed % 5, packed / 5 % 5, packed / 25 % 5})
		}
	}
	for i, digit := range values {
		values[i] = m.unquantized[digit<<m.endpointBits|r.take(m.endpointBits)]
	}
	for subset := range m.subsets {
		for e := range 2 {
			switch v := values[2*m.channels*subset+e:]; m.channels {
			case 2:
				b.endpoints[subset][e] = [4]uint8{v[0], v[0], v[0], v[2]}
			case 3:
				b.endpoints[subset][e] = [4]uint8{v[0], v[2], v[4], 255}
			default:
				b.endpoints[subset][e] = [4]uint8{v[0], v[2], v[4], v[6]}
			}
		}
	}
}
