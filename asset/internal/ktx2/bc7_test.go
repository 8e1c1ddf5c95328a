package ktx2

import (
	"image"
	"math"
	"slices"

	"github.com/keel/keel/internal/data/bc7"
)

// decodeBC7 reads the modes that a transcoder writes, bit by bit. The reference's blocks go through
// it too, which checks it and the tables of partitions.
func decodeBC7(blocks []byte, size image.Point) *image.NRGBA {
	m, across := image.NewNRGBA(image.Rectangle{Max: size}), (size.X+3)/4
	for i := range len(blocks) / bc7.BlockBytes {
		for t, texel := range decodeBC7Block(blocks[i*bc7.BlockBytes:]) {
			if at := image.Pt(i%across*4+t%4, i/across*4+t/4); at.In(m.Rect) {
				copy(m.Pix[m.PixOffset(at.X, at.Y):], texel[:])
			}
		}
	}
	return m
}

func decodeBC7Block(data []byte) (out texels) {
	at := 0
	read := func(count int) (value int) {
		for i := range count {
			value |= int(data[at/8]>>(at%8)&1) << i
			at++
		}
		return value
	}
	mode := 0
	for read(1) == 0 {
		mode++
	}
	l := [...]struct{ subsets, colorBits, alphaBits, pBits, indexBits int }{
		1: {2, 6, 0, 1, 3}, 2: {3, 5, 0, 0, 2}, 3: {2, 7, 0, 2, 2}, 5: {1, 7, 8, 0, 2}, 6: {1, 7, 7, 2, 4}, 7: {2, 5, 5, 2, 2},
	}[mode]
	var partition bc7.Partition
	rotation := 0
	if l.subsets > 1 {
		number, known := read(6), [...][]pattern{2: twoSubsets, 3: slices.Concat(threeSubsets, twoSubsetsAsThree)}[l.subsets]
		partition = known[slices.IndexFunc(known, func(p pattern) bool { return p.partition.Number == number })].partition
	} else if mode == 5 {
		rotation = read(2)
	}
	var ends [6][4]int
	widths := [4]int{l.colorBits, l.colorBits, l.colorBits, l.alphaBits}
	for c, width := range widths {
		for e := range 2 * l.subsets {
			ends[e][c] = read(width)
		}
	}
	p := 0
	for e := range 2 * l.subsets {
		if e%2 < l.pBits {
			p = read(1)
		}
		for c, width := range widths {
			if width == 0 {
				ends[e][c] = 255
				continue
			}
			if l.pBits > 0 {
				ends[e][c], width = ends[e][c]<<1|p, width+1
			}
			ends[e][c] = ends[e][c]<<(8-width) | ends[e][c]>>(2*width-8)
		}
	}
	mix := func(channels ...int) {
		for t, subset := range partition.Subsets {
			width := l.indexBits
			if int(partition.Anchors[subset]) == t {
				width--
			}
			w := int(math.Round(64 * float64(read(width)) / float64(int(1)<<l.indexBits-1)))
			for _, c := range channels {
				out[t][c] = uint8(((64-w)*ends[2*subset][c] + w*ends[2*subset+1][c] + 32) >> 6)
			}
		}
	}
	if mix(0, 1, 2, 3); mode == 5 {
		mix(3)
	}
	for t := 0; t < 16 && rotation > 0; t++ {
		out[t][rotation-1], out[t][3] = out[t][3], out[t][rotation-1]
	}
	return out
}
