package video

import (
	"context"
	"regexp"
)

// These are how ffmpeg's showinfo filter reports a frame's colour tags.
var (
	noMatrix    = regexp.MustCompile(`(?m)^\[Parsed_showinfo.*\bcolor_space:(unknown|reserved)\b`)
	noPrimaries = regexp.MustCompile(`(?m)^\[Parsed_showinfo.*\bcolor_primaries:(unknown|reserved)\b`)
	highRange   = regexp.MustCompile(`(?m)^\[Parsed_showinfo.*\bcolor_trc:(smpte2084|arib-std-b67)\b`)
)

// toneMap takes PQ or HLG to sRGB. White is BT.2408's 203 nits. Light up to half of that is kept as it
// is, and the rest is compressed so that 1,000 nits become white.
const toneMap = "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:param=0.5:peak=4.93:desat=0,zscale=t=iec61966-2-1,format=gbrp"

// findConversion returns the filters that turn the video's colours into sRGB. By itself, ffmpeg would
// show HDR codes as they are, and take every untagged video for BT.601, which is right only for standard definition.
func (s *source) findConversion(ctx context.Context) (string, error) {
	run := s.command(ctx, "-loglevel", "info", "-frames:v", "1", "-vf", "showinfo", "-f", "null")
	log := prefix{most: 1 << 20}
	run.Stderr = &log
	if err := run.start(); err != nil {
		return "", err
	}
	if err := run.wait(); err != nil {
		return "", err
	}
	if highRange.Match(log.kept) {
		filters := toneMap
		if noMatrix.Match(log.kept) {
			filters = "setparams=colorspace=bt2020nc," + filters
		}
		if noPrimaries.Match(log.kept) {
			filters = "setparams=color_primaries=bt2020," + filters
		}
		return filters, nil
	}
	if highDefinition := max(s.width, s.height) >= 1280 || min(s.width, s.height) > 576; highDefinition && noMatrix.Match(log.kept) {
		return "scale=in_color_matrix=bt709,format=rgba", nil
	}
	return "null", nil
}
