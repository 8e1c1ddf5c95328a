package main

import (
	"fmt"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/keel/keel/internal/app/settingrange"
	"github.com/keel/keel/internal/app/settingsfile"
	"github.com/keel/keel/settings"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func randomSize(random *rand.Rand, largest image.Point) image.Point {
	size := image.Pt(1+random.IntN(largest.X), 1+random.IntN(largest.Y))
	if random.IntN(8) == 0 {
		return pick(random, image.Pt(1, 1), image.Pt(1, size.Y), image.Pt(size.X, 1), largest)
	}
	return size
}

// largestShadows keeps a frame short.
const largestShadows = 1024

// randomSettings returns a preset with about one setting in six changed.
func randomSettings(random *rand.Rand) settings.Settings {
	s := pick(random, settings.Campaign, settings.Campaign, settings.Multiplayer, settings.Neutral, settings.Classic)()
	for _, info := range settings.All() {
		if random.IntN(6) > 0 {
			continue
		}
		for range 20 {
			if changed := s; changed.Set(info.Name, randomValue(random, settingrange.Of(info))) == nil && changed.Validate() == nil {
				s = changed
				break
			}
		}
	}
	s.ShadowSize = min(s.ShadowSize, largestShadows)
	if random.IntN(3) == 0 { // A budget that small frames can miss, so that the width moves.
		s.BudgetMS = 0.2 + 2*random.Float32()
	}
	return s
}

// randomValue guesses one from a setting's range, so that new settings are tried too. The setting may refuse it.
func randomValue(random *rand.Rand, takes settingrange.Range) string {
	if word := random.IntN(len(takes.Words) + 3); !takes.HasEnds() || word < len(takes.Words) {
		return pick(random, takes.Words...)
	}
	x := takes.Min + (takes.Max-takes.Min)*math.Pow(random.Float64(), 3)
	return strconv.FormatFloat(pick(random, takes.Min, takes.Max, x, math.Round(x), math.Exp2(math.Round(math.Log2(x)))), 'f', -1, 32)
}

// asFlags returns the demo's flags for the settings that are not the default.
func asFlags(s settings.Settings) (flags string) {
	changed := settingsfile.Differences(settings.Campaign(), s)
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		flags += fmt.Sprintf(" --set %s=%s", name, changed[name])
	}
	return flags
}
