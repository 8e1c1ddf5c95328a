package passes

import (
	"testing"

	"github.com/keel/keel/internal/test/rendertest"
)

// The simulated GPU runs at a fifth of its speed at first, and its memory, on which the hardware's rasteriser
// leans, stays slow for longer.
func TestTheRaceOfRasterisersOutlastsIdleClocks(t *testing.T) {
	for want, computeMS := range map[string]float64{"raster": 0.45, "compute": 0.35} {
		for _, idleMS := range []float64{0, 10, 100} {
			var clock float64
			timer := func(ms, slowUntil float64) func() (float64, error) {
				return func() (float64, error) {
					took := ms
					if clock < slowUntil {
						took *= 5
					}
					clock += took
					return took, nil
				}
			}
			got, err := race(timer(0.5, 1.5*idleMS), timer(computeMS, idleMS))
			if rendertest.Check(t, err); got != want {
				t.Errorf("with %g ms of idle clocks, %s wins, not %s", idleMS, got, want)
			}
		}
	}
}
