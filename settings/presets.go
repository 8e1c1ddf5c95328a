package settings

import (
	"fmt"

	"github.com/keel/keel/hdr"
)

// Campaign aims at 30 fps with everything on, at high quality. It holds the defaults.
func Campaign() Settings {
	var s Settings
	for _, r := range table {
		if r.preset != "" {
			_ = r.value.parse(&s, r.preset) // A test parses every value in the table.
		}
	}
	return s
}

// Multiplayer aims at 60 fps, at medium quality, without refraction, lens flares, screen-space
// reflections or motion blur.
func Multiplayer() Settings {
	s := Campaign()
	s.BudgetMS = 1000.0 / 60
	s.setQuality(Medium)
	s.Refraction, s.LensFlare, s.SSR, s.MotionBlur = false, 0, false, 0
	return s
}

// Classic aims at 60 fps, and shows flat colours with no lighting, fog or camera effects.
func Classic() Settings {
	s := Campaign()
	s.BudgetMS = 1000.0 / 60
	s.Lighting, s.Shadows, s.SSAO, s.SSR, s.Probes, s.Refraction = false, false, false, false, false, false
	s.Fog, s.FlashlightGI, s.BakedLighting = false, false, false
	s.AutoExposure, s.ToneMap = false, hdr.PBRNeutral
	s.Bloom, s.LensFlare, s.MotionBlur, s.DepthOfField = false, 0, 0, false
	return s
}

// Neutral is the physically based image alone: exposure 0 and scale 1, with no budget,
// bloom, fog, sharpening, dither, lens effect, blur or simpler level of a mesh.
func Neutral() Settings {
	s := Campaign()
	s.AutoExposure = false
	s.ToneMap = hdr.PBRNeutral
	s.Scale = 1
	s.BudgetMS = 0
	s.Bloom, s.Fog = false, false
	s.Sharpen, s.DetailError = 0, 0
	s.Dither = false
	s.LensFlare, s.MotionBlur, s.DepthOfField = 0, 0, false
	return s
}

// Preset returns "campaign", "multiplayer", "classic" or "neutral", in any letter case.
func Preset(name string) (Settings, error) {
	switch canonical(name) {
	case "campaign":
		return Campaign(), nil
	case "multiplayer":
		return Multiplayer(), nil
	case "classic":
		return Classic(), nil
	case "neutral":
		return Neutral(), nil
	}
	return Settings{}, fmt.Errorf("there is no preset %q; use campaign, multiplayer, classic or neutral", name)
}
