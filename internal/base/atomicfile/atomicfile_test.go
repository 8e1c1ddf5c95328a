package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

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
	path := filepath.Join(t.TempDir(), "a", "b", "file")
	for _, contents := range []string{"the first", "second", ""} {
		mustWrite(t, path, contents)
		requireContents(t, path, contents)
		requireOneEntry(t, filepath.Dir(path))
	}
}

func TestFailureChangesNothing(t *testing.T) {
	folder := t.TempDir()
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
	folder := t.TempDir()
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

func TestWriteFollowsLinks(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	mustWrite(t, target, "old")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, link, "new")
	requireContents(t, target, "new")
}

func TestWriteAllReplacesNoneUnlessAllAreWritten(t *testing.T) {
	folder := t.TempDir()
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
