// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write replaces the file at path with what fill writes, and makes its folder if need be.
// If anything fails, a file that was there stays as it was.
func Write(path string, fill func(io.Writer) error) error { return WriteAll(File{path, fill}) }

// File is a path, and what writes its contents.
type File struct {
	Path string
	Fill func(io.Writer) error
}

// WriteAll is [Write] for files that belong together. It replaces none until all are written.
func WriteAll(files ...File) (err error) {
	drafts := make([]string, len(files))
	defer func() {
		for _, draft := range drafts {
			if err != nil && draft != "" {
				_ = os.Remove(draft) // The first error is the one to report.
			}
		}
	}()
	for i, f := range files {
		if drafts[i], err = writeDraft(f); err != nil {
			return located(f.Path, err)
		}
	}
	for i, f := range files {
		if drafts[i] == "" {
			continue
		}
		if err := Rename(drafts[i], target(f.Path)); err != nil {
			return located(f.Path, err)
		}
	}
	return nil
}

func located(path string, err error) error {
	if err == nil {
		return nil
	}
	// The name of the temporary file would mean nothing to the user.
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	} else if linkErr := (*os.LinkError)(nil); errors.As(err, &linkErr) {
		err = linkErr.Err
	}
	return fmt.Errorf("%s: cannot write: %w", path, err)
}

// WriteBytes is Write for contents that are already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Rename is [os.Rename], but on Windows it waits up to two seconds for a reader of either file,
// such as a viewer or a virus scanner, to close it.
func Rename(from, to string) error { return robustio.Rename(from, to) }

// writeDraft returns the name of the hidden file that it made, if any, even with an error.
func writeDraft(f File) (string, error) {
	// A terminal or a pipe, such as /dev/stdout, must be written to and not replaced.
	old, err := os.Stat(f.Path)
	if err == nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
		if err != nil {
			return "", err
		}
		return "", cmp.Or(buffered(file, f.Fill), file.Close())
	}
	folder := filepath.Dir(target(f.Path))
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	file, err := createHidden(folder)
	if err != nil {
		return "", err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // Not every file system has permissions.
	}
	return file.Name(), cmp.Or(buffered(file, f.Fill), file.Sync(), file.Close())
}

// target is the file that a write replaces, so that a symbolic link stays one.
func target(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func createHidden(folder string) (*os.File, error) {
	return os.OpenFile(filepath.Join(folder, fmt.Sprintf(".keel-%x.tmp", rand.Uint64())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func buffered(file io.Writer, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}
