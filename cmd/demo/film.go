package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sort"
	"strconv"
	"strings"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/internal/base/progress"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

const (
	routeSeconds = 10 // Without --frames or a sequence.
	// settlingFrames are drawn and dropped at each cut, so that a shot starts with antialiasing
	// and exposure at rest.
	settlingFrames = 8
	mostFilmFrames = 100_000_000
)

// A film is the frames of a video, of which one run may draw only a part.
type film struct {
	*renderFlags
	config   engine.Config
	director *playback.Director
	route    *workload.Route // Nil with a sequence or --camera.
	asked    scene.Camera
	// The part runs from first up to end, which it leaves out.
	first, end int
}

// parseRange returns an end of 0 for that of the film.
func parseRange(text string) (first, end int, err error) {
	a, b, found := strings.Cut(text, ":")
	first, errFirst := strconv.Atoi(cmp.Or(a, "0"))
	end, errEnd := strconv.Atoi(cmp.Or(b, "0"))
	if !found || errFirst != nil || errEnd != nil || first < 0 || b != "" && end <= first || max(first, end) > mostFilmFrames {
		return 0, 0, cli.Usagef("--range %s: want frames A:B, from A up to but not including B, such as 0:100", text)
	}
	return first, end, nil
}

func (f *renderFlags) planFilm(config engine.Config, director *playback.Director, asked scene.Camera) (m *film, err error) {
	m = &film{renderFlags: f, config: config, director: director, asked: asked}
	frames := int(routeSeconds*f.frameRate + 0.5)
	if f.given("frames") {
		frames = f.frames
	} else if s := director.Sequence; s != nil {
		lapEnd := (max(f.scene.start(), 0)/s.Length() + 1) * s.Length()
		frames = sort.Search(mostFilmFrames, func(frame int) bool { return f.scene.start()+playback.FrameTime(frame, f.frameRate) >= lapEnd })
	}
	if m.first, m.end, err = parseRange(cmp.Or(f.part, ":")); err != nil {
		return nil, err
	}
	if m.first >= frames {
		return nil, cli.Usagef("--range %s: there are only %d frames, at %v a second; --frames makes more", f.part, frames, f.frameRate)
	}
	if m.end = min(cmp.Or(m.end, frames), frames); director.Sequence == nil && f.scene.camera == "" {
		route := workload.NewRoute(director.World, m.aspect(), frames)
		m.route = &route
	}
	return m, nil
}

func (m *film) aspect() float32 { return float32(m.config.Width) / float32(m.config.Height) }

// opening returns the first frame of the shot that a frame is in. No earlier one leaves a trace in it.
func (m *film) opening(frame int) int {
	switch {
	case m.route != nil:
		first, _ := m.route.Span(m.route.At(frame).Shot)
		return first
	case m.scene.camera != "":
		return 0
	}
	cut := m.director.LastCut(m.scene.start() + playback.FrameTime(frame, m.frameRate))
	return sort.Search(frame, func(i int) bool { return m.scene.start()+playback.FrameTime(i, m.frameRate) >= cut })
}

func (m *film) cue(frame int) sequence.Frame {
	f := m.director.Cue(m.scene.start() + playback.FrameTime(frame, m.frameRate))
	if m.route != nil {
		f.Camera = m.route.Camera(m.route.At(frame))
	} else {
		f.Camera = m.scene.frameCamera(m.director.Content, f.Camera, m.asked, m.aspect())
	}
	return f
}

// shoot draws the part, after the frames of its shot that lead up to it, and writes the files.
func (m *film) shoot(r *engine.Renderer, out *footage) (err error) {
	bar := progress.Bar{Out: os.Stderr}
	defer func() {
		if bar.End(); err != nil && out.ctx.Err() != nil {
			err = errors.New("interrupted") // Not whatever ffmpeg made of the same signal.
		}
	}()
	start := m.opening(m.first)
	if m.given("lead-in") {
		start = max(start, m.first-m.leadIn)
	}
	title := fmt.Sprintf("Drawing %d frames", m.end-m.first)
	if start < m.first {
		title += fmt.Sprintf(", after %d that lead up to them", m.first-start)
	}
	bar.Begin(title, m.end-start)
	for frame := start; frame < m.end; frame++ {
		err := m.draw(r, m.cue(frame), frame == start || frame == m.opening(frame))
		if err == nil && frame >= m.first {
			err = out.add(r, frame)
		}
		if err := cmp.Or(err, out.ctx.Err()); err != nil {
			return err
		}
		bar.Reach(frame + 1 - start)
	}
	return out.finish(&bar, m.end-m.first)
}

// draw settles a frame that opens a shot. Metering starts from the exposure that it finds, so
// that is first set to a known one.
func (m *film) draw(r *engine.Renderer, f sequence.Frame, opens bool) error {
	s, step := m.director.Settings(m.config.Settings), playback.FrameTime(1, m.frameRate)
	f.Camera.Cut = opens
	m.director.Focus(f.Camera, m.aspect(), &s)
	if err := m.director.Stage(r, f.Camera, &s); err != nil {
		return err
	}
	r.ExpectLoad(f.Load)
	repeats := 0
	if opens {
		repeats = settlingFrames
	}
	for i := range repeats + 1 {
		now := s
		now.AutoExposure, f.Camera.Cut = s.AutoExposure && (!opens || i > 0), opens && i <= 1
		if err := r.SetSettings(now); err != nil {
			return err
		}
		if _, err := r.Render(m.director.World, f.Camera, step); err != nil {
			return err
		}
	}
	return nil
}
