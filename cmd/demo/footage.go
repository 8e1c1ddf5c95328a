package main

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/keel/keel/cmd/demo/internal/mp4"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/base/progress"
	"github.com/keel/keel/settings"
)

func isVideo(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".mp4") }

func isNumbered(path string) bool {
	return !isVideo(path) && strings.Contains(filepath.Base(path), "#")
}

// numbered puts a frame's number in place of the last run of # in a name.
func numbered(path string, frame int) string {
	before, after := splitPattern(path)
	return fmt.Sprintf("%s%0*d%s", before, len(path)-len(before)-len(after), frame, after)
}

// Footage is the files that take every frame of a film: videos, and numbered pictures.
type footage struct {
	ctx              context.Context // It ends at Ctrl-C, so that the drafts can be removed.
	stop             context.CancelFunc
	videos, pictures []string
	writers          []*mp4.Writer
	settings         settings.Settings
}

// startFootage comes before the scene is loaded, so that a missing ffmpeg costs no wait.
func (f *renderFlags) startFootage(config engine.Config, videos, pictures []string) (*footage, error) {
	format := mp4.Format{Width: config.Width, Height: config.Height, Rate: f.frameRate}
	if err := format.CheckSize(); err != nil && len(videos) > 0 {
		return nil, cli.Usagef("--size %s: %w", f.size, err)
	}
	if !(f.frameRate >= 1 && f.frameRate <= 1000) {
		return nil, cli.Usagef("--frame-rate %v: want 1 to 1000 frames a second", f.frameRate)
	}
	o := &footage{videos: videos, pictures: pictures, settings: config.Settings}
	o.ctx, o.stop = cli.UntilInterrupt()
	for _, path := range videos {
		if format.PeakNits = 0; outputFor(path) == engine.HDR10 {
			format.PeakNits = float64(o.settings.PeakNits)
		}
		w, err := mp4.Create(o.ctx, path, format)
		if err != nil {
			o.close()
			return nil, err
		}
		o.writers = append(o.writers, w)
	}
	return o, nil
}

func (o *footage) close() {
	for _, w := range o.writers {
		w.Close()
	}
	o.stop()
}

func (o *footage) add(r *engine.Renderer, frame int) (err error) {
	for _, path := range o.pictures {
		if err := savePicture(r, numbered(path, frame), &o.settings); err != nil {
			return err
		}
	}
	for i, w := range o.writers {
		var picture image.RGBA64Image
		if outputFor(o.videos[i]) == engine.HDR10 {
			picture, err = r.HDR10()
		} else {
			picture, err = r.SDR()
		}
		if err != nil {
			return err
		}
		if err := w.Add(picture); err != nil {
			return err
		}
	}
	return nil
}

func (o *footage) finish(bar *progress.Bar, frames int) error {
	for i, w := range o.writers {
		bar.Begin("Encoding "+o.videos[i], frames)
		if err := w.Finish(o.ctx, bar.Reach); err != nil {
			return err
		}
	}
	return nil
}
