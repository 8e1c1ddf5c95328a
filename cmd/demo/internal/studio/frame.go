package studio

import (
	"cmp"
	"image"
	"math"
	"slices"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/grading"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// canvas is a renderer, which is made when it is first needed, and what it was last given.
type canvas struct {
	*engine.Renderer
	settings settings.Settings
	lut      *hdr.LUT
	world    *scene.Scene
	revision scene.Revision
	drawn    time.Time
}

func (c *canvas) close() error {
	if c.Renderer == nil {
		return nil
	}
	return c.Close()
}

// configure may compile shaders, so it is called with nothing locked.
func (c *canvas) configure(config engine.Config) (err error) {
	if c.Renderer == nil {
		if c.Renderer, err = engine.New(config); err != nil {
			return err
		}
	}
	if err := c.Resize(config.Width, config.Height); err != nil {
		return err
	}
	if c.settings != config.Settings {
		if err := c.SetSettings(config.Settings); err != nil {
			return err
		}
	}
	if c.settings = config.Settings; c.lut != config.Grade {
		if err := c.SetGrade(config.Grade); err != nil {
			return err
		}
	}
	c.lut = config.Grade
	return nil
}

// request says how to draw a frame.
type request struct {
	source  string // Empty, keptLook or pathTracer.
	divisor int
	// live lets time pass, and answers a click.
	live, cut bool
}

// frame draws one, and waits for it. The studio is locked only while the scene is read.
func (l *loop) frame(c *canvas, r request) (*picture, error) {
	config, p, err := l.plan(r)
	if err == nil {
		err = c.configure(config)
	}
	if err != nil {
		return nil, err
	}
	started := time.Now()
	click, err := l.submit(c, r, p)
	if err != nil {
		return nil, err
	}
	if err := p.capture(c.Renderer); err != nil {
		return nil, err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if c == &l.full {
		l.frameTimes = append(l.frameTimes[max(len(l.frameTimes)-7, 0):], time.Since(started))
	}
	stats, err := c.Finish()
	if err == nil && len(stats) > 0 && r.source == "" {
		err = l.learn(stats[len(stats)-1], click)
	}
	if err != nil {
		p.close()
	}
	return p, err
}

// plan returns the renderer's config for a frame, and its picture with no pixels yet.
func (l *loop) plan(r request) (engine.Config, *picture, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err := l.showSource(r.source); err != nil {
		return engine.Config{}, nil, err
	}
	divisor := max(r.divisor, 1)
	config := l.config(image.Pt(max(l.size.X/divisor, 1), max(l.size.Y/divisor, 1)))
	config.Share, config.Device, config.Reference, config.Grade = l.renderer, "", r.source == pathTracer, l.live.lut
	s := &config.Settings
	if !l.view.playing { // A view that is dragged should not blur. Zero would need another plan.
		s.MotionBlur = min(s.MotionBlur, 1e-6)
	}
	return config, &picture{header: header{
		revisions: l.revisions, Source: r.source, Size: [2]int{l.size.X, l.size.Y}, PaperWhite: s.PaperWhiteNits, Peak: s.PeakNits,
		ClippedCode: int(math.Round(spirv.ClippedCode * grading.Summarize(config.Grade).White(s))),
	}}, nil
}

func (l *loop) showSource(source string) error {
	if source != keptLook {
		return l.showDocument()
	} else if l.compare.inScene {
		return nil
	}
	l.compare.inScene = true
	return l.live.show(l.compare.kept)
}

// submit returns the click that the frame will answer, if any.
func (l *loop) submit(c *canvas, r request, p *picture) (asked *click, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err := l.showSource(r.source); err != nil {
		return nil, err
	}
	live, v := l.live, &l.view
	// Unless time is passing, each frame counts as long after the last, so that the exposure has adapted.
	elapsed := 2 * time.Second
	if v.playing && r.live {
		elapsed = min(time.Since(c.drawn), time.Second/4)
		if v.time += elapsed; live.Sequence != nil {
			v.time %= live.Sequence.Length()
		}
		l.redraw(reframed)
		l.changed.raise()
	} else if !r.live {
		elapsed = time.Second / 60
	}
	c.drawn = time.Now()
	cued := live.director.Cue(v.time)
	if r.source != keptLook { // That has cameras of its own.
		v.last = l.camera()
	}
	cut := r.cut || c.world != live.World || v.playing && cued.Camera.Cut && v.through == sequenceView
	cued.Camera, cued.Load, p.Markers = v.last.Fit(l.aspect()), 1, l.markers(v.last)
	cued.Camera.Cut = cut
	for m := range live.edited {
		err = cmp.Or(err, c.UpdateMaterial(m))
	}
	clear(live.edited)
	if err = cmp.Or(err, live.director.Prepare(c.Renderer, &cued, l.aspect(), c.settings)); err != nil {
		return nil, err
	}
	if width, height := c.Size(); r.live && l.click != nil {
		asked, l.click = l.click, nil
		c.PickNearest(image.Pt(int(asked.place.X()*float64(width)), int(asked.place.Y()*float64(height))))
	}
	_, revision := live.World.Changes(nil, math.MaxUint64)
	p.restarts, c.world, c.revision = c.world != live.World || c.revision != revision, live.World, revision
	_, err = c.Render(live.World, cued.Camera, elapsed)
	return asked, err
}

// learn takes what only a frame could tell.
func (l *loop) learn(stats engine.Stats, asked *click) error {
	metered := l.metered
	if stats.Exposure > 0 {
		metered = rounded(math.Log2(stats.Exposure), 2)
	}
	if asked == nil && metered == l.metered && slices.Equal(stats.Warnings, l.frameWarnings) {
		return nil
	}
	defer l.changed.raise()
	if l.frameWarnings, l.metered = slices.Clone(stats.Warnings), metered; asked == nil {
		return nil
	}
	return l.answer(*asked, stats.Pick)
}
