package ibl

import (
	"math"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
)

// distribution is nil unless much of the light is in small, bright places.
func distribution(m *hdr.Image) []float32 {
	if len(m.Pix) == 3 { // One texel has no places.
		return nil
	}
	if shares := cumulativeShares(m); shareOfPeaks(shares) > 0.05 {
		return shares
	}
	return nil
}

// shareOfPeaks sums the cells that are about ten times as bright as the mean, or more.
func shareOfPeaks(upTo []float32) (sum float32) {
	var before float32
	for _, share := range upTo {
		if (share-before)*float32(len(upTo)) > 16 {
			sum += share - before
		}
		before = share
	}
	return sum
}

// cumulativeShares counts in each cell all the texels that a bilinear read there can touch.
func cumulativeShares(m *hdr.Image) []float32 {
	sums := make([]float64, spirv.SkyColumns*spirv.SkyRows)
	inParallel(spirv.SkyRows, func(row int) {
		top, bottom := texelsUnder(row, spirv.SkyRows, m.Height)
		width, columns := math.Sin(math.Pi*(float64(row)+0.5)/spirv.SkyRows), make([]float32, m.Width)
		for y := top; y <= bottom; y++ {
			for x := range columns {
				columns[x] += pixel(m, x, min(max(y, 0), m.Height-1)).Sum()
			}
		}
		for column := range spirv.SkyColumns {
			left, right := texelsUnder(column, spirv.SkyColumns, m.Width)
			var light float32
			for x := left; x <= right; x++ {
				light += columns[(x+m.Width)%m.Width]
			}
			sums[row*spirv.SkyColumns+column] = width * (1e-30 + float64(light)/float64((bottom-top+1)*(right-left+1)))
		}
	})
	var sum float64
	for i := range sums {
		sum += sums[i]
		sums[i] = sum
	}
	shares := make([]float32, len(sums))
	for i := range sums {
		shares[i] = float32(sums[i] / sum)
	}
	return shares
}

func texelsUnder(cell, cells, texels int) (first, last int) {
	edge := func(cell int) float64 { return float64(cell*texels)/float64(cells) - 0.5 }
	return int(math.Floor(edge(cell))), int(math.Ceil(edge(cell + 1)))
}
