package bc7

import "sync"

// widen repeats the top bits of a code of 4 bits or more to fill 8.
func widen(code uint8, width int) uint8 { return code<<(8-width) | code>>(2*width-8) }

// rounding is the nearest code to a value, and the square of its error.
type rounding struct{ code, square uint8 }

// noPBit stands beside the p-bits 0 and 1 in [roundings].
const noPBit = 2

// roundings is indexed by a code's bits less 5, the p-bit, the end and the value. A tie goes down
// at one end and up at the other, so that the errors cancel along the line.
var roundings = sync.OnceValue(func() *[3][3][2][256]rounding {
	table := new([3][3][2][256]rounding)
	for i := range 3 * 3 * 2 {
		width, p, end := 5+i/6, i/2%3, i%2
		miss := func(code, value int) int {
			got := widen(uint8(code), width)
			if p != noPBit {
				got = widen(uint8(code<<1|p), width+1)
			}
			return (int(got) - value) * (int(got) - value)
		}
		code := 0
		for value := range 256 {
			if code+1 < 1<<width && miss(code+1, value) < miss(code, value)+end {
				code++
			}
			table[width-5][p][end][value] = rounding{uint8(code), uint8(miss(code, value))}
		}
	}
	return table
})

// quantize turns a line's ends into codes, and returns their p-bits.
func (l *layout) quantize(ends *[2][4]uint8) (pBits [2]int) {
	table := &roundings()[l.endBits-5]
	var gains [2]int // How much less the error is with a p-bit of 1.
	for e := range ends {
		for _, value := range ends[e][:l.channels] {
			gains[e] += int(table[0][e][value].square) - int(table[1][e][value].square)
		}
	}
	for e := range ends {
		switch alpha := ends[e][3]; {
		case l.pBits == 0:
			pBits[e] = noPBit
		case l.channels == 4 && (alpha == 0 || alpha == 255):
			pBits[e] = int(alpha & 1)
		case l.pBits == 1 && gains[0]+gains[1] > 0, l.pBits == 2 && gains[e] > 0:
			pBits[e] = 1
		}
		for c, value := range ends[e][:l.channels] {
			ends[e][c] = table[pBits[e]][e][value].code
		}
	}
	return pBits
}
