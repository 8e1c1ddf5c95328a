package bc7

// Partition shares a block's texels among two or three subsets. The zero value has one.
type Partition struct {
	// Number is its place in the format's table for that many subsets.
	Number  int
	Subsets [16]uint8
	// Anchors are the texels whose index has no top bit, one for each subset.
	Anchors [3]uint8
}

// Block is 4×4 texels as steps along lines, before the ends are rounded to what the mode holds.
type Block struct {
	// Mode is 1, 2, 3, 5, 6 or 7.
	Mode      int
	Partition *Partition // Nil in modes 5 and 6.
	// Ends are each subset's two colours, as RGBA8.
	Ends    [3][2][4]uint8
	Indices [16]uint8
	// In mode 5, the channel Apart follows ApartIndices instead. 0 is red, and 3 alpha.
	Apart        int
	ApartIndices [16]uint8
}

// layout is a mode's counts, and the bits of its fields.
type layout struct {
	subsets, channels int
	endBits           int // Without the p-bit: a lowest bit that the channels share.
	pBits             int // For each subset.
	indexBits         int
}

var layouts = [...]layout{1: {2, 3, 6, 1, 3}, 2: {3, 3, 5, 0, 2}, 3: {2, 3, 7, 2, 2}, 5: {1, 3, 7, 0, 2}, 6: {1, 4, 7, 2, 4}, 7: {2, 4, 5, 2, 2}}

// Weights returns how far along its line each index of a mode is, in 64ths.
func Weights(mode int) []int {
	return [...][]int{2: weights2, 3: weights3, 4: weights4}[layouts[mode].indexBits]
}

var undivided Partition

// Pack writes the block's 16 bytes, and leaves b changed. An end's alpha of 0 or 255 stays so,
// and in mode 5 a line whose ends are alike gives exactly that colour.
func (b *Block) Pack(out []byte) {
	var w bits
	w.put(1<<b.Mode, b.Mode+1)
	if b.Mode == 5 {
		b.packTwoLines(&w)
	} else {
		b.packSubsets(&w)
	}
	w.store(out)
}

func (b *Block) packSubsets(w *bits) {
	l, partition := &layouts[b.Mode], &undivided
	if l.subsets > 1 {
		partition = b.Partition
		w.put(partition.Number, 6)
	}
	var flips [3]uint8
	var pBits [3][2]int
	for s := range l.subsets {
		flips[s] = orient(&b.Ends[s], b.Indices[partition.Anchors[s]], l.indexBits)
		pBits[s] = l.quantize(&b.Ends[s])
	}
	for c := range l.channels {
		for s := range l.subsets {
			w.put(int(b.Ends[s][0][c])|int(b.Ends[s][1][c])<<l.endBits, 2*l.endBits)
		}
	}
	for s := range l.subsets {
		w.put(pBits[s][0]|pBits[s][1]<<1, l.pBits)
	}
	w.putSteps(&b.Indices, l.indexBits, partition, flips)
}

func (b *Block) packTwoLines(w *bits) {
	ends := &b.Ends[0]
	var apart [2][4]uint8
	for e := range ends {
		apart[e][0], ends[e][b.Apart] = ends[e][b.Apart], ends[e][3]
		ends[e][3] = 0
	}
	var flip uint8
	if ends[0] == ends[1] {
		b.flatten()
	} else {
		flip = orient(ends, b.Indices[0], 2)
		layouts[5].quantize(ends)
	}
	apartFlip := orient(&apart, b.ApartIndices[0], 2)
	w.put((b.Apart+1)%4, 2)
	for c := range 3 {
		w.put(int(ends[0][c])|int(ends[1][c])<<7, 14)
	}
	w.put(int(apart[0][0])|int(apart[1][0])<<8, 16)
	w.putSteps(&b.Indices, 2, &undivided, [3]uint8{flip})
	w.putSteps(&b.ApartIndices, 2, &undivided, [3]uint8{apartFlip})
}

// flatten reaches a colour that 7 bits miss as the first step between the codes on either side of it.
func (b *Block) flatten() {
	ends := &b.Ends[0]
	for c, value := range ends[0] {
		code := value >> 1
		ends[0][c], ends[1][c] = code, code+value-widen(code, 7)
	}
	for t := range b.Indices {
		b.Indices[t] = 1
	}
}

// orient reverses a line if its anchor's index has a top bit. It returns what to XOR the indices with.
func orient(ends *[2][4]uint8, anchor uint8, indexBits int) (flip uint8) {
	if anchor>>(indexBits-1) == 0 {
		return 0
	}
	ends[0], ends[1] = ends[1], ends[0]
	return 1<<indexBits - 1
}

func (w *bits) putSteps(indices *[16]uint8, indexBits int, partition *Partition, flips [3]uint8) {
	var all uint64
	used := 0
	for t, index := range indices {
		subset := partition.Subsets[t]
		all |= uint64(index^flips[subset]) << (used & 63)
		if used += indexBits; int(partition.Anchors[subset]) == t {
			used--
		}
	}
	w.put(int(all&0xffff), 16) // In parts that fit an int of 32 bits.
	for all, used = all>>16, used-16; used > 0; all, used = all>>24, used-24 {
		w.put(int(all&0xffffff), min(used, 24))
	}
}
