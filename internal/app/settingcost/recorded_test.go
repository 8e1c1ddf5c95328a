package settingcost

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/keel/keel/settings"
)

func TestALaterSceneOverrulesAnEarlierOne(t *testing.T) {
	costs, err := read(fstest.MapFS{
		"recorded/1-all.json":   {Data: []byte(`[{"name": "fog", "scene": "a"}, {"name": "fluids", "scene": "a"}]`)},
		"recorded/2-water.json": {Data: []byte(`[{"name": "fluids", "scene": "b", "with": "taa=off"}]`)},
	})
	if err != nil || len(costs) != 2 || costs["fog"].Workload() != "a" || costs["fluids"].Workload() != "b taa=off" {
		t.Errorf("got %v, %v", costs, err)
	}
}

func TestRecordedCostsAreOfTodaysSettingsOnOneGPU(t *testing.T) {
	costs, err := Recorded()
	if err != nil {
		t.Fatal(err)
	}
	if len(costs) < 28 {
		t.Errorf("only %d settings have a recorded cost", len(costs))
	}
	first := costs["quality"]
	for _, s := range settings.All() {
		c, ok := costs[s.Name]
		if delete(costs, s.Name); !ok {
			continue
		}
		if c.Cheapest != s.Cheapest || c.Costliest != s.Costliest {
			t.Errorf("%s was measured from %s to %s; run tools/record-costs.sh", s.Name, c.Cheapest, c.Costliest)
		}
		if c.Machine() != first.Machine() || c.Repeats != first.Repeats || strings.Contains(c.Device, "llvmpipe") {
			t.Errorf("%s was measured on %s, %d times; want one GPU and one method for all", s.Name, c.Machine(), c.Repeats)
		}
	}
	for name := range costs {
		t.Errorf("%s has a cost, but is no setting", name)
	}
}
