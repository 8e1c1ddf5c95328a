package atomicfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// newFolder is emptied file by file, since Wine 8 lacks the call with which os.RemoveAll deletes.
func newFolder(t *testing.T) string {
	folder := t.TempDir()
	t.Cleanup(func() {
		var paths []string
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			paths = append(paths, path)
			return err
		})
		for _, path := range slices.Backward(paths) {
			err = cmp.Or(err, os.Remove(path))
		}
		if err != nil {
			t.Error(err)
		}
	})
	return folder
}

func mustWrite(t *testing.T, path, contents string) {
	t.Helper()
	if err := WriteBytes(path, []byte(contents)); err != nil {
		t.Fatal(err)
	}
}

func requireContents(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.20q (%v), want %q", path, got, err, want)
	}
}

func requireOneEntry(t *testing.T, folder string) {
	t.Helper()
	if got, err := os.ReadDir(folder); err != nil || len(got) != 1 {
		t.Errorf("%s holds %v (%v), want one entry", folder, got, err)
	}
}

func TestWriteMakesFoldersAndReplaces(t *testing.T) {
	path := filepath.Join(newFolder(t), "a", "b", "file")
	for _, contents := range []string{"the first", "second", ""} {
		mustWrite(t, path, contents)
		requireContents(t, path, contents)
		requireOneEntry(t, filepath.Dir(path))
	}
}

func TestFailureChangesNothing(t *testing.T) {
	folder := newFolder(t)
	old := filepath.Join(folder, "old")
	mustWrite(t, old, "whole")
	broken := errors.New("broken")
	for _, path := range []string{old, filepath.Join(folder, "new")} {
		err := Write(path, func(w io.Writer) error {
			if _, err := w.Write(make([]byte, 1<<18)); err != nil { // More than is buffered.
				return err
			}
			requireContents(t, old, "whole")
			return broken
		})
		if !errors.Is(err, broken) || err.Error() != path+": cannot write: broken" {
			t.Errorf("got %v", err)
		}
		requireContents(t, old, "whole")
		requireOneEntry(t, folder)
	}
}

func TestErrorsNameOnlyTheFile(t *testing.T) {
	folder := newFolder(t)
	file := filepath.Join(folder, "file")
	mustWrite(t, file, "")
	for _, path := range []string{folder, filepath.Join(file, "below"), filepath.Join(folder, strings.Repeat("long", 100))} {
		err := WriteBytes(path, nil)
		if err == nil || !strings.HasPrefix(err.Error(), path+": cannot write: ") || strings.Count(err.Error(), folder) != 1 {
			t.Errorf("%s: got %v", path, err)
		}
		requireOneEntry(t, folder)
	}
}

func TestWriteAllReplacesNoneUnlessAllAreWritten(t *testing.T) {
	folder := newFolder(t)
	first, full := filepath.Join(folder, "first"), errors.New("full")
	mustWrite(t, first, "old")
	err := WriteAll(
		File{first, func(w io.Writer) error { _, err := io.WriteString(w, "new"); return err }},
		File{filepath.Join(folder, "second"), func(io.Writer) error { return full }})
	if !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	requireContents(t, first, "old")
	requireOneEntry(t, folder)
}
