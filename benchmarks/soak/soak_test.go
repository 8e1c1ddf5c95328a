package main

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/settings"
)

func TestRandomSettingsAreValidAndTryEverySetting(t *testing.T) {
	random, values := rand.New(rand.NewPCG(1, 2)), map[string]map[string]bool{}
	for range 3000 { // A level of quality survives the other changes in few.
		s := randomSettings(random)
		if err := s.Validate(); err != nil {
			t.Fatal(err)
		}
		for _, info := range settings.All() {
			if values[info.Name] == nil {
				values[info.Name] = map[string]bool{}
			}
			value, _ := s.Get(info.Name)
			values[info.Name][value] = true
		}
	}
	for _, info := range settings.All() {
		if want := min(len(strings.Fields(info.Range))-1, 3); len(values[info.Name]) < want {
			t.Errorf("%s takes %s, and was only %v", info.Name, info.Range, values[info.Name])
		}
	}
}

func TestNaNAndGrowthFail(t *testing.T) {
	m := &hdr.Image{Width: 3, Height: 2, Pix: make([]float32, 18)}
	if err := findNaN(m); err != nil {
		t.Error(err)
	}
	m.Pix[17] = float32(math.NaN())
	if err := findNaN(m); err == nil || err.Error() != "pixel 2,1 is NaN" {
		t.Errorf("got %v", err)
	}
	before := footprint{100 << 20, 100 << 20, 100 << 20, 100 << 20}
	for i, kind := range kinds {
		after := before
		if after[i] += kind.slack; after.growthSince(before) != nil || before.growthSince(after) != nil {
			t.Errorf("%s has no slack", kind.name)
		}
		after[i]++
		if err := after.growthSince(before); err == nil || !strings.HasPrefix(err.Error(), kind.name) {
			t.Errorf("%s grew, and that gave %v", kind.name, err)
		}
	}
}
