package bc7

import (
	"math"
	"math/rand/v2"
	"testing"
)

// decode reads modes 5 and 6 as the specification words them. A test in engine has a device do it.
func decode(data []byte) (b block, mode int) {
	at := 0
	read := func(count int) (value int) {
		for i := range count {
			value |= int(data[at/8]>>(at%8)&1) << i
			at++
		}
		return value
	}
	for read(1) == 0 {
		mode++
	}
	rotation := read(2 * (6 - mode))
	var ends [2][4]int
	for i := range 8 {
		switch end := &ends[i%2][i/2]; {
		case mode == 6:
			*end = read(7) << 1
		case i < 6:
			*end = read(7) << 1
			*end |= *end >> 7
		default:
			*end = read(8)
		}
	}
	mix := func(width int, channels ...int) {
		for t := range b {
			w := int(math.Round(64 * float64(read(width-1+min(t, 1))) / float64(int(1)<<width-1)))
			for _, c := range channels {
				b[t][c] = ((64-w)*ends[0][c] + w*ends[1][c] + 32) >> 6
			}
		}
	}
	if mode == 6 {
		for e := range ends {
			low := read(1)
			for c := range 4 {
				ends[e][c] |= low
			}
		}
		mix(4, 0, 1, 2, 3)
		return b, mode
	}
	mix(2, 0, 1, 2)
	mix(2, 3)
	for t := 0; t < 16 && rotation > 0; t++ {
		b[t][rotation-1], b[t][3] = b[t][3], b[t][rotation-1]
	}
	return b, mode
}

func TestBlocksComeBackWithinTheirBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		texel       func(a, b [4]int, t int) [4]int
		worst, mode int
	}{
		"flat": {func(a, _ [4]int, _ int) [4]int { return a }, 1, 0},
		"two colours": {func(a, b [4]int, t int) [4]int {
			return [2][4]int{{a[0], a[1], a[2], 255}, {b[0], b[1], b[2], 255}}[t%2]
		}, 1, 0},
		"ramp":  {func(a, _ [4]int, t int) [4]int { return [4]int{a[0]/2 + 8*t, 255 - 5*t, a[2], 0} }, 3, 6},
		"apart": {func(a, _ [4]int, t int) [4]int { return [4]int{t % 4 * 85, t / 4 * 60, a[2], 255} }, 2, 5},
		"noise": {func([4]int, [4]int, int) [4]int { return [4]int{random.IntN(256), random.IntN(256), 0, 255} }, 100, 0},
	} {
		for range 300 {
			var a, b [4]int
			for i := range a {
				a[i], b[i] = random.IntN(256), random.IntN(256)
			}
			var pix []byte
			for i := range 16 {
				for _, value := range c.texel(a, b, i) {
					pix = append(pix, byte(value))
				}
			}
			got, mode := decode(Encode(pix, 4, 4))
			for i, want := range pix {
				miss := got[i/4][i%4] - int(want)
				if max(miss, -miss) > c.worst || c.mode != 0 && mode != c.mode || i%4 == 3 && (want == 0 || want == 255) && miss != 0 {
					t.Fatalf("%s, in mode %d: %v became %v", name, mode, pix, got)
				}
			}
		}
	}
}

func TestAnImageSmallerThanABlock(t *testing.T) {
	if got, _ := decode(Encode([]byte{1, 3, 5, 255, 201, 203, 205, 255}, 2, 1)); got[0] != [4]int{1, 3, 5, 255} || got[1] != [4]int{201, 203, 205, 255} {
		t.Errorf("got %v", got)
	}
}
