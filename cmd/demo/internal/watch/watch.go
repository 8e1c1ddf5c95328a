// Package watch tells when files are saved.
package watch

import (
	"cmp"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long files must rest before they count as saved: an export writes several, in pieces.
const settle = 150 * time.Millisecond

// Watcher watches groups of files. It watches their folders, since editors save by renaming a
// new file over the old, and that would end a watch on the file itself.
type Watcher struct {
	// Saved receives a bit for each group in which files were written, replaced or removed.
	Saved <-chan uint

	notify  *fsnotify.Watcher
	stopped chan struct{}
	mutex   sync.Mutex
	groups  map[string]uint // By absolute path.
}

// New returns a watcher of no files.
func New() (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	saved := make(chan uint)
	w := &Watcher{Saved: saved, notify: notify, stopped: make(chan struct{}), groups: map[string]uint{}}
	go w.run(saved)
	return w, nil
}

// Close stops watching.
func (w *Watcher) Close() {
	_ = w.notify.Close() // Nothing is lost if it fails.
	<-w.stopped
}

// Set replaces the files of the group that has the given bit. They need not exist, but their folders must.
func (w *Watcher) Set(group uint, paths ...string) (failure error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for path := range w.groups {
		w.groups[path] &^= group
	}
	for _, path := range paths {
		for _, name := range aliases(path) {
			w.groups[name] |= group
			if err := w.notify.Add(filepath.Dir(name)); err != nil {
				failure = cmp.Or(failure, fmt.Errorf("%s: cannot watch its folder: %w", path, err))
			}
		}
	}
	return failure
}

// aliases returns the names under which a file may change: its own and, if it is a link, its
// target's. A folder is named in only one way, because it has only one watch.
func aliases(path string) []string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
		return []string{path, target}
	}
	return []string{path}
}

func (w *Watcher) run(saved chan<- uint) {
	defer close(w.stopped)
	var (
		changed uint
		resting <-chan time.Time
		ready   chan<- uint // Nil until the changes have settled.
	)
	for {
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			if groups := w.groupsOf(event.Name); groups != 0 && event.Op != fsnotify.Chmod {
				changed, resting, ready = changed|groups, time.After(settle), nil
			}
		case _, open := <-w.notify.Errors: // Events were lost, so anything may have changed.
			if !open {
				return
			}
			changed, resting, ready = ^uint(0), time.After(settle), nil
		case <-resting:
			ready = saved
		case ready <- changed:
			changed, ready = 0, nil
		}
	}
}

func (w *Watcher) groupsOf(path string) uint {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.groups[path]
}
