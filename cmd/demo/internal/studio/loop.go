package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/playback"
)

const (
	// shortestFrame keeps a fast GPU from drawing what no page can show.
	shortestFrame = time.Second / 90
	// slowestFrame is the time from which light pictures are drawn smaller.
	slowestFrame = 60 * time.Millisecond
	// shortestRest is how long things must be still before the picture is settled.
	shortestRest = 200 * time.Millisecond
	// progressEvery is how often a picture that is settling is shown.
	progressEvery = 400 * time.Millisecond
	tracedSamples = 256
	narrowest     = 240 // Of a light picture, in pixels.
)

var errOutdated = errors.New("the picture has changed")

// loop draws what is most urgent: a change, then the settled picture, then the one to compare it with.
// When it has all of those, it waits.
type loop struct {
	*Studio
	// The draft draws light pictures on a slow device, so that the full renderer keeps what it has settled on.
	full, draft, tracer canvas
	frameTimes          []time.Duration // The latest of the full renderer.

	shown, final int // Revisions of the picture.
	settled      int // The Lit that the full renderer has settled on.
	kept         int // The Framed at which the kept look was sent.
	traced       revisions
	samples      int
	published    time.Time
}

func (s *Studio) draw(ctx context.Context) error {
	l := &loop{Studio: s, full: canvas{Renderer: s.renderer}}
	for ctx.Err() == nil {
		s.mutex.Lock()
		changed := s.changed.wait()
		job, pause := l.next()
		s.mutex.Unlock()
		if job != nil {
			started := time.Now()
			err := job(ctx)
			if pause = shortestFrame - time.Since(started); l.report(err) {
				pause = math.MaxInt64
			} else {
				changed = nil
			}
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(pause):
		}
	}
	return cmp.Or(l.draft.close(), l.tracer.close())
}

// next returns what to draw, or how long to wait unless something changes.
func (l *loop) next() (job func(context.Context) error, pause time.Duration) {
	r, compare := l.revisions, l.compare.with
	resting := max(shortestRest, min(l.frameTime(), time.Second)) - time.Since(r.at)
	switch {
	case l.shown == 0 && l.click == nil && !l.loading:
		return l.settle, 0
	case l.shown != r.Picture || l.click != nil || l.view.playing:
		return l.sketch, 0
	case l.loading:
	case l.final != r.Picture && resting > 0 && l.divisor() == 1:
		return l.sketch, 0 // Its history builds up meanwhile.
	case l.final != r.Picture && resting > 0:
		return nil, resting
	case l.final != r.Picture:
		return l.settle, 0
	case compare == keptLook && l.kept != r.Framed:
		return l.drawKept, 0
	case compare == pathTracer && (l.traced.Picture != r.Picture || l.samples < tracedSamples):
		return l.trace, 0
	}
	return nil, math.MaxInt64
}

// report shows the page why a job failed, and returns whether one did. The next change tries again.
func (l *loop) report(err error) bool {
	if errors.Is(err, errOutdated) {
		return false
	}
	if errors.Is(err, engine.ErrDeviceLost) {
		err = fmt.Errorf("%w; save your work, and start the studio again", err)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if fmt.Sprint(err) != fmt.Sprint(l.failure) {
		if l.failure = err; err != nil {
			fmt.Fprintln(l.options.Log, "not drawn:", err)
		}
		l.changed.raise()
	}
	return err != nil
}

// frameTime is the least of a few, since any one may have compiled shaders, or settled the light after a cut.
func (l *loop) frameTime() time.Duration {
	switch {
	case len(l.frameTimes) >= 3:
		return slices.Min(l.frameTimes)
	case l.renderer.Device().Kind == "cpu":
		return time.Second
	}
	return 0
}

func (l *loop) divisor() int { return divisorFor(l.frameTime(), l.size.X) }

// divisorFor returns how many times smaller light pictures are in each direction.
func divisorFor(frameTime time.Duration, width int) int {
	return max(min(int(math.Ceil(math.Sqrt(float64(frameTime)/float64(slowestFrame)))), width/narrowest), 1)
}

// sketch draws one frame, soon.
func (l *loop) sketch(context.Context) error {
	l.mutex.Lock()
	divisor, c := l.divisor(), &l.full
	l.mutex.Unlock()
	if divisor > 1 {
		c = &l.draft
	}
	p, err := l.frame(c, request{divisor: divisor, live: true})
	if err == nil {
		l.shown = p.Picture
		l.publish("main", p)
	}
	return err
}

// settle draws the still that demo render would. After a change of the grade alone, one frame is enough.
func (l *loop) settle(ctx context.Context) error {
	l.mutex.Lock()
	at := l.revisions
	l.mutex.Unlock()
	frames := 0
	if l.settled == at.Lit {
		frames = 1
	}
	l.settled = 0
	p, err := l.still(ctx, frames, request{}, at)
	if err == nil {
		l.shown, l.final, l.settled = at.Picture, at.Picture, at.Lit
		l.publish("main", p)
	}
	return err
}

func (l *loop) drawKept(ctx context.Context) error {
	l.mutex.Lock()
	at := l.revisions
	l.mutex.Unlock()
	l.settled = 0
	p, err := l.still(ctx, 0, request{source: keptLook}, at)
	if err == nil {
		l.kept, l.traced = at.Framed, revisions{}
		l.publish("other", p)
	}
	return err
}

// still is [playback.Still], from a cut unless it is of one frame. It shows its progress, and gives way to a change.
func (l *loop) still(ctx context.Context, frames int, r request, at revisions) (last *picture, err error) {
	feed := "main"
	if r.source != "" {
		feed = "other"
	}
	l.published = time.Now()
	err = playback.Still(l.renderer, frames, func(frame int) (err error) {
		if last != nil && (time.Since(l.published) > progressEvery || l.shown == 0) {
			l.shown = at.Picture
			l.publish(feed, last)
		} else {
			last.close()
		}
		l.mutex.Lock()
		outdated := l.revisions.Picture != at.Picture || l.click != nil || l.loading || r.source != "" && r.source != l.compare.with
		l.mutex.Unlock()
		if last = nil; outdated || ctx.Err() != nil {
			return errOutdated
		}
		r.cut = frame == 0 && frames == 0
		last, err = l.frame(&l.full, r)
		return err
	})
	if err != nil {
		last.close()
		return nil, err
	}
	last.Final = true
	return last, nil
}

// trace adds one sample to the path tracer's picture.
func (l *loop) trace(context.Context) error {
	p, err := l.frame(&l.tracer, request{source: pathTracer})
	if err != nil {
		return err
	}
	isNew := p.Picture != l.traced.Picture
	if p.Lit != l.traced.Lit || p.restarts {
		l.samples = 0
	}
	l.samples, l.traced, l.kept = l.samples+1, p.revisions, 0
	if p.Samples, p.Final = l.samples, l.samples >= tracedSamples; p.Final || isNew || time.Since(l.published) > progressEvery {
		l.publish("other", p)
	} else {
		p.close()
	}
	return nil
}

func (l *loop) publish(feed string, p *picture) {
	l.pictures[feed].publish(p)
	l.published = time.Now()
}

func (s *Studio) config(size image.Point) engine.Config {
	c := s.options.Config
	c.Width, c.Height, c.Outputs, c.Settings, c.Grade = size.X, size.Y, engine.SDR|engine.HDR10, s.live.settings, nil
	c.Settings.BudgetMS = 0
	return c
}
