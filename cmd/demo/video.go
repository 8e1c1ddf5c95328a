package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"strings"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/flight"
	"github.com/keel/keel/internal/progress"
	"github.com/keel/keel/internal/video"
	"github.com/keel/keel/scene"
)

const (
	videoSeconds = 10 // Without --frames.
	// settlingFrames are drawn and dropped, so that a video starts with antialiasing and exposure at rest.
	settlingFrames = 8
)

func isVideo(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".mp4") }

// A film is the videos that one run writes, all of the same frames.
type film struct {
	ctx     context.Context // It ends at Ctrl-C, so that the drafts can be removed.
	stop    context.CancelFunc
	frames  int
	rate    float64
	paths   []string
	writers []*video.Writer
}

// startFilm comes before the scene is loaded, so that a missing ffmpeg costs no wait.
func (f *renderFlags) startFilm(config engine.Config, paths []string) (*film, error) {
	format := video.Format{Width: config.Width, Height: config.Height, Rate: f.frameRate}
	if err := format.CheckSize(); err != nil {
		return nil, wrongCallf("--size %s: %w", f.size, err)
	}
	if !(f.frameRate >= 1 && f.frameRate <= 1000) {
		return nil, wrongCallf("--frame-rate %v: want 1 to 1000 frames a second", f.frameRate)
	}
	m := &film{frames: f.frames, rate: f.frameRate, paths: paths}
	m.ctx, m.stop = untilInterrupt()
	if !f.command.Flags().Changed("frames") {
		m.frames = int(videoSeconds*m.rate + 0.5)
	}
	for _, path := range paths {
		if format.PeakNits = 0; outputFor(path) == engine.HDR10 {
			format.PeakNits = float64(config.Settings.PeakNits)
		}
		w, err := video.Create(m.ctx, path, format)
		if err != nil {
			m.close()
			return nil, err
		}
		m.writers = append(m.writers, w)
	}
	return m, nil
}

func (m *film) close() {
	for _, w := range m.writers {
		w.Close()
	}
	m.stop()
}

// direction returns a function that poses the world for a frame of a film, and gives its camera:
// that of --camera, or else the benchmark's.
func (f *sceneFlags) direction(m *film, world *scene.Scene, asked scene.Camera, aspect float32) func(frame int) scene.Camera {
	var route flight.Route
	if f.camera == "" {
		route = flight.NewRoute(world, aspect, m.frames)
	}
	return func(frame int) scene.Camera {
		world.SetTime(f.seconds + float64(frame)/m.rate)
		if f.camera == "" {
			return route.Camera(route.At(frame))
		}
		if own, ok := f.ownCamera(world, aspect); ok {
			return own
		}
		return asked
	}
}

// shoot draws every frame, and writes the files.
func (m *film) shoot(r *engine.Renderer, world *scene.Scene, direct func(frame int) scene.Camera) (err error) {
	bar := progress.Bar{Out: os.Stderr}
	defer func() {
		if bar.End(); err != nil && m.ctx.Err() != nil {
			err = errors.New("interrupted") // Not whatever ffmpeg made of the same signal.
		}
	}()
	bar.Begin(fmt.Sprintf("Drawing %d frames", m.frames), m.frames)
	step := time.Duration(float64(time.Second) / m.rate)
	for frame := -settlingFrames; frame < m.frames; frame++ {
		_, err := r.Render(world, direct(max(frame, 0)), step)
		if err == nil && frame >= 0 {
			err = m.add(r)
			bar.Reach(frame + 1)
		}
		if err := cmp.Or(err, m.ctx.Err()); err != nil {
			return err
		}
	}
	for i, w := range m.writers {
		bar.Begin("Encoding "+m.paths[i], m.frames)
		if err := w.Finish(m.ctx, bar.Reach); err != nil {
			return err
		}
	}
	return nil
}

func (m *film) add(r *engine.Renderer) (err error) {
	for i, w := range m.writers {
		var frame image.RGBA64Image
		if outputFor(m.paths[i]) == engine.HDR10 {
			frame, err = r.HDR10()
		} else {
			frame, err = r.SDR()
		}
		if err != nil {
			return err
		}
		if err := w.Add(frame); err != nil {
			return err
		}
	}
	return nil
}
