package settings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/base/suggest"
)

// The indices of a row's presets.
const (
	campaign = iota
	multiplayer
	classic
	neutral
)

var presetNames = []string{campaign: "campaign", multiplayer: "multiplayer", classic: "classic", neutral: "neutral"}

// fromTable relies on quality being the first row, so that later rows can overrule its levels.
func fromTable(preset int) (s Settings) {
	for _, r := range table {
		if text := cmp.Or(r.presets[preset], r.presets[campaign]); text != "" {
			_ = r.value.parse(&s, text) // A test parses every value in the table.
		}
	}
	return s
}

// Campaign aims at 30 fps with everything on, at high quality. It holds the defaults.
func Campaign() Settings { return fromTable(campaign) }

// Multiplayer aims at 60 fps, at medium quality, without refraction, lens flares, screen-space
// reflections or motion blur.
func Multiplayer() Settings { return fromTable(multiplayer) }

// Classic aims at 60 fps, and shows flat colours with no lighting, fog or camera effects.
func Classic() Settings { return fromTable(classic) }

// Neutral is the physically based image alone: exposure 0 and scale 1, with no budget,
// bloom, fog, sharpening, dither, lens effect, blur or simpler level of a mesh.
func Neutral() Settings { return fromTable(neutral) }

// Preset returns "campaign", "multiplayer", "classic" or "neutral", in any letter case.
func Preset(name string) (Settings, error) {
	if preset := slices.Index(presetNames, canonical(name)); preset >= 0 {
		return fromTable(preset), nil
	}
	return Settings{}, fmt.Errorf("there is no preset %q; use %s", name, suggest.Either("%s", presetNames))
}
