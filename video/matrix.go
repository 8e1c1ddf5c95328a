package video

import (
	"context"
	"regexp"
)

// untagged is how ffmpeg's showinfo filter reports a frame that names no Y'CbCr matrix.
var untagged = regexp.MustCompile(`(?m)^\[Parsed_showinfo.*\bcolor_space:(unknown|reserved)\b`)

// findMatrix returns the in_color_matrix of ffmpeg's scaler, which by itself takes every untagged
// video for BT.601. That is right only for standard definition.
func (s *source) findMatrix(ctx context.Context) (string, error) {
	if highDefinition := max(s.width, s.height) >= 1280 || min(s.width, s.height) > 576; !highDefinition {
		return "auto", nil
	}
	run := s.command(ctx, "-loglevel", "info", "-frames:v", "1", "-vf", "showinfo", "-f", "null")
	log := prefix{most: 1 << 20}
	run.Stderr = &log
	if err := run.start(); err != nil {
		return "", err
	}
	if err := run.wait(); err != nil {
		return "", err
	}
	if untagged.Match(log.kept) {
		return "bt709", nil
	}
	return "auto", nil
}
