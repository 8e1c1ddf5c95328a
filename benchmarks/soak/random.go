package main

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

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
			if changed := s; changed.Set(info.Name, randomValue(random, info.Range)) == nil && changed.Validate() == nil {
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

// randomValue guesses a value from the words of a setting's range, so that new settings are tried
// too. The setting may refuse it.
func randomValue(random *rand.Rand, accepted string) string {
	words := strings.Fields(strings.ReplaceAll(accepted, ",", ""))
	word := random.IntN(len(words))
	if words[word] != "to" {
		return words[word]
	}
	low, _ := strconv.ParseFloat(words[word-1], 64) // Zero is as good a guess.
	high, _ := strconv.ParseFloat(words[word+1], 64)
	x := low + (high-low)*math.Pow(random.Float64(), 3)
	return strconv.FormatFloat(pick(random, x, math.Round(x), math.Exp2(math.Round(math.Log2(x)))), 'f', -1, 32)
}

// asFlags returns the demo's flags for the settings that are not the default.
func asFlags(s settings.Settings) (flags string) {
	for _, info := range settings.All() {
		if value, _ := s.Get(info.Name); value != info.Default && info.Name != "quality" { // That only sets others.
			flags += fmt.Sprintf(" --set %s=%s", info.Name, value)
		}
	}
	return flags
}
