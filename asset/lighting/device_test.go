//go:build cgo

package lighting

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"testing"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/internal/test/slow"
)

var allLights = flag.Bool("all-lights", false, "bake area lights on a CPU device too, which compiles another shader")

func useDevice(t *testing.T) {
	slow.Test(t)
	device = engine.BakeDevice(engine.Config{Device: must(engine.Devices())[0].Name, Validate: true})
	t.Cleanup(func() { device = nil })
}

func TestADeviceFindsTheSameLight(t *testing.T) {
	useDevice(t)
	for name, test := range map[string]func(*testing.T){
		"furnace": TestAFurnaceSumsEveryBounce, "panel": TestAPanelLightsAFloorByItsFormFactor, "dim lamp": TestALampWithNoRangeBouncesHoweverDimItIs,
		"panorama": TestAPeakInAPanoramaLightsFromItsSide, "sun": TestOnlyTheBounceOfAPanoramasSunIsBaked,
	} {
		t.Run(name, test)
	}
}

func TestADeviceBakesEveryKindOfLamp(t *testing.T) {
	if must(engine.Devices())[0].Kind == "cpu" && !*allLights {
		t.Skip("on a CPU this needs -all-lights")
	}
	useDevice(t)
	TestEveryKindOfLampBouncesItsLumens(t)
}

func TestABakeOnADeviceRepeatsAndCanBeCancelled(t *testing.T) {
	useDevice(t)
	o, world, last := quick, yard(), 0.0
	lights.AddDaylight(world)
	o.Progress = func(done float64) {
		if done < last || done > 1 {
			t.Errorf("progress goes from %v to %v", last, done)
		}
		last = done
	}
	first, _ := bake(t, o, world)
	if second, _ := bake(t, quick, world); !bytes.Equal(first.Encode(), second.Encode()) || last != 1 {
		t.Errorf("two bakes differ, or the first ended at %v", last)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Device, o.Progress = device, func(done float64) {
		if done > 0.3 {
			cancel()
		}
	}
	if _, _, err := o.Bake(ctx, world); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled bake returns %v", err)
	}
}
