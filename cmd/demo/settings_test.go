package main

import (
	"strings"
	"testing"

	"github.com/keel/keel/internal/app/settingcost"
)

func TestListingShowsRecordedCostsAndTheirDevice(t *testing.T) {
	costs := map[string]settingcost.Cost{"fog": {
		Name: "fog", Cheapest: "off", Costliest: "on", Device: "Test GPU", Driver: "1.0", Output: [2]int{16, 9}, Repeats: 4,
		GPUMS: settingcost.Estimate{Mean: 0.5, Noise: 0.01}, CPUMS: settingcost.Estimate{Noise: 0.02}, MemoryBytes: 3 << 20,
	}}
	for asJSON, wants := range map[bool][]string{
		false: {"off to on +0.500 ±0.010 (+0.000 ±0.020) +3.0 Draws the scene's fog", "dither on on or off - - - - Hides", "off to on not measured - - A glow", "Test GPU (1.0) at 16x9"},
		true:  {`"cost": { "name": "fog"`, `"gpu_ms": { "mean": 0.5,`},
	} {
		var out strings.Builder
		if err := listSettings(&out, costs, asJSON); err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
				t.Errorf("%q is not in\n%s", want, &out)
			}
		}
	}
}
