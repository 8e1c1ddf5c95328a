package studio

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/keel/keel/internal/base/tomlfile"
)

// The groups of files that are watched.
const (
	stageFile uint = 1 << iota
	otherFiles
)

func (s *Studio) watchFiles() {
	if err := errors.Join(s.watcher.Set(stageFile, s.document.file.Path), s.watcher.Set(otherFiles, s.live.World.Files[1:]...)); err != nil {
		fmt.Fprintln(s.options.Log, "warning:", err)
	}
}

func (s *Studio) reloadSoon() {
	select {
	case s.reloads <- struct{}{}:
	default:
	}
}

func (s *Studio) followFiles(ctx context.Context) {
	for {
		groups := otherFiles
		select {
		case <-ctx.Done():
			return
		case groups = <-s.watcher.Saved:
		case <-s.reloads:
		}
		if err := s.reload(ctx, groups); err != nil && ctx.Err() == nil {
			fmt.Fprintln(s.options.Log, "not loaded:", err)
			_ = s.change(func() error { s.problem = err; return nil })
		}
	}
}

// reload loads the scene again while the last one is still drawn and edited. If it fails, that one stays.
func (s *Studio) reload(ctx context.Context, groups uint) error {
	s.mutex.Lock()
	known, saved, broken := s.document.file, s.document.saved, s.problem != nil
	s.mutex.Unlock()
	file, err := tomlfile.Open(known.Path)
	switch {
	case err != nil:
		return err
	case !file.Exists: // It is yet to be saved, or saving will bring it back.
		file = known
	default:
		saved = file.Values
	}
	if file.Same(known) && groups == stageFile && !broken { // The studio itself has saved it.
		return nil
	}
	s.setLoading(true)
	defer s.setLoading(false)
	next, err := load(ctx, file, saved, s.options.AllowOutside)
	if err == nil {
		err = next.preload(ctx, s.renderer)
	}
	if err != nil {
		return err
	}
	return s.change(func() error {
		defer func() { next.preloaded.Release() }()
		if s.document.file != known { // It was saved meanwhile.
			s.reloadSoon()
			return nil
		}
		last := s.live
		if err := s.take(next, file, saved); err != nil {
			return err
		}
		next = last
		return nil
	})
}

// setLoading stops all but light pictures meanwhile, since on a slow device each upload would wait for a frame.
func (s *Studio) setLoading(loading bool) {
	_ = s.change(func() error { s.loading = loading; return nil })
}

// take gives a scene that was loaded again the unsaved edits, and the place of the last.
func (s *Studio) take(next *live, file *tomlfile.File, saved table) error {
	d := s.document
	values, dropped := next.salvage(merged(d.saved, d.values, saved))
	if err := next.show(values); err != nil {
		return fmt.Errorf("with the unsaved edits, %w", err)
	}
	s.keepView(next)
	s.compare.kept = merged(d.saved, s.compare.kept, saved)
	if file != d.file {
		d.adopt(file)
	}
	if s.problem = nil; dropped != nil {
		d.record("setting edits aside", "", values)
		s.problem = fmt.Errorf("the scene no longer has %q, so those edits are set aside; once it does, Undo brings them back", dropped)
	}
	s.live.director.Close()
	s.live, s.lines = next, nil
	s.outline()
	s.watchFiles()
	s.redraw(reframed)
	return nil
}

// salvage leaves out the sections about things that the scene has lost, if the stage would not open with them.
func (l *live) salvage(values table) (_ table, dropped []string) {
	if l.show(values) == nil {
		return values, nil
	}
	values = maps.Clone(values)
	for _, key := range []string{"material", "node"} {
		setSections(values, key, slices.DeleteFunc(sections(values, key), func(section table) bool {
			trial := maps.Clone(l.values)
			trial[key] = section
			was := l.values
			if l.show(trial) == nil {
				_ = l.show(was) // They were accepted before.
				return false
			}
			dropped = append(dropped, fmt.Sprint(section["name"]))
			return true
		}))
	}
	return values, dropped
}
