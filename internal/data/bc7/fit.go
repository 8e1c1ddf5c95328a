package bc7

// How far along a line each index is, in 64ths.
var (
	weights2 = []int{0, 21, 43, 64}
	weights3 = []int{0, 9, 18, 27, 37, 46, 55, 64}
	weights4 = []int{0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64}
)

// line is some channels of a block, as steps between two ends.
type line struct {
	ends    [2][4]int
	indices [16]uint8
	squares int // Of the errors.
}

// fit starts from the principal axis of channels first to end, then in turn picks the steps for
// the ends, and the ends for the steps. The first index has no top bit, as the format requires.
func fit(b *block, first, end int, weights []int, quantize func([4]float32) [4]int) line {
	ends, best := extremes(b, first, end), line{squares: 1 << 30}
	for range 3 {
		l := line{ends: [2][4]int{quantize(ends[0]), quantize(ends[1])}}
		if l.index(b, first, end, weights); l.squares >= best.squares {
			break
		}
		best = l
		if l.squares == 0 || !l.leastSquares(b, weights, &ends) {
			break
		}
	}
	if last := uint8(len(weights) - 1); best.indices[0] > last/2 {
		best.ends[0], best.ends[1] = best.ends[1], best.ends[0]
		for t, index := range best.indices {
			best.indices[t] = last - index
		}
	}
	return best
}

func extremes(b *block, first, end int) (ends [2][4]float32) {
	var mean, axis [4]float32
	var offsets [16][4]float32
	for c := first; c < end; c++ {
		for t := range b {
			mean[c] += float32(b[t][c]) / 16
		}
		for t := range b {
			offsets[t][c] = float32(b[t][c]) - mean[c]
		}
	}
	dot := func(a, b *[4]float32) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }
	for t := range offsets {
		if dot(&offsets[t], &offsets[t]) > dot(&axis, &axis) {
			axis = offsets[t]
		}
	}
	if axis == [4]float32{} {
		return [2][4]float32{mean, mean}
	}
	for range 2 { // Power iteration.
		var next [4]float32
		for t := range offsets {
			along := dot(&offsets[t], &axis) / dot(&axis, &axis)
			for c := range next {
				next[c] += along * offsets[t][c]
			}
		}
		axis = next
	}
	var low, high float32
	for t := range offsets {
		along := dot(&offsets[t], &axis) / dot(&axis, &axis)
		low, high = min(low, along), max(high, along)
	}
	for c := range mean {
		ends[0][c], ends[1][c] = mean[c]+low*axis[c], mean[c]+high*axis[c]
	}
	return ends
}

// index projects each texel onto the line, and takes the best of the steps around that point.
func (l *line) index(b *block, first, end int, weights []int) {
	from, to, last := &l.ends[0], &l.ends[1], len(weights)-1
	for t := range b {
		along, length := 0, 0
		for c := first; c < end; c++ {
			along += (b[t][c] - from[c]) * (to[c] - from[c])
			length += (to[c] - from[c]) * (to[c] - from[c])
		}
		below, least := clamp(along*last/max(length, 1), last-1), 1<<30
		for index := below; index <= below+1; index++ {
			sum := 0
			for c := first; c < end; c++ {
				miss := (from[c]*(64-weights[index])+to[c]*weights[index]+32)>>6 - b[t][c]
				sum += miss * miss
			}
			if sum < least {
				l.indices[t], least = uint8(index), sum
			}
		}
		l.squares += least
	}
}

func (l *line) leastSquares(b *block, weights []int, ends *[2][4]float32) (solved bool) {
	var aa, ab, bb float32
	var ax, bx [4]float32
	for t, index := range l.indices {
		w := float32(weights[index]) / 64
		aa, ab, bb = aa+(1-w)*(1-w), ab+(1-w)*w, bb+w*w
		for c := range ax {
			ax[c], bx[c] = ax[c]+(1-w)*float32(b[t][c]), bx[c]+w*float32(b[t][c])
		}
	}
	determinant := aa*bb - ab*ab
	if determinant < 1e-3 {
		return false
	}
	for c := range ax {
		ends[0][c], ends[1][c] = (bb*ax[c]-ab*bx[c])/determinant, (aa*bx[c]-ab*ax[c])/determinant
	}
	return true
}
