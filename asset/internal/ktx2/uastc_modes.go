package ktx2

import (
	"math/bits"

	"github.com/keel/keel/internal/data/bc7"
)

// uastcLayout is what the specification says of a mode.
type uastcLayout struct {
	code, codeBits uint8
	hintBits       uint8 // For transcoding to ETC and BC1, which Keel does not do.
	subsets        int
	patterns       []pattern
	channels       int // Two are luminance and alpha.
	// An endpoint's channel is a digit of this radix, and then endpointBits.
	radix, endpointBits uint8
	weightBits          uint8 // Zero for a solid colour.
	dualPlane           bool
	bc7Mode             int
}

var uastcLayouts = [...]uastcLayout{
	0:  {0x01, 4, 15, 1, whole, 3, 3, 6, 4, false, 6},
	1:  {0x35, 6, 15, 1, wholeAsTwo, 3, 1, 8, 2, false, 3},
	2:  {0x1d, 5, 15, 2, twoSubsets, 3, 1, 4, 3, false, 1},
	3:  {0x03, 5, 15, 3, threeSubsets, 3, 3, 2, 2, false, 2},
	4:  {0x13, 5, 15, 2, twoSubsets, 3, 5, 3, 2, false, 3},
	5:  {0x0b, 5, 15, 1, whole, 3, 1, 8, 3, false, 6},
	6:  {0x1b, 5, 15, 1, whole, 3, 5, 5, 2, true, 5},
	7:  {0x07, 5, 15, 2, twoSubsetsAsThree, 3, 5, 3, 2, false, 2},
	8:  {0x17, 5, 0, 1, whole, 4, 1, 8, 0, false, 5},
	9:  {0x0f, 5, 23, 2, twoSubsets, 4, 1, 4, 2, false, 7},
	10: {0x02, 3, 17, 1, whole, 4, 3, 4, 4, false, 6},
	11: {0x00, 2, 17, 1, whole, 4, 3, 4, 2, true, 5},
	12: {0x06, 3, 17, 1, whole, 4, 3, 6, 3, false, 6},
	13: {0x1f, 5, 23, 1, whole, 4, 1, 8, 1, true, 5},
	14: {0x0d, 5, 23, 1, whole, 4, 1, 8, 2, false, 6},
	15: {0x05, 7, 23, 1, whole, 2, 1, 8, 4, false, 6},
	16: {0x15, 6, 23, 2, twoSubsets, 2, 1, 8, 2, false, 7},
	17: {0x25, 6, 23, 1, whole, 2, 1, 8, 2, true, 5},
	18: {0x09, 4, 15, 1, whole, 3, 1, 5, 5, false, 6},
}

// uastcMode is a layout, with tables that follow from it.
type uastcMode struct {
	uastcLayout
	patternBits uint8
	unquantized [256]uint8 // By an endpoint's digit and bits.
	bc7Indices  [32]uint8  // The nearest to each weight.
}

// modesByCode is indexed by a block's first seven bits. The reserved mode is nil.
var modesByCode = func() (table [128]*uastcMode) {
	for _, l := range uastcLayouts {
		m := &uastcMode{uastcLayout: l, patternBits: uint8(bits.Len(uint(len(l.patterns) - 1)))}
		for value := range int(l.radix) << l.endpointBits {
			m.unquantized[value] = unquantize(value, int(l.radix), int(l.endpointBits))
		}
		for i, weight := range uastcWeights[l.weightBits][:1<<l.weightBits] {
			m.bc7Indices[i] = nearestStep(bc7.Weights(l.bc7Mode), float32(weight))
		}
		for code := int(l.code); code < len(table); code += 1 << l.codeBits {
			table[code] = m
		}
	}
	return table
}()

// uastcWeights has the 64ths that each weight stands for, by its number of bits.
var uastcWeights = func() (table [6][32]uint8) {
	for width := 1; width < len(table); width++ {
		for weight := range 1 << width {
			if table[width][weight] = repeatBits(weight, width) >> 2; table[width][weight] > 32 {
				table[width][weight]++
			}
		}
	}
	return table
}()

// repeatBits fills a byte with copies of a value, from the top.
func repeatBits(value, width int) (filled uint8) {
	for at := 0; at < 8; at += width {
		filled |= uint8(value << (8 - width) >> at)
	}
	return filled
}

// unquantize is ASTC's endpoint unquantisation, for the ranges that UASTC uses.
func unquantize(value, radix, width int) uint8 {
	if radix == 1 {
		return repeatBits(value, width)
	}
	digit, upper := value>>width, value&(1<<width-1)>>1
	var scale, offset int
	switch radix << width {
	case 12:
		scale, offset = 93, upper*0b100010110
	case 40:
		scale, offset = 26, upper<<7|upper<<1|upper>>1
	case 48:
		scale, offset = 22, upper<<6|upper
	case 160:
		scale, offset = 6, upper<<5|upper>>3
	case 192:
		scale, offset = 5, upper<<4|upper>>4
	}
	result := uint8((digit*scale + offset) >> 2)
	if value&1 != 0 { // The lowest bit mirrors the range.
		return ^result
	}
	return result
}

// nearestStep returns the index of the weight that is nearest to a place along a line, both in 64ths.
func nearestStep(weights []int, along float32) (index uint8) {
	for int(index)+1 < len(weights) && float32(weights[index]+weights[index+1]) < 2*along {
		index++
	}
	return index
}
