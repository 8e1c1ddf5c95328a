package ray

import (
	"math"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// skyTable has, for each cell of a panorama, the share of the light that is in it and those before.
type skyTable struct {
	gpu.Binding
	panorama *hdr.Image
	// peaked says that much of the light is in small, bright places. Otherwise aiming at it gains nothing.
	peaked bool
}

func (t *skyTable) Close(device *gpu.Device) { device.RetireBindings(&t.Binding) }

func (t *skyTable) follow(device *gpu.Device, panorama *hdr.Image) (err error) {
	if t.Buffer == nil || panorama != t.panorama {
		t.Close(device)
		shares := cumulativeShares(panorama)
		t.panorama, t.peaked = panorama, shareOfPeaks(shares) > 0.05
		t.Buffer, err = device.NewBufferWith("the panorama's distribution", gpu.StorageRead, gpu.Bytes(shares))
	}
	return err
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
	if m == nil {
		return nil
	}
	sums, sum := make([]float64, spirv.SkyColumns*spirv.SkyRows), 0.0
	for cell := range sums {
		row, column, mean := cell/spirv.SkyColumns, cell%spirv.SkyColumns, 1e-30
		top, bottom := texelsUnder(row, spirv.SkyRows, m.Height)
		left, right := texelsUnder(column, spirv.SkyColumns, m.Width)
		for y := top; y <= bottom && len(m.Pix) >= max(3*m.Width*m.Height, 1); y++ {
			for x := left; x <= right; x++ {
				c := m.At((x+m.Width)%m.Width, min(max(y, 0), m.Height-1))
				if light := float64(c[0] + c[1] + c[2]); light > 0 && vecmath.Finite(light) {
					mean += light / float64((bottom-top+1)*(right-left+1))
				}
			}
		}
		sum += mean * math.Sin(math.Pi*(float64(row)+0.5)/spirv.SkyRows)
		sums[cell] = sum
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
