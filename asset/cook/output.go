package cook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/outputfile"
)

const stagingPrefix = ".cooking-"

// output is the output folder. New files wait in a hidden folder inside it, so that a rename can
// put each in its place.
type output struct {
	folder string
	// These are set by open.
	realFolder string
	lock       *flock.Flock
	last       manifest

	mutex   sync.Mutex
	staging string            // Made for the first file that differs.
	staged  map[string]string // The waiting file for each name.
}

// cookedBefore reports whether a cook has used the folder, or is using it.
func (o *output) cookedBefore() bool {
	return !missing(o.path(manifestName)) || !missing(o.path(lockName))
}

// open makes the folder, and keeps other cooks out of it until close.
func (o *output) open(ctx context.Context, progress io.Writer) (err error) {
	if o.lock != nil {
		return nil
	}
	if err := os.MkdirAll(o.folder, 0o777); err != nil {
		return fmt.Errorf("%s: cannot write: %w", o.folder, inputfile.Cause(err))
	}
	if o.lock, err = lockFolder(ctx, o.folder, progress); err != nil {
		return err
	}
	o.realFolder, o.staged = outputfile.RealPath(o.folder), map[string]string{}
	if o.last, err = readManifest(ctx, o.folder, o.realFolder); err != nil {
		return err
	}
	entries, _ := os.ReadDir(o.folder) // What a killed cook left only takes room.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagingPrefix) {
			_ = os.RemoveAll(o.path(entry.Name()))
		}
	}
	return nil
}

func (o *output) close() {
	if o.staging != "" {
		_ = os.RemoveAll(o.staging) // Or else the next cook does.
	}
	if o.lock != nil {
		_ = o.lock.Unlock() // Or else the end of the process does.
	}
}

// tryFolder finds out whether files can be put in a folder of the output, which need not exist.
func (o *output) tryFolder(name string) error {
	for name != "." && missing(o.path(name)) {
		name = path.Dir(name)
	}
	if info, err := os.Stat(o.path(name)); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: it is a file, and the output needs a folder of that name; move it away", o.path(name))
	}
	trial, err := os.MkdirTemp(o.path(name), stagingPrefix)
	if err != nil {
		return fmt.Errorf("%s: cannot write: %w", o.path(name), inputfile.Cause(err))
	}
	return os.Remove(trial)
}

func (o *output) path(name string) string { return filepath.Join(o.folder, filepath.FromSlash(name)) }

func (o *output) stage(name string, data []byte, sum string) error {
	if present, err := digestFile(o.path(name)); err == nil && present == sum {
		return nil
	}
	waiting, err := o.reserve(name)
	if err != nil {
		return fmt.Errorf("%s: cannot write: %w", o.folder, inputfile.Cause(err))
	}
	if err := atomicfile.WriteBytes(waiting, data); err != nil {
		return fmt.Errorf("%s: cannot write: %w", o.path(name), errors.Unwrap(err))
	}
	return nil
}

func (o *output) reserve(name string) (waiting string, err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.staging == "" {
		if o.staging, err = os.MkdirTemp(o.folder, stagingPrefix); err != nil {
			return "", err
		}
	}
	o.staged[name] = filepath.Join(o.staging, digest([]byte(name)))
	return o.staged[name], nil
}

// commit puts new files in place, then those that replace others, then the manifest, and removes
// stale files last. So even if the power fails, no file names another that is missing.
func (o *output) commit(next manifest, read *outputfile.Set) (written, removed []string, err error) {
	if len(next) == 0 && len(o.last) == 0 {
		return nil, nil, nil
	}
	written = slices.Sorted(maps.Keys(o.staged))
	var fresh, replacing []string
	for _, name := range written {
		if missing(o.path(name)) {
			fresh = append(fresh, name)
		} else {
			replacing = append(replacing, name)
		}
		if err := os.MkdirAll(filepath.Dir(o.path(name)), 0o777); err != nil {
			return nil, nil, fmt.Errorf("%s: cannot write: %w", o.path(name), inputfile.Cause(err))
		}
	}
	file, err := next.encode(o.realFolder)
	if err == nil {
		err = o.stage(manifestName, file, digest(file))
	}
	if err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Concat(fresh, replacing, []string{manifestName}) {
		if waiting, ok := o.staged[name]; ok {
			if err := atomicfile.Rename(waiting, o.path(name)); err != nil {
				return nil, nil, fmt.Errorf("%s: cannot write: %w", o.path(name), errors.Unwrap(err))
			}
		}
	}
	removed, err = o.removeStale(next.outputs(), read)
	return written, removed, err
}

// removeStale spares a file that this cook read, and one that has changed since it was cooked.
func (o *output) removeStale(wanted map[string]string, read *outputfile.Set) (removed []string, err error) {
	spellings, last := map[string]string{}, o.last.outputs()
	for name := range wanted {
		spellings[strings.ToLower(name)] = name
	}
	for _, name := range slices.Sorted(maps.Keys(last)) {
		file := o.path(name)
		if _, ok := wanted[name]; ok || sameName(file, o.path(spellings[strings.ToLower(name)])) || read.Find(file) != "" {
			continue
		}
		if sum, err := digestFile(file); err != nil || sum != last[name] {
			continue
		}
		if err := os.Remove(file); err != nil {
			return removed, fmt.Errorf("%s: cannot remove: %w", file, inputfile.Cause(err))
		}
		removed = append(removed, name)
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if info, err := os.Lstat(o.path(folder)); err != nil || !info.IsDir() || os.Remove(o.path(folder)) != nil {
				break // It is a link, or not empty.
			}
		}
	}
	return removed, nil
}
