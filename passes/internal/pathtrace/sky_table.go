package pathtrace

import (
	"math"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/gpu"
)

// skyTable has, for each cell of a panorama, the share of the light that is in it and those before.
type skyTable struct {
	gpu.Binding
	panorama *hdr.Image
}

func (t *skyTable) Close(device *gpu.Device) { device.RetireBindings(&t.Binding) }

func (t *skyTable) follow(device *gpu.Device, panorama *hdr.Image) (err error) {
	if t.Buffer == nil || panorama != t.panorama {
		t.Close(device)
		t.panorama = panorama
		t.Buffer, err = device.NewBufferWith("the panorama's distribution", gpu.StorageRead, gpu.Bytes(cumulativeShares(panorama)))
	}
	return err
}

// cumulativeShares counts in each cell all the texels that a bilinear read there can touch.
func cumulativeShares(m *hdr.Image) []float32 {
	if m == nil {
		return nil
	}
	sums, sum := make([]float64, SkyColumns*SkyRows), 0.0
	for cell := range sums {
		row, column, mean := cell/SkyColumns, cell%SkyColumns, 1e-30
		top, bottom := texelsUnder(row, SkyRows, m.Height)
		left, right := texelsUnder(column, SkyColumns, m.Width)
		for y := top; y <= bottom && len(m.Pix) >= max(3*m.Width*m.Height, 1); y++ {
			for x := left; x <= right; x++ {
				c := m.At((x+m.Width)%m.Width, min(max(y, 0), m.Height-1))
				if light := float64(c[0] + c[1] + c[2]); light > 0 && vecmath.Finite(light) {
					mean += light / float64((bottom-top+1)*(right-left+1))
				}
			}
		}
		sum += mean * math.Sin(math.Pi*(float64(row)+0.5)/SkyRows)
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
