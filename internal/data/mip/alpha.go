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

// alphaTest describes how an image fares under a cutoff. The zero value is no test.
type alphaTest struct {
	pass     uint32  // The lowest 8-bit alpha that passes.
	coverage float64 // The share of texels that do.
}

func newAlphaTest(l Level, cutoff float32) alphaTest {
	pass := uint32(math.Ceil(float64(255 * cutoff)))
	passed := 0
	for i := 3; i < len(l.Pix); i += 4 {
		if uint32(l.Pix[i]) >= pass {
			passed++
		}
	}
	return alphaTest{pass, float64(passed) / float64(l.Width*l.Height)}
}

// keepCoverage rewrites the alpha of l, which was encoded from p, so that the test's share
// of it passes, as nearly as one scale factor can bring about.
func (t alphaTest) keepCoverage(l Level, p plane) {
	if t.pass == 0 {
		return
	}
	threshold, ok := t.betterThreshold(l, p)
	if !ok {
		return
	}
	for i, texel := range p.texels {
		l.Pix[4*i+3] = byte(min(uint32(texel.a)*t.pass/threshold, 255))
	}
}

// betterThreshold finds the 16-bit alpha that the right share of p reaches, and reports
// whether that comes closer than l does as it stands.
func (t alphaTest) betterThreshold(l Level, p plane) (threshold uint32, ok bool) {
	const binWidth = 32
	var histogram [(opaque + 1) / binWidth]int
	passing := 0
	for i, texel := range p.texels {
		histogram[texel.a/binWidth]++
		if uint32(l.Pix[4*i+3]) >= t.pass {
			passing++
		}
	}
	// The quarter texel settles ties in favour of staying visible.
	want := t.coverage*float64(len(p.texels)) + 0.25
	leastMiss := math.Abs(float64(passing) - want)
	tooMany := float64(passing) > want
	reached := 0
	for bin := len(histogram) - 1; bin > 0; bin-- {
		reached += histogram[bin]
		// Of thresholds that are equally good, take the one that changes alpha least.
		if miss := math.Abs(float64(reached) - want); miss < leastMiss || miss == leastMiss && ok && tooMany {
			leastMiss, threshold, ok = miss, uint32(bin*binWidth), true
		}
	}
	return threshold, ok
}
