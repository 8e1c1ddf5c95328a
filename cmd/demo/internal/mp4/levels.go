package mp4

import (
	"fmt"
	"image"

	"github.com/keel/keel/hdr"
)

// lightLevels are the brightest pixel and the brightest frame so far, in nits. A pixel counts by
// its largest channel.
type lightLevels struct{ maxCLL, maxFALL float64 }

func (l *lightLevels) add(frame image.RGBA64Image) {
	highest, mean := hdr.LightLevels(frame)
	l.maxCLL, l.maxFALL = max(l.maxCLL, highest), max(l.maxFALL, mean)
}

// metadata returns x265's parameters for the levels, where 0 would mean unknown, and for a BT.2020
// display. That has chromaticities in units of 0.00002, and luminances in units of 0.0001 nits.
func (l *lightLevels) metadata(peakNits float64) string {
	return fmt.Sprintf("max-cll=%.0f,%.0f:master-display=G(8500,39850)B(6550,2300)R(35400,14600)WP(15635,16450)L(%.0f,1)",
		max(l.maxCLL, 1), max(l.maxFALL, 1), peakNits*10000)
}
