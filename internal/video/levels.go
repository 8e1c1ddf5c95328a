package video

import (
	"fmt"
	"image"
	"math"
	"sync"

	"github.com/keel/keel/hdr"
)

// lightLevels are the brightest pixel and the brightest frame so far, in nits. A pixel counts by
// its largest channel.
type lightLevels struct{ maxCLL, maxFALL float64 }

var nitsOfCode = sync.OnceValue(func() []float64 {
	nits := make([]float64, 1<<16)
	for code := range nits {
		nits[code] = hdr.Nits(float64(code) / math.MaxUint16)
	}
	return nits
})

func (l *lightLevels) add(frame image.RGBA64Image) {
	size, nits, total := frame.Bounds().Size(), nitsOfCode(), 0.0
	for y := range size.Y {
		for x := range size.X {
			p := frame.RGBA64At(x, y)
			level := nits[max(p.R, p.G, p.B)]
			l.maxCLL, total = max(l.maxCLL, level), total+level
		}
	}
	l.maxFALL = max(l.maxFALL, total/float64(size.X*size.Y))
}

// metadata returns x265's parameters for the levels, where 0 would mean unknown, and for a BT.2020
// display. That has chromaticities in units of 0.00002, and luminances in units of 0.0001 nits.
func (l *lightLevels) metadata(peakNits float64) string {
	return fmt.Sprintf("max-cll=%.0f,%.0f:master-display=G(8500,39850)B(6550,2300)R(35400,14600)WP(15635,16450)L(%.0f,1)",
		max(l.maxCLL, 1), max(l.maxFALL, 1), peakNits*10000)
}
