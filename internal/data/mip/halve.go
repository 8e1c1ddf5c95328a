package mip

// texel is linear and not premultiplied.
type texel struct{ r, g, b, a uint16 }

const opaque = 0xffff

// plane is a mip before it is rounded to 8 bits.
type plane struct {
	width, height int
	texels        []texel
}

func (p plane) row(y int) []texel { return p.texels[y*p.width:][:p.width] }

func (p plane) source() source { return source{p.width, p.height, p.row} }

// source is an image to be halved. Up to maxTaps consecutive rows may be in use at once.
type source struct {
	width, height int
	row           func(y int) []texel
}

// maxTaps is how many texels of an odd side one texel of the next level overlaps.
const maxTaps = 3

// halve averages src down to the next level, by area.
func halve(src source, alphaWeighted bool) plane {
	dst := plane{width: max(1, src.width/2), height: max(1, src.height/2)}
	dst.texels = make([]texel, dst.width*dst.height)
	if src.width%2 == 0 && src.height%2 == 0 {
		for y := range dst.height {
			halveEven(dst.row(y), src.row(2*y), src.row(2*y+1), alphaWeighted)
		}
		return dst
	}
	sums := make([]sum, dst.width)
	for y := range dst.height {
		clear(sums)
		for dy, share := range overlap(y, src.height) {
			if share > 0 {
				accumulate(sums, src.row(2*y+dy), share, alphaWeighted)
			}
		}
		row := dst.row(y)
		for x := range row {
			row[x] = sums[x].mean()
		}
	}
	return dst
}

// halveEven is the common case, in which every texel covers exactly four.
func halveEven(dst, upper, lower []texel, alphaWeighted bool) {
	for x := range dst {
		p, q, r, s := &upper[2*x], &upper[2*x+1], &lower[2*x], &lower[2*x+1]
		if alphaWeighted && (p.a != q.a || p.a != r.a || p.a != s.a) {
			dst[x] = sum{}.plus(p, 0.25, true).plus(q, 0.25, true).plus(r, 0.25, true).plus(s, 0.25, true).mean()
			continue
		}
		dst[x] = texel{mean4(p.r, q.r, r.r, s.r), mean4(p.g, q.g, r.g, s.g), mean4(p.b, q.b, r.b, s.b), mean4(p.a, q.a, r.a, s.a)}
	}
}

func mean4(a, b, c, d uint16) uint16 {
	return uint16((uint32(a) + uint32(b) + uint32(c) + uint32(d) + 2) / 4)
}

// overlap returns the shares that texels 2i, 2i+1 and 2i+2 of a side of n have in texel i
// of the next level.
func overlap(i, n int) [maxTaps]float32 {
	switch {
	case n == 1:
		return [maxTaps]float32{1}
	case n%2 == 0:
		return [maxTaps]float32{0.5, 0.5}
	}
	unit := 1 / float32(n)
	return [maxTaps]float32{float32(n/2-i) * unit, float32(n/2) * unit, float32(i+1) * unit}
}

func accumulate(sums []sum, row []texel, rowShare float32, alphaWeighted bool) {
	for x, s := range sums {
		for dx, share := range overlap(x, len(row)) {
			if share > 0 {
				s = s.plus(&row[2*x+dx], share*rowShare, alphaWeighted)
			}
		}
		sums[x] = s
	}
}

// sum is a weighted average in the making. The shares added to it must come to 1.
type sum struct {
	color         struct{ r, g, b float32 }
	weight, alpha float32
}

func (s sum) plus(t *texel, share float32, alphaWeighted bool) sum {
	alpha := share * float32(t.a)
	if alphaWeighted {
		share = alpha + 1e-9 // Where everything is transparent, all count alike.
	}
	s.color.r += share * float32(t.r)
	s.color.g += share * float32(t.g)
	s.color.b += share * float32(t.b)
	s.weight += share
	s.alpha += alpha
	return s
}

func (s sum) mean() texel {
	k := 1 / s.weight
	return texel{uint16(s.color.r*k + 0.5), uint16(s.color.g*k + 0.5), uint16(s.color.b*k + 0.5), uint16(s.alpha + 0.5)}
}
