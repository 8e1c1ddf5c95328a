// Package bc7 compresses textures to BC7, at one byte a texel.
//
// Of the format's eight modes, its encoder uses two. Mode 6 puts a block's texels on one line
// through RGBA, in 16 steps. Mode 5 gives one channel a line of its own, which suits maps of
// unrelated channels. A transcoder, which knows its lines already, packs them with [Block].
package bc7

import (
	"encoding/binary"

	"github.com/keel/keel/internal/base/parallel"
)

// BlockBytes is the size of 4×4 texels.
const BlockBytes = 16

type block [16][4]int

// Size returns the bytes that an image takes.
func Size(width, height int) int { return (width + 3) / 4 * ((height + 3) / 4) * BlockBytes }

// Encode compresses tightly packed RGBA8 texels, on all cores. An alpha that is 255 or 0
// throughout a block stays so.
func Encode(pix []byte, width, height int) []byte {
	out := make([]byte, Size(width, height))
	parallel.For(len(out)/BlockBytes, 256, func(first, end int) {
		for i := first; i < end; i++ {
			encodeBlock(gather(pix, width, height, i), out[i*BlockBytes:], 0)
		}
	})
	return out
}

// Draft is [Encode] for load time: it runs on the caller's goroutine alone, and settles for the
// first mode that is within about 3 of 255 in each colour.
func Draft(out, pix []byte, width, height int) {
	for i := range Size(width, height) / BlockBytes {
		encodeBlock(gather(pix, width, height, i), out[i*BlockBytes:], 16*3*3*3)
	}
}

// gather returns an image's ith block. The last row and column repeat past the edges.
func gather(pix []byte, width, height, i int) (b block) {
	across := (width + 3) / 4
	left, top := i%across*4, i/across*4
	for t := range b {
		x, y := min(left+t%4, width-1), min(top+t/4, height-1)
		for c := range 4 {
			b[t][c] = int(pix[4*(y*width+x)+c])
		}
	}
	return b
}

// encodeBlock tries modes until the sum of the squared errors is no more than tolerance.
func encodeBlock(b block, out []byte, tolerance int) {
	alpha := b[0][3]
	for _, texel := range b {
		if texel[3] != alpha || alpha != 0 && alpha != 255 {
			alpha = -1
		}
	}
	best, least := mode6(&b, alpha)
	for rotation := 0; rotation < 4 && least > tolerance; rotation++ {
		if packed, squares := mode5(b, rotation); squares < least {
			best, least = packed, squares
		}
	}
	best.store(out)
}

// mode6 has ends of 7 bits a channel, and an eighth bit that an end's channels share.
func mode6(b *block, alpha int) (w bits, squares int) {
	l := fit(b, 0, 4, weights4, func(end [4]float32) (best [4]int) {
		least := float32(1e9)
		for low := range 2 {
			var try [4]int
			var sum float32
			for c, value := range end {
				try[c] = 2*clamp(int((value-float32(low))/2+0.5), 127) + low
				sum += (float32(try[c]) - value) * (float32(try[c]) - value)
			}
			if sum < least && (alpha < 0 || alpha&1 == low) {
				best, least = try, sum
			}
		}
		return best
	})
	w.put(1<<6, 7)
	w.putEnds(&l, 0, 4, 7)
	w.put(l.ends[0][0]&1, 1)
	w.put(l.ends[1][0]&1, 1)
	w.putSteps(&l.indices, 4, &undivided, [3]uint8{})
	return w, l.squares
}

// mode5 has three channels of 7 bits and one of 8, with four steps each. A rotation other than 0
// swaps alpha with the channel that is to be the odd one.
func mode5(b block, rotation int) (w bits, squares int) {
	for t := 0; t < len(b) && rotation > 0; t++ {
		b[t][rotation-1], b[t][3] = b[t][3], b[t][rotation-1]
	}
	quantize := func(end [4]float32) (q [4]int) {
		for c := range 3 {
			seven := clamp(int(end[c]*127/255+0.5), 127)
			q[c] = seven<<1 | seven>>6
		}
		q[3] = clamp(int(end[3]+0.5), 255)
		return q
	}
	three, one := fit(&b, 0, 3, weights2, quantize), fit(&b, 3, 4, weights2, quantize)
	w.put(1<<5, 6)
	w.put(rotation, 2)
	w.putEnds(&three, 0, 3, 7)
	w.putEnds(&one, 3, 4, 8)
	w.putSteps(&three.indices, 2, &undivided, [3]uint8{})
	w.putSteps(&one.indices, 2, &undivided, [3]uint8{})
	return w, three.squares + one.squares
}

func clamp(value, most int) int { return min(max(value, 0), most) }

// bits is a block, filled from its lowest bit.
type bits struct {
	low, high uint64
}

// put shifts a value in from the top, so a block's first field is in place once all 128 bits are put.
func (w *bits) put(value, count int) {
	w.low = w.low>>uint(count) | w.high<<uint(64-count)
	w.high = w.high>>uint(count) | uint64(value)<<uint(64-count)
}

func (w *bits) store(out []byte) {
	binary.LittleEndian.PutUint64(out, w.low)
	binary.LittleEndian.PutUint64(out[8:], w.high)
}

func (w *bits) putEnds(l *line, first, end, count int) {
	for c := first; c < end; c++ {
		w.put(l.ends[0][c]>>(8-count), count)
		w.put(l.ends[1][c]>>(8-count), count)
	}
}
