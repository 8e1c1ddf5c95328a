package atomicfile

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// A limit on the size of files fails a write partway, as a full disk does.
func TestAFullDiskLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	mustWrite(t, path, "whole")
	var old syscall.Rlimit
	if err := errors.Join(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: old.Max})); err != nil {
		t.Fatal(err)
	}
	buffered, direct := WriteBytes(path, make([]byte, 200)), WriteBytes(path, make([]byte, 1<<18))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old); err != nil {
		t.Fatal(err)
	}
	if !errors.Is(buffered, syscall.EFBIG) || !errors.Is(direct, syscall.EFBIG) {
		t.Errorf("got %v and %v", buffered, direct)
	}
	requireContents(t, path, "whole")
	requireOneEntry(t, filepath.Dir(path))
}

func TestAKillLeavesTheOldFile(t *testing.T) {
	if path := os.Getenv("KEEL_DIE_WRITING"); path != "" {
		t.Fatal(Write(path, func(w io.Writer) error {
			_, err := w.Write(make([]byte, 1<<18))
			return errors.Join(err, syscall.Kill(os.Getpid(), syscall.SIGKILL))
		}))
	}
	path := filepath.Join(t.TempDir(), "file")
	mustWrite(t, path, "whole")
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), "KEEL_DIE_WRITING="+path)
	if err := child.Run(); err == nil || err.Error() != "signal: killed" {
		t.Fatalf("the writer ended with %v", err)
	}
	requireContents(t, path, "whole")
}

func TestAFileKeepsItsPermissions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, path, "private")
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}
