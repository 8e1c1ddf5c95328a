package settings

import "github.com/keel/keel/hdr"

// pictureRows are the part of the table that sets the scene's light, and how displays show it.
var pictureRows = []row{
	{
		name: "light-strength", preset: "1",
		value: number{0, 100000, func(s *Settings) *float32 { return &s.LightStrength }},
		help:  "Multiplies every directional, point and spot light.",
	},
	{
		name: "environment-strength", preset: "1",
		value: number{0, 100000, func(s *Settings) *float32 { return &s.EnvironmentStrength }},
		help:  "Multiplies the environment, as a backdrop and as a light.",
	},
	{
		name: "environment-rotation", preset: "0",
		value: number{-360, 360, func(s *Settings) *float32 { return &s.EnvironmentRotation }},
		help:  "Turns the environment about +Y, in degrees, anticlockwise from above.",
	},
	{
		name: "exposure", preset: "auto", cost: [2]string{"0", "auto"},
		value: exposure{number{-32, 32, func(s *Settings) *float32 { return &s.Exposure }}},
		help:  "Stops of exposure, where 0 multiplies by 1; auto follows the scene.",
	},
	{
		name: "exposure-compensation", preset: "0",
		value: number{-8, 8, func(s *Settings) *float32 { return &s.ExposureCompensation }},
		help:  "Stops added to automatic exposure.",
	},
	{
		name: "tonemap", preset: "aces",
		value: choice[hdr.ToneMap]{
			[]string{"aces", "agx", "pbr-neutral"}, []hdr.ToneMap{hdr.ACES, hdr.AgX, hdr.PBRNeutral},
			func(s *Settings) *hdr.ToneMap { return &s.ToneMap },
		},
		help: "The curve from scene light to display light.",
	},
	{
		name: paperWhiteName, preset: "203",
		value: number{80, 1000, func(s *Settings) *float32 { return &s.PaperWhiteNits }},
		help:  "How bright SDR white is on an HDR display.",
	},
	{
		name: peakName, preset: "1000",
		value: number{100, 10000, func(s *Settings) *float32 { return &s.PeakNits }},
		help:  "The most that the HDR display can show; at least paper white.",
	},
	{
		name: "ui-nits", preset: "203",
		value: number{10, 1000, func(s *Settings) *float32 { return &s.UINits }},
		help:  "How bright the UI's white is on an HDR display.",
	},
	{
		name: "preview", preset: "off",
		value: choice[Preview]{
			[]string{"off", "split", "sweep", "false-color", "warnings", "calibration"},
			[]Preview{NoPreview, SplitPreview, SweepPreview, FalseColorPreview, WarningsPreview, CalibrationPreview},
			func(s *Settings) *Preview { return &s.Preview },
		},
		help: "A way to inspect the HDR picture, on any screen.",
	},
	{
		name: "preview-split", preset: "0.5",
		value: number{0, 1, func(s *Settings) *float32 { return &s.PreviewSplit }},
		help:  "Where the split's divider stands, with LDR on its left and HDR on its right.",
	},
	{
		name: "preview-stops", preset: "2.3",
		value: number{0, 8, func(s *Settings) *float32 { return &s.PreviewStops }},
		help:  "How far the split and the sweep bring HDR down for an SDR screen; 2.3 fits 1000 nits.",
	},
	{
		name: "scopes", preset: "off",
		value: toggle(func(s *Settings) *bool { return &s.Scopes }),
		help:  "Draws a waveform and a histogram of the HDR picture, in nits.",
	},
}
