package benchmarks

import (
	"errors"
	"math"
	"testing"

	"github.com/keel/keel/internal/app/workload"
)

// modelDevice takes a time that follows from a formula, in milliseconds for each megapixel.
type modelDevice struct {
	rasterMS, lightMS, outputMS float64
	mostHeight                  int
	slowStarts                  int // How many of the first measurements take far too long.

	size    [2]int
	tallest int
}

func (d *modelDevice) resize(size [2]int) error {
	if d.mostHeight != 0 && size[1] > d.mostHeight {
		return errors.New("out of memory")
	}
	d.size, d.tallest = size, max(d.tallest, size[1])
	return nil
}

func (d *modelDevice) shotMS(shot, lights int, reach float32) float64 {
	if d.slowStarts--; d.slowStarts >= 0 {
		return 100
	}
	return d.peakMS(shot, lights, reach, 1)
}

func (d *modelDevice) peakMS(shot, lights int, reach, scale float32) float64 {
	const shadowsMS = 2
	coverage := float64(reach*reach) / (workload.DefaultReach * workload.DefaultReach)
	scaled := d.rasterMS*[...]float64{0.6, 1, 0.8}[shot] + d.lightMS*coverage*math.Pow(float64(lights), 0.9)
	return shadowsMS + float64(d.size[0]*d.size[1])/1e6*(d.outputMS+float64(scale)*scaled)
}

func TestCalibrationMeetsItsAims(t *testing.T) {
	const budgetMS = 20
	for name, c := range map[string]struct {
		device     modelDevice
		wantHeight int
	}{
		// At 15.8 ms, these have room for 13.8 ms of pixels.
		"fast compute":        {modelDevice{rasterMS: 0.9, lightMS: 0.0001, outputMS: 0.1}, 2520},
		"waking up":           {modelDevice{rasterMS: 0.9, lightMS: 0.0001, outputMS: 0.1, slowStarts: 3}, 2520},
		"slow":                {modelDevice{rasterMS: 20, lightMS: 0.1, outputMS: 2}, 540},
		"bored at 8K":         {modelDevice{rasterMS: 0.1, lightMS: 0.00001, outputMS: 0.01}, 4320},
		"short of memory":     {modelDevice{rasterMS: 0.1, lightMS: 0.001, outputMS: 0.01, mostHeight: 2160}, 2160},
		"costly at full size": {modelDevice{rasterMS: 1, lightMS: 0.01, outputMS: 5.5}, 1080},
	} {
		d := &c.device
		cal := calibration{gpuTimer: d, budgetMS: budgetMS, minScale: 0.5}
		if err := cal.pickSize(3); err != nil || d.size != [2]int{c.wantHeight * 16 / 9, c.wantHeight} || d.tallest > c.wantHeight*3/2 {
			t.Errorf("%s: picked %v after trying a height of %d, want %d; %v", name, d.size, d.tallest, c.wantHeight, err)
		}
		for shot := range 3 {
			l := cal.pickLoad(shot, name)
			calm, peak, narrowed := d.shotMS(shot, l.Calm, l.Reach)/budgetMS, d.shotMS(shot, l.Peak, l.Reach)/budgetMS, d.peakMS(shot, l.Peak, l.Reach, 0.5)/budgetMS
			if !l.Valid() || math.Abs(calm-0.8) > 0.02 || peak < 1.01 || peak > 1.27 || narrowed > 0.9 || cal.notes != nil {
				t.Errorf("%s: %+v takes %.2f calm, %.2f at the peak, and %.2f narrowed; %q", name, l, calm, peak, narrowed, cal.notes)
			}
		}
	}
}

func TestCalibrationSaysWhatItCouldNotDo(t *testing.T) {
	for name, c := range map[string]calibration{
		"too slow":          {gpuTimer: &modelDevice{rasterMS: 1, lightMS: 1}, budgetMS: 1, minScale: 0.5},
		"too fast":          {gpuTimer: &modelDevice{rasterMS: 1e-6, lightMS: 1e-12}, budgetMS: 100, minScale: 0.5},
		"no room to narrow": {gpuTimer: &modelDevice{rasterMS: 1, lightMS: 0.01}, budgetMS: 20, minScale: 1},
	} {
		if err := c.pickSize(3); err != nil {
			t.Fatal(err)
		}
		if load := c.pickLoad(1, name); !load.Valid() || len(c.notes) != 1 {
			t.Errorf("%s: %+v, %q", name, load, c.notes)
		}
	}
}
