package settings

import "github.com/keel/keel/hdr"

// A row is all that is known of one setting. Values are written as a user would write them.
type row struct {
	name    string
	group   string
	value   value
	help    string
	presets [4]string // The default, unless levels gives it, and then what each other preset changes it to.
	levels  [4]string // What each quality level sets it to; empty outside that group.
	cost    [2]string // The cheapest and the costliest value; empty if it has no cost.
}

func (r *row) isColor() bool {
	_, is := r.value.(rgb)
	return is
}

const (
	qualityName    = "quality"
	paperWhiteName = "paper-white-nits"
	peakName       = "peak-nits"
)

// The values that a settings.toml names, because its takes cannot describe them.
var (
	exposureValue = exposure{number{-32, 32, func(s *Settings) *float32 { return &s.Exposure }}}
	toneMapValue  = choice[hdr.ToneMap]{
		[]string{"aces", "agx", "pbr-neutral"}, []hdr.ToneMap{hdr.ACES, hdr.AgX, hdr.PBRNeutral},
		func(s *Settings) *hdr.ToneMap { return &s.ToneMap },
	}
	lutInputValue = choice[hdr.Encoding]{
		[]string{auto, "srgb", "acescct", "davinci-intermediate", "logc3", "logc4", "slog3", "vlog", "log3g10", "cineon"},
		[]hdr.Encoding{hdr.UnknownEncoding, hdr.SRGB, hdr.ACEScct, hdr.DaVinciIntermediate, hdr.LogC3, hdr.LogC4, hdr.SLog3, hdr.VLog, hdr.Log3G10, hdr.Cineon},
		func(s *Settings) *hdr.Encoding { return &s.LUTInput },
	}
	lutOutputValue = choice[LUTOutput]{
		[]string{auto, "display", "log"}, []LUTOutput{AutoLUTOutput, DisplayLUTOutput, LogLUTOutput},
		func(s *Settings) *LUTOutput { return &s.LUTOutput },
	}
	gamutValue = choice[hdr.Gamut]{
		[]string{"bt709", "p3", "bt2020"}, []hdr.Gamut{hdr.BT709, hdr.P3, hdr.BT2020},
		func(s *Settings) *hdr.Gamut { return &s.HDRGamut },
	}
	previewValue = choice[Preview]{
		[]string{"off", "split", "sweep", "false-color", "warnings", "calibration"},
		[]Preview{NoPreview, SplitPreview, SweepPreview, FalseColorPreview, WarningsPreview, CalibrationPreview},
		func(s *Settings) *Preview { return &s.Preview },
	}
	geometryValue = choice[Geometry]{
		[]string{"auto", "raster", "compute", "hybrid"}, []Geometry{AutoGeometry, RasterGeometry, ComputeGeometry, HybridGeometry},
		func(s *Settings) *Geometry { return &s.Geometry },
	}
)
