package main

import (
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/settings"
)

// timing is a run of frames, from an idle device until it is idle again.
type timing struct {
	wallMS float64 // For each frame.
	frames []engine.Stats
}

func (o *options) time(r *engine.Renderer, w work, with settings.Settings, frames int) (t timing, err error) {
	if err := r.SetSettings(with); err != nil {
		return t, err
	}
	for _, count := range [...]int{o.warm, frames} {
		t = timing{frames: make([]engine.Stats, 0, count)}
		start := time.Now()
		for frame := range count {
			if w.moving {
				if err := w.moveLamps(frame); err != nil {
					return t, err
				}
			}
			stats, err := r.Render(w.world, w.camera, time.Second/60)
			if err != nil {
				return t, err
			}
			if stats.Frame != 0 {
				t.frames = append(t.frames, stats.Clone())
			}
		}
		last, err := r.Finish()
		if err != nil {
			return t, err
		}
		t.wallMS, t.frames = time.Since(start).Seconds()*1000/float64(count), append(t.frames, last...)
	}
	return t, nil
}

func (t *timing) median(of func(*engine.Stats) float64) float64 {
	values := report.Series(t.frames, of)
	slices.Sort(values)
	return values[len(values)/2]
}

// compare prints one case at one size.
func (o *options) compare(out io.Writer, r *engine.Renderer, w work, size image.Point, bandwidth float64) error {
	t, err := o.time(r, w, w.settings, o.frames)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s-%dx%d", w.name, size.X, size.Y)
	line := fmt.Sprintf("%-24s Keel %7.3f ms (%s, CPU %.2f)", name, t.wallMS, t.frames[0].Geometry, t.median(func(s *engine.Stats) float64 { return s.CPUMS }))
	if o.pictures != "" {
		if err := playback.Save(r, engine.SDR, filepath.Join(o.pictures, name+"-keel.png"), 0); err != nil {
			return err
		}
	}
	var alone timing
	if !o.brief {
		cached, oneQueue := w.settings, w.settings
		cached.ShadowCache, oneQueue.AsyncCompute = true, false // On one queue, no pass's time holds another's.
		t, err := o.time(r, w, cached, o.frames)
		if err != nil {
			return err
		}
		if alone, err = o.time(r, w, oneQueue, min(o.frames, 50)); err != nil {
			return err
		}
		line += fmt.Sprintf(", shadows cached %.3f, on one queue %.3f", t.wallMS, alone.wallMS)
	}
	if fmt.Fprintln(out, line+o.filament.beside(o, w, size, name, t.wallMS)); !o.brief {
		printPasses(out, &alone, &w.settings, bandwidth)
	}
	return nil
}
