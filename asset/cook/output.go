package cook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/keel/keel/internal/atomicfile"
	"github.com/keel/keel/internal/inputfile"
)

const stagingPrefix = ".cooking-"

// output is the output folder. New files wait in a hidden folder inside it, so that a rename can
// put each in its place.
type output struct {
	folder string
	last   manifest

	mutex   sync.Mutex
	staging string            // Made for the first file that differs.
	staged  map[string]string // The waiting file for each name.
}

func openOutput(ctx context.Context, folder string) (*output, error) {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: it is a file, and the output needs a folder", folder)
	}
	last, err := readManifest(ctx, filepath.Join(folder, manifestName))
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(folder) // What a killed cook left only takes room.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagingPrefix) {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name()))
		}
	}
	return &output{folder: folder, last: last, staged: map[string]string{}}, nil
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
		if err := os.MkdirAll(o.folder, 0o777); err != nil {
			return "", err
		}
		if o.staging, err = os.MkdirTemp(o.folder, stagingPrefix); err != nil {
			return "", err
		}
	}
	o.staged[name] = filepath.Join(o.staging, digest([]byte(name)))
	return o.staged[name], nil
}

func (o *output) discard() {
	if o.staging != "" {
		_ = os.RemoveAll(o.staging) // Or else the next cook does.
	}
}

// commit puts new files in place, then those that replace others, then the manifest, and removes
// stale files last. So even if the power fails, no file names another that is missing.
func (o *output) commit(next manifest) (written, removed []string, err error) {
	if len(next) == 0 && len(o.last) == 0 {
		return nil, nil, nil
	}
	written = slices.Sorted(maps.Keys(o.staged))
	var fresh, replacing []string
	for _, name := range written {
		info, err := os.Stat(o.path(name))
		switch {
		case err != nil:
			fresh = append(fresh, name)
		case info.IsDir():
			return nil, nil, fmt.Errorf("%s: cannot write: a folder is in the way", o.path(name))
		default:
			replacing = append(replacing, name)
		}
		if err := os.MkdirAll(filepath.Dir(o.path(name)), 0o777); err != nil {
			return nil, nil, fmt.Errorf("%s: cannot write: %w", o.path(name), inputfile.Cause(err))
		}
	}
	file, err := next.encode()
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
	removed, err = o.removeStale(next.outputs())
	return written, removed, err
}

func (o *output) removeStale(wanted map[string]string) (removed []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(o.last.outputs())) {
		if _, ok := wanted[name]; ok {
			continue
		}
		if err := os.Remove(o.path(name)); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return removed, fmt.Errorf("%s: cannot remove: %w", o.path(name), inputfile.Cause(err))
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
