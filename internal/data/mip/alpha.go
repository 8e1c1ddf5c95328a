package mip

import "math"

// fillTransparent gives each wholly transparent texel the colour of the mip below it,
// because a sampler blends it with its visible neighbours whatever its alpha.
func fillTransparent(mips []plane) {
	for i := len(mips) - 2; i >= 0; i-- {
		fine, coarse := mips[i], mips[i+1]
		for y := range fine.height {
			row, below := fine.row(y), coarse.row(min(y/2, coarse.height-1))
			for x := range row {
				if row[x].a == 0 {
					t := below[min(x/2, coarse.width-1)]
					row[x] = texel{t.r, t.g, t.b, 0}
				}
			}
		}
	}
}

// coverage is the share of an image that passes an alpha test, when it is read bilinearly and repeats.
// It takes a fixed number of points, by Roberts' R2 sequence.
func coverage(width, height int, cutoff float32, alpha func(index int) byte) float64 {
	points, passed := min(64*width*height, 1<<14), 0
	for i := range uint32(points) {
		u, v := uint64(i*3242174889)*uint64(width), uint64(i*2447445413)*uint64(height) // With 32 bits of fraction.
		x, y, right, down := int(u>>32), int(v>>32), float32(uint32(u))/(1<<32), float32(uint32(v))/(1<<32)
		along := func(y int) float32 {
			return float32(float32(alpha(y*width+x))*(1-right)) + float32(float32(alpha(y*width+(x+1)%width))*right)
		}
		if float32(along(y)*(1-down))+float32(along((y+1)%height)*down) >= 255*cutoff-0.001 {
			passed++
		}
	}
	return float64(passed) / float64(points)
}

// keepCoverage rewrites the alpha of l, which was encoded from p, so that a share of it passes a
// test, as nearly as one scale factor can bring about.
func keepCoverage(l Level, p plane, cutoff float32, share float64) {
	const one = 1 << 10
	scaled := func(index int, scale uint64) byte {
		return byte(min((uint64(p.texels[index].a)*scale/one+128)/257, 255))
	}
	excess := func(scale uint64) float64 {
		return coverage(p.width, p.height, cutoff, func(index int) byte { return scaled(index, scale) }) - share
	}
	best, leastMiss := uint64(one), math.Inf(1)
	for low, scale, high := uint64(1), best, uint64(one*one); low < scale && leastMiss > 0.005*share; scale = uint64(math.Sqrt(float64(low * high))) {
		over := excess(scale)
		if math.Abs(over) < leastMiss {
			best, leastMiss = scale, math.Abs(over)
		}
		if over < 0 {
			low = scale
		} else {
			high = scale
		}
	}
	for i := range p.texels {
		l.Pix[4*i+3] = scaled(i, best)
	}
}
