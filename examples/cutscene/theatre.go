package main

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"io"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/video"
)

// A theatre shows one thing after another on a screen.
type theatre struct {
	renderer *engine.Renderer
	wait     screen
	report   io.Writer

	last    time.Time
	longest time.Duration // Between two frames.
	ui      engine.UIList
	nothing scene.Scene // What is drawn behind the video.
}

// nextFrame waits for the screen, and returns the time since the last frame.
func (t *theatre) nextFrame(ctx context.Context) (dt time.Duration, err error) {
	size := t.wait()
	err = t.renderer.Resize(size.X, size.Y)
	now := time.Now()
	if !t.last.IsZero() {
		dt = now.Sub(t.last)
	}
	t.last, t.longest = now, max(t.longest, dt)
	return dt, cmp.Or(err, context.Cause(ctx))
}

func (t *theatre) aspect() float32 {
	width, height := t.renderer.Size()
	return float32(max(width, 1)) / float32(max(height, 1))
}

// playVideo plays to the end, and holds the last frame for as long as the scene is still loading.
func (t *theatre) playVideo(ctx context.Context, film *video.Player, scenePath string) (next level, err error) {
	// A renderer's first frames are slow, so they are drawn before the clock starts.
	for range 3 {
		if err := t.show(film, true, 0); err != nil {
			return next, err
		}
	}

	// The first failure, of the load or of a frame, stops the other.
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	loaded, start, aspect := make(chan time.Duration, 1), time.Now(), t.aspect()
	go func() {
		var err error
		if next, err = load(ctx, t.renderer, scenePath, aspect); err != nil {
			stop(err)
		}
		loaded <- time.Since(start)
	}()
	for ctx.Err() == nil && (!film.Done() || len(loaded) == 0) {
		if err := t.videoFrame(ctx, film); err != nil {
			stop(err)
		}
	}
	loadTime := <-loaded
	if ctx.Err() != nil {
		return next, context.Cause(ctx)
	}

	stats := film.Stats()
	fmt.Fprintf(t.report, "Video: %d frames shown at %.4g a second, %d dropped, %d stalls. The longest frame took %.1f ms.\n",
		stats.Shown, film.Rate(), stats.Dropped, stats.Stalls, 1000*t.longest.Seconds())
	fmt.Fprintf(t.report, "%s was ready after %.2f s of %.2f s.\n", next.world.Name, loadTime.Seconds(), time.Since(start).Seconds())
	return next, nil
}

func (t *theatre) videoFrame(ctx context.Context, film *video.Player) error {
	dt, err := t.nextFrame(ctx)
	if err != nil {
		return err
	}
	changed, err := film.Advance(dt)
	if err != nil {
		return err
	}
	return t.show(film, changed, dt)
}

func (t *theatre) show(film *video.Player, changed bool, dt time.Duration) error {
	picture := film.Picture()
	if changed {
		if err := t.renderer.UpdateImage(picture, picture.Rect); err != nil {
			return err
		}
	}
	whole := image.Rectangle{Max: image.Pt(t.renderer.Size())}
	t.ui.Reset()
	t.ui.Fill(whole, color.NRGBA{A: 255})
	t.ui.Image(film.Fit(whole), picture, color.NRGBA{255, 255, 255, 255})
	if err := t.renderer.SetUI(t.ui); err != nil {
		return err
	}
	_, err := t.renderer.Render(&t.nothing, scene.Camera{}, dt)
	return err
}

// playScene plays a level's sequence for a while.
func (t *theatre) playScene(ctx context.Context, l level, base settings.Settings, stay time.Duration) error {
	r := t.renderer
	if err := r.SetUI(); err != nil {
		return err
	}
	t.last, t.longest = time.Time{}, 0
	for drawn := 0; drawn < 2 || l.player.Time() < stay; drawn++ {
		dt, err := t.nextFrame(ctx)
		if err != nil {
			return err
		}
		frame := l.player.Advance(dt)
		for _, event := range frame.Events {
			fmt.Fprintln(t.report, "Event:", event.Name)
		}
		if err := r.SetSettings(l.player.Settings(base)); err != nil {
			return err
		}
		r.ExpectLoad(frame.Load)
		if next, soon := l.player.NextShot(); soon {
			r.ExpectCut(next.Fit(t.aspect()))
		}
		if _, err := r.Render(l.world, frame.Camera.Fit(t.aspect()), frame.Elapsed); err != nil {
			return err
		}
	}
	fmt.Fprintf(t.report, "Scene: the longest frame took %.1f ms.\n", 1000*t.longest.Seconds())
	return nil
}
