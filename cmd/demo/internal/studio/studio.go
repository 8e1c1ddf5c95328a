// Package studio serves a page on which an artist lights and grades a scene that is being drawn.
//
// The document is a stage's values. A command edits them, and the scene is then revised from the very text
// that saving would write, so that what is seen is what is saved. The page holds no state of the scene: it
// sends commands, shows the panels that it is sent, and asks for each new picture.
package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/keel/keel/cmd/demo/internal/watch"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/settings"
)

// Options are what a studio starts with.
type Options struct {
	// Scene is a stage, a model or a built-in scene.
	Scene        string
	AllowOutside bool
	// Config makes the renderer. Its settings and its grade are those of the stage.
	Config engine.Config
	// Settings, Env, LUT and Variant become the first edit, so that saving keeps them. Each may be zero.
	Settings          func(*settings.Settings) error
	Env, LUT, Variant string
	// Camera names the one to start with, and Time is where animations stand.
	Camera string
	Time   time.Duration
	// Log hears of files that are saved, or do not load.
	Log io.Writer
}

// Studio is one scene, its renderer and its unsaved work.
type Studio struct {
	options  Options
	renderer *engine.Renderer
	watcher  *watch.Watcher
	reloads  chan struct{}
	pictures map[string]*feed

	mutex    sync.Mutex // Guards all below. The render loop holds it only to record a frame.
	document *document
	opened   table // The document's first values.
	live     *live
	view     view
	size     image.Point
	selection
	compare comparison
	search  string
	loading bool
	problem error // Why the files did not load.
	failure error // Why the last frame was not drawn.
	// frameWarnings are those of the last frame.
	frameWarnings []string
	metered       float64 // The stops of that frame's exposure.
	revisions     revisions
	changed       signal // Of anything that the page shows.
}

// revisions count changes to the picture. Each of the others is the latest revision that made a change of its kind.
type revisions struct {
	Picture int `json:"revision"`
	// Lit is that of a change which the renderer takes frames to settle on, unlike one of the grade.
	Lit int `json:"lit"`
	// Framed is that of a change which the kept look shows too, as of the view.
	Framed int `json:"framed"`

	at time.Time
}

// extent is how much of the work on a picture a change undoes.
type extent int

const (
	regraded extent = iota
	relit
	reframed
)

func (s *Studio) redraw(e extent) {
	r := &s.revisions
	if r.Picture, r.at = r.Picture+1, time.Now(); e >= relit {
		r.Lit = r.Picture
	}
	if e == reframed {
		r.Framed = r.Picture
	}
}

// signal wakes all who wait for a change. Its owner's mutex guards it.
type signal struct {
	count int
	next  chan struct{}
}

func (s *signal) wait() <-chan struct{} {
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

func (s *signal) raise() {
	if s.count++; s.next != nil {
		close(s.next)
		s.next = nil
	}
}

// change runs a function that may read and change anything.
func (s *Studio) change(do func() error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer s.changed.raise()
	if err := s.showDocument(); err != nil {
		return err
	}
	return do()
}

// Open loads the scene, and opens the device.
func Open(ctx context.Context, o Options) (*Studio, error) {
	d, err := openDocument(o.Scene)
	if err != nil {
		return nil, err
	}
	s := &Studio{
		options: o, document: d, size: image.Pt(o.Config.Width, o.Config.Height), reloads: make(chan struct{}, 1),
		pictures: map[string]*feed{"main": {}, "other": {}}, selection: selection{item: "sky", outlined: true},
	}
	if s.live, err = load(ctx, d.file, d.values, o.AllowOutside); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.startView(), s.edit("the command line", "", s.applyOptions)); err != nil {
		return nil, err
	}
	s.opened, s.compare.kept = d.values, d.values
	s.redraw(reframed)
	if s.renderer, err = engine.New(s.config(s.size)); err != nil {
		return nil, err
	}
	if err = s.live.preload(ctx, s.renderer); err == nil {
		s.watcher, err = watch.New()
	}
	if err != nil {
		return nil, cmp.Or(err, s.renderer.Close())
	}
	s.watchFiles()
	return s, nil
}

// Serve answers a listener until ctx is done, and then closes the studio. It first tells announce the page's
// address, and one for a browser's command line, which works only once.
func (s *Studio) Serve(ctx context.Context, listener net.Listener, announce func(address, once string)) error {
	ctx, stop := context.WithCancel(ctx)
	guard := newGuard(listener.Addr())
	server := &http.Server{
		Handler: guard.around(s.routes()), ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // Serve reports what matters.
	var work sync.WaitGroup
	var drawErr error
	work.Go(func() { drawErr = s.draw(ctx) })
	work.Go(func() { s.followFiles(ctx) })
	announce(guard.address(guard.token), guard.address(guard.ticket))
	err := server.Serve(listener)
	if stop(); errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	work.Wait()
	s.watcher.Close()
	if s.HasUnsavedWork() {
		fmt.Fprintln(s.options.Log, "the last edits were not saved; a page that is still open can download them")
	}
	return cmp.Or(err, drawErr, s.renderer.Close())
}

// HasUnsavedWork reports whether ending would lose edits, other than those of the [Options].
func (s *Studio) HasUnsavedWork() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.document.unsaved() && !tomlfile.Equal(s.document.values, s.opened)
}
